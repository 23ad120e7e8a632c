package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.plan.routing.BreadthFirst;
import dev.heddle.plan.routing.RoutingTask;

/**
 * A breadth-first tree over each component of a fabric, from the busy switch that is nearest to all adapters. In a
 * fat tree that is a leaf, from which the tree's turns stand in the way of no route that goes up and then down.
 *
 * @param order the switches as the search reached them: each after all that are nearer to its root
 */
public record CentralTree(SpanningTree tree, int[] order) {
    public static CentralTree of(RoutingTask task) {
        boolean[] busy = busySwitches(task.destinations());
        BreadthFirst search = new BreadthFirst(task.graph());
        for (int first = 0; first < busy.length; first++) {
            if (!search.hasReached(first)) {
                search.from(centre(task, busy, first));
            }
        }
        return new CentralTree(search.tree(), search.order());
    }

    /** The switches with over a quarter as many adapters as the fullest: not a spine with its aggregation node. */
    public static boolean[] busySwitches(Destinations destinations) {
        boolean[] busy = new boolean[destinations.graph().switchCount()];
        int most = 0;
        for (int sw = 0; sw < busy.length; sw++) {
            most = Math.max(most, destinations.adapterCount(sw));
        }
        for (int sw = 0; sw < busy.length; sw++) {
            busy[sw] = 4 * destinations.adapterCount(sw) > most;
        }
        return busy;
    }

    private static int centre(RoutingTask task, boolean[] busy, int first) {
        int best = first;
        long least = Long.MAX_VALUE;
        for (int sw = first; sw < busy.length; sw++) {
            if (busy[sw] && task.hops().connected(first, sw)) {
                long remoteness = remoteness(task, sw);
                if (remoteness < least) {
                    least = remoteness;
                    best = sw;
                }
            }
        }
        return best;
    }

    /** Switches in other components add the same to all candidates. */
    private static long remoteness(RoutingTask task, int sw) {
        byte[] hops = task.hops().row(sw);
        long sum = 0;
        for (int other = 0; other < hops.length; other++) {
            sum += (long) Byte.toUnsignedInt(hops[other])
                    * (1 + task.destinations().adapterCount(other));
        }
        return sum;
    }
}
