package dev.heddle.manager.diagnosis;

import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.stream.Stream;

/** The links that lie on some shortest path within groups of switches, whichever of them the routes take. */
final class LeastHopLinks {
    /** Looks at channels for all groups together. Beyond it only some switches are sources, and all stay targets. */
    private static final long MAX_STEPS = 50_000_000;

    private final SwitchGraph graph;
    private final BitSet channels = new BitSet();
    private final int[] distance;
    private final int[] order;

    /** The paths from each source to each target, by index in the graph. */
    record Group(BitSet sources, BitSet targets) {}

    /** @param checkpoint runs between searches, and may throw to end them */
    LeastHopLinks(SwitchGraph graph, Collection<Group> groups, Runnable checkpoint) {
        this.graph = graph;
        distance = new int[graph.switchCount()];
        order = new int[graph.switchCount()];
        long searches = groups.stream()
                .mapToLong(group -> group.sources().cardinality())
                .sum();
        long stride = 1 + searches * graph.channelCount() / MAX_STEPS;
        for (Group group : groups) {
            int[] sources = group.sources().stream().toArray();
            for (long i = 0; i < sources.length; i += stride) {
                checkpoint.run();
                search(sources[(int) i], group.targets());
            }
        }
    }

    boolean contains(Link link) {
        return Stream.of(link.a(), link.b()).anyMatch(end -> leavesBy(end, link));
    }

    private boolean leavesBy(PortId end, Link link) {
        int sw = graph.indexOf(end.node());
        if (sw == SwitchGraph.NONE || !link.b().equals(graph.topology().peerOf(link.a()))) {
            return false;
        }
        int channel = graph.channel(sw, end.number());
        return channel != SwitchGraph.NONE && channels.get(channel);
    }

    /** Outwards breadth first, and then back from the farthest, keeping what leads on to a target. */
    private void search(int source, BitSet targets) {
        Arrays.fill(distance, -1);
        distance[source] = 0;
        order[0] = source;
        int reached = 1;
        for (int next = 0; next < reached; next++) {
            int sw = order[next];
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                int neighbour = graph.target(channel);
                if (distance[neighbour] < 0) {
                    distance[neighbour] = distance[sw] + 1;
                    order[reached++] = neighbour;
                }
            }
        }
        BitSet leadsOn = (BitSet) targets.clone();
        for (int i = reached - 1; i >= 0; i--) {
            int sw = order[i];
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                int neighbour = graph.target(channel);
                if (distance[neighbour] == distance[sw] + 1 && leadsOn.get(neighbour)) {
                    channels.set(channel);
                    leadsOn.set(sw);
                }
            }
        }
    }
}
