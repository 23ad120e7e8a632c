package dev.heddle.plan.routing.engine.updown;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.BreadthFirst;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Tiers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Finds the levels of a tree from its cabling. Distance from hosts alone goes wrong on real trees, where a spine has
 * hosts and a leaf has none. So the well-filled leaves are found first; the backbone is what lies on shortest paths
 * between them, and all other switches hang below it.
 */
final class TreeRanks {
    /** A leaf is well filled if it has at least this share of the hosts of a typical one. */
    private static final double WELL_FILLED = 0.25;

    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final int[] hosts;
    private final int[] heights;

    private TreeRanks(RoutingTask task, int[] hosts) {
        graph = task.graph();
        hops = task.hops();
        this.hosts = hosts;
        heights = new int[graph.switchCount()];
    }

    /**
     * By switch, its height; the lowest in each component of the fabric is 0. Any fabric gets an answer: see {@link
     * TreeShape} for whether it is a tree.
     *
     * @param hosts by switch, the hosts that mark it as a leaf
     * @param givenRoots a component that has some of these is ranked from them instead
     */
    static int[] heights(RoutingTask task, int[] hosts, BitSet givenRoots) {
        TreeRanks ranks = new TreeRanks(task, hosts);
        for (int[] component : Tiers.components(task.graph(), task.hops())) {
            int[] roots = Arrays.stream(component).filter(givenRoots::get).toArray();
            ranks.hangBelow(roots.length > 0 ? roots : ranks.backbone(component), component);
        }
        return ranks.heights;
    }

    private int[] wellFilledLeaves(int[] component) {
        int fullest = fullest(component);
        // Leaves are an even number of hops apart, which tells them from spines that have hosts.
        int[] onSide = new int[2];
        for (int sw : component) {
            onSide[hops.between(fullest, sw) % 2] += hosts[sw];
        }
        int side = onSide[0] >= onSide[1] ? 0 : 1;
        int[] leaves = Arrays.stream(component)
                .filter(sw -> hosts[sw] > 0 && hops.between(fullest, sw) % 2 == side)
                .toArray();
        double typical =
                (double) Arrays.stream(leaves).map(sw -> hosts[sw] * hosts[sw]).sum() / Math.max(onSide[side], 1);
        return leaves.length == 0
                ? new int[] {fullest}
                : Arrays.stream(leaves)
                        .filter(sw -> hosts[sw] >= WELL_FILLED * typical)
                        .toArray();
    }

    private int fullest(int[] component) {
        int fullest = component[0];
        for (int sw : component) {
            fullest = hosts[sw] > hosts[fullest] ? sw : fullest;
        }
        return fullest;
    }

    /** Sets the heights of the backbone, and returns it from the top down. */
    private int[] backbone(int[] component) {
        int[] leaves = wellFilledLeaves(component);
        int[] tiers = Tiers.from(graph, leaves);
        int top = Arrays.stream(component).map(sw -> tiers[sw]).max().orElseThrow();
        boolean[] carries = new boolean[tiers.length];
        IntStream.Builder backbone = IntStream.builder();
        for (int tier = top; tier >= 0; tier--) {
            for (int sw : component) {
                if (tiers[sw] == tier && (tier == 0 || leadsUpTo(carries, sw, tiers) || joins(leaves, sw, tier))) {
                    carries[sw] = true;
                    heights[sw] = tier;
                    backbone.add(sw);
                }
            }
        }
        return backbone.build().toArray();
    }

    private boolean leadsUpTo(boolean[] carries, int sw, int[] tiers) {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (carries[graph.target(channel)] && tiers[graph.target(channel)] > tiers[sw]) {
                return true;
            }
        }
        return false;
    }

    /** Whether a shortest path from the first leaf below this switch to another one turns here. */
    private boolean joins(int[] leaves, int sw, int tier) {
        int first = SwitchGraph.NONE;
        for (int leaf : leaves) {
            if (hops.between(sw, leaf) == tier) {
                first = first == SwitchGraph.NONE ? leaf : first;
                if (hops.between(first, leaf) == 2 * tier) {
                    return true;
                }
            }
        }
        return false;
    }

    private void hangBelow(int[] ranked, int[] component) {
        BreadthFirst search = new BreadthFirst(graph);
        for (int sw : search.from(ranked)) {
            int parent = search.parent(sw);
            if (parent != SwitchGraph.NONE) {
                heights[sw] = heights[parent] - 1;
            }
        }
        int lowest = Arrays.stream(component).map(sw -> heights[sw]).min().orElseThrow();
        Arrays.stream(component).forEach(sw -> heights[sw] -= lowest);
    }
}
