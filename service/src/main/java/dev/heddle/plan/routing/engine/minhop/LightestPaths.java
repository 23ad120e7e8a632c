package dev.heddle.plan.routing.engine.minhop;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import java.util.Arrays;
import java.util.PriorityQueue;

/** The paths whose channels weigh least together, by Dijkstra's search backwards from each target. */
final class LightestPaths {
    private LightestPaths() {}

    /** @param weights by channel, from 1 to 255 */
    static NextHops of(SwitchGraph graph, int[] weights) {
        return NextHops.inBatches(graph, firstTarget -> {
            long[] allowed = new long[graph.channelCount()];
            for (int target = firstTarget; target < Math.min(graph.switchCount(), firstTarget + Long.SIZE); target++) {
                long[] costs = costsTo(target, graph, weights);
                for (int channel = 0; channel < allowed.length; channel++) {
                    if (costs[graph.source(channel)] - costs[graph.target(channel)] == weights[channel]) {
                        allowed[channel] |= 1L << target;
                    }
                }
            }
            return allowed;
        });
    }

    private static long[] costsTo(int target, SwitchGraph graph, int[] weights) {
        long[] costs = new long[graph.switchCount()];
        Arrays.fill(costs, Long.MAX_VALUE);
        costs[target] = 0;
        PriorityQueue<Long> byCost = new PriorityQueue<>();
        byCost.add((long) target);
        while (!byCost.isEmpty()) {
            long entry = byCost.remove();
            int sw = (int) entry;
            if (entry >>> Integer.SIZE != costs[sw]) {
                continue;
            }
            for (int out = graph.firstChannel(sw); out < graph.endChannel(sw); out++) {
                long cost = costs[sw] + weights[graph.reverse(out)];
                if (cost < costs[graph.target(out)]) {
                    costs[graph.target(out)] = cost;
                    byCost.add(cost << Integer.SIZE | graph.target(out));
                }
            }
        }
        return costs;
    }
}
