package dev.heddle.plan.multicast;

import dev.heddle.ib.Lid;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.multicast.PlannedTree.Shape;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Builds safe trees for one MLID's members in one component of the fabric, on as many former cables as it can. */
final class TreeBuilder {
    private static final int[] NO_CHOICE = {};

    private final MulticastTopology topology;
    private final SwitchGraph graph;
    private final PartialTree partial;
    private final int[] treesOnChannel;
    private final Lid mlid;
    private final int sl;
    private final TreeMembers members;
    private final HopMatrix hops;

    /** By switch, the channel to its former parent, where that cable is still there. */
    private final Map<Integer, Integer> formerParent = new HashMap<>();

    private final BitSet formerChannels = new BitSet();

    TreeBuilder(
            MulticastTopology topology,
            PartialTree partial,
            int[] treesOnChannel,
            Lid mlid,
            int sl,
            TreeMembers members) {
        this.topology = topology;
        this.partial = partial;
        this.treesOnChannel = treesOnChannel;
        this.mlid = mlid;
        this.sl = sl;
        this.members = members;
        graph = topology.graph();
        hops = topology.hops(mlid);
    }

    void remember(RootedTree former) {
        for (RootedTree.Edge edge : former.edges()) {
            int child = graph.indexOf(edge.child().node());
            int channel = child == SwitchGraph.NONE
                    ? SwitchGraph.NONE
                    : graph.channel(child, edge.child().number());
            if (channel != SwitchGraph.NONE
                    && graph.sourcePort(graph.reverse(channel)).equals(edge.parent())
                    && hops.connected(child, graph.target(channel))) {
                formerParent.put(child, channel);
                formerChannels.set(channel);
                formerChannels.set(graph.reverse(channel));
            }
        }
    }

    /** The former tree, pruned to the members, if it still reaches them all and is still safe. */
    Optional<Shape> unchanged(int formerRoot) {
        partial.begin(formerRoot, sl);
        return complete(this::formerWay);
    }

    /** What is left of the former tree, with shortest branches to the members that it lacks. */
    Optional<Shape> repaired(int formerRoot) {
        partial.begin(formerRoot, sl);
        members.switches().forEach(group -> partial.attach(group.sw(), this::formerWay));
        return complete(this::shortestWays);
    }

    /** A tree of shortest paths from the root. */
    Optional<Shape> from(int root) {
        partial.begin(root, sl);
        return complete(this::shortestWays);
    }

    /**
     * The routing's spanning tree, pruned to the members. Switches that cannot forward the MLID may split it; then the
     * fragment with most members is taken, and the other members are joined to it where that is safe.
     */
    Optional<Shape> alongFloodTree() {
        Map<Integer, Integer> membersBelow = new HashMap<>();
        int top = members.anySwitch();
        for (TreeMembers.OnSwitch group : members.switches()) {
            for (int sw = group.sw(); sw != SwitchGraph.NONE; sw = floodParent(sw)) {
                // Of switches with equal counts, one below the other, the lower reaches its count first.
                if (membersBelow.merge(sw, group.ports().length, Integer::sum) > membersBelow.getOrDefault(top, 0)) {
                    top = sw;
                }
            }
        }
        partial.begin(top, sl);
        for (TreeMembers.OnSwitch group : members.switches()) {
            if (isBelow(group.sw(), top) && !partial.attach(group.sw(), sw -> new int[] {floodChannel(sw)})) {
                partial.abandon();
                return Optional.empty();
            }
        }
        members.switches().forEach(group -> partial.attach(group.sw(), this::shortestWays));
        return Optional.of(partial.finish());
    }

    private int floodChannel(int sw) {
        return topology.routing().floodTree().towardsRoot()[sw];
    }

    private int floodParent(int sw) {
        int channel = floodChannel(sw);
        return channel != SwitchGraph.NONE && topology.forwards(graph.target(channel), mlid)
                ? graph.target(channel)
                : SwitchGraph.NONE;
    }

    private boolean isBelow(int sw, int top) {
        return IntStream.iterate(sw, above -> above != SwitchGraph.NONE, this::floodParent)
                .anyMatch(above -> above == top);
    }

    private Optional<Shape> complete(IntFunction<int[]> choices) {
        for (TreeMembers.OnSwitch group : members.switches()) {
            if (!partial.attach(group.sw(), choices)) {
                partial.abandon();
                return Optional.empty();
            }
        }
        return Optional.of(partial.finish());
    }

    private int[] formerWay(int sw) {
        Integer channel = formerParent.get(sw);
        return channel == null ? NO_CHOICE : new int[] {channel};
    }

    /** The channels that lead nearer to the root: into the tree first, then former ones, then the least used. */
    private int[] shortestWays(int sw) {
        byte[] distance = hops.row(partial.root());
        long[] ways = new long[graph.degree(sw)];
        int count = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            if ((distance[next] & 0xFF) < (distance[sw] & 0xFF)) {
                long preference = (partial.contains(next) ? 0L : 2L) + (formerChannels.get(channel) ? 0 : 1);
                ways[count++] = (preference << Short.SIZE | treesOnChannel[channel]) << Integer.SIZE | channel;
            }
        }
        Arrays.sort(ways, 0, count);
        int[] channels = new int[count];
        Arrays.setAll(channels, i -> (int) ways[i]);
        return channels;
    }
}
