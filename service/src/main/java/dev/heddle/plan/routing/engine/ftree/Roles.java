package dev.heddle.plan.routing.engine.ftree;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.engine.updown.TreeShape;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.IntStream;

/** Sorts adapters into compute nodes, I/O nodes and the rest, which get their paths in that order. */
final class Roles {
    private enum Role {
        COMPUTE,
        IO,
        OTHER
    }

    private final Destinations destinations;

    /** Set for base LIDs alone. */
    private final Role[] roles;

    /** @param computeNodes node or port GUIDs; if none is in the fabric, every host that is not an I/O node */
    Roles(Destinations destinations, Set<Guid> computeNodes, Set<Guid> ioNodes) {
        this.destinations = destinations;
        roles = new Role[destinations.count()];
        boolean listed = !computeNodes.isEmpty()
                && IntStream.range(0, roles.length).anyMatch(destination -> isIn(computeNodes, destination));
        for (int destination : destinations.adapters()) {
            boolean computes = listed
                    ? isIn(computeNodes, destination)
                    : destinations.endPort(destination).node().isHost();
            roles[destination] = isIn(ioNodes, destination) ? Role.IO : computes ? Role.COMPUTE : Role.OTHER;
        }
    }

    private boolean isIn(Set<Guid> guids, int destination) {
        return !guids.isEmpty() && destinations.endPort(destination).isIn(guids);
    }

    boolean isCompute(int destination) {
        return roles[destination] == Role.COMPUTE;
    }

    int[] computeNodesPerSwitch() {
        int[] counts = new int[destinations.graph().switchCount()];
        for (int destination = 0; destination < roles.length; destination++) {
            counts[destinations.switchOf(destination)] += isCompute(destination) ? 1 : 0;
        }
        return counts;
    }

    /** The base destinations of all adapters: by role, and within a role so that each subtree's are consecutive. */
    int[] inTreeOrder(TreeShape shape) {
        boolean[] seen = new boolean[destinations.graph().switchCount()];
        IntStream.Builder walk = IntStream.builder();
        for (int root : shape.roots()) {
            descend(root, shape.heights(), seen, walk);
        }
        int[] switches = walk.build().toArray();
        int[] order = new int[roles.length];
        int count = 0;
        for (Role role : Role.values()) {
            for (int sw : switches) {
                count = addAdapters(sw, role, order, count);
            }
        }
        return Arrays.copyOf(order, count);
    }

    private int addAdapters(int sw, Role role, int[] order, int known) {
        int count = known;
        for (int adapter = destinations.firstAdapter(sw), end = destinations.end(sw); adapter < end; adapter++) {
            if (roles[adapter] == role) {
                order[count++] = adapter;
            }
        }
        return count;
    }

    private void descend(int sw, int[] heights, boolean[] seen, IntStream.Builder walk) {
        SwitchGraph graph = destinations.graph();
        seen[sw] = true;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            if (!seen[next] && heights[next] < heights[sw]) {
                descend(next, heights, seen, walk);
            }
        }
        walk.add(sw);
    }
}
