package dev.heddle.plan.routing.engine.lash;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.engine.lattice.Trunks;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Shortest paths between switches that avoid the busiest links. Each destination's tree is laid over the load of all
 * the others, and laid again once those are known.
 */
final class BalancedPaths {
    private static final int ROUNDS = 3;

    private final SwitchGraph graph;
    private final Trunks trunks;
    private final HopMatrix hops;
    private final Destinations destinations;
    private final int[][] towards;

    /** By trunk: the adapter paths on each of its links, and the share of a path that one link takes. */
    private final double[] load;

    private final double[] share;

    private BalancedPaths(RoutingTask task, Trunks trunks, int[][] towards) {
        this.trunks = trunks;
        this.towards = towards;
        graph = task.graph();
        hops = task.hops();
        destinations = task.destinations();
        load = new double[graph.channelCount()];
        share = new double[graph.channelCount()];
        Arrays.setAll(share, channel -> 1.0 / trunks.width(channel));
    }

    /**
     * Lays anew the routes to switches with hosts. The others carry little, and as they are they need the fewest
     * layers.
     *
     * @param towards by destination switch and then switch, the trunk to take; it is changed and returned
     */
    static int[][] improve(RoutingTask task, Trunks trunks, int[][] towards, int[] tiers) {
        BalancedPaths paths = new BalancedPaths(task, trunks, towards);
        int[] leaves =
                IntStream.range(0, tiers.length).filter(sw -> tiers[sw] == 0).toArray();
        for (int round = 0; round < ROUNDS; round++) {
            for (int to : leaves) {
                int[] outwards = paths.byDistance(to);
                if (round > 0) {
                    paths.carry(to, outwards, -1);
                }
                paths.lay(to, outwards);
                paths.carry(to, outwards, 1);
            }
            task.progress().report("choosing paths", round + 1, ROUNDS);
        }
        return paths.towards;
    }

    /** The switches that are connected to this one, itself first. */
    private int[] byDistance(int to) {
        int[] start = new int[HopMatrix.UNREACHABLE + 2];
        int[] sorted = new int[graph.switchCount()];
        for (int sw = 0; sw < sorted.length; sw++) {
            start[hops.between(to, sw) + 1]++;
        }
        for (int distance = 1; distance < start.length; distance++) {
            start[distance] += start[distance - 1];
        }
        for (int sw = 0; sw < sorted.length; sw++) {
            sorted[start[hops.between(to, sw)]++] = sw;
        }
        return Arrays.copyOf(sorted, start[HopMatrix.FARTHEST]);
    }

    /** A link costs the square of its load, so that one busy link outweighs several that are half as busy. */
    private void lay(int to, int[] outwards) {
        int[] next = towards[to];
        Arrays.fill(next, NONE);
        byte[] distance = hops.row(to);
        double[] cost = new double[next.length];
        for (int i = 1; i < outwards.length; i++) {
            int sw = outwards[i];
            cost[sw] = Double.POSITIVE_INFINITY;
            for (int trunk : trunks.leaving(sw)) {
                int via = graph.target(trunk);
                if ((byte) (distance[via] + 1) == distance[sw] && cost[via] + load[trunk] * load[trunk] < cost[sw]) {
                    cost[sw] = cost[via] + load[trunk] * load[trunk];
                    next[sw] = trunk;
                }
            }
        }
    }

    private void carry(int to, int[] outwards, int sign) {
        int[] sources = new int[graph.switchCount()];
        for (int i = outwards.length - 1; i > 0; i--) {
            int sw = outwards[i];
            int trunk = towards[to][sw];
            sources[sw] += destinations.adapterCount(sw);
            sources[graph.target(trunk)] += sources[sw];
            load[trunk] += sign * share[trunk] * sources[sw] * destinations.adapterCount(to);
        }
    }
}
