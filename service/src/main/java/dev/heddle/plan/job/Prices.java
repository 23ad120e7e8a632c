package dev.heddle.plan.job;

import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What it costs to add a flow to a channel: little while it fits, and steeply more beyond. Overload grows dearer on a
 * channel for each round that it lasts, which drives its flows onto others and so makes those move in turn (after
 * McMurchie and Ebeling, 1995).
 */
final class Prices {
    private static final double STEEPNESS = 2;
    private static final double RISE_PER_ROUND = 0.3;
    /** Less overload raises the price less, or a trickle on every link would hide the links that matter. */
    private static final double SLIGHT = 0.1;
    /** For leaving the engine's route, so that few entries change. */
    private static final double DETOUR = 0.1;
    /** For a channel on which traffic between all adapters exceeds the engine's worst load. */
    private static final double CROWDING = 2;
    /** Too little to outweigh anything else. */
    private static final double PACKING = 1e-4;

    private final JobTables tables;
    private final SwitchGraph graph;
    private final JobLoads loads;
    private final double[] perKbps;
    /** By channel, the price of overload. */
    private final double[] weights;

    private @Nullable Packing packing;

    Prices(JobTables tables, JobLoads loads) {
        this.tables = tables;
        graph = tables.engine().graph();
        this.loads = loads;
        perKbps = new double[graph.channelCount()];
        Arrays.setAll(perKbps, channel -> 1.0 / loads.capacity(channel));
        weights = new double[perKbps.length];
        Arrays.fill(weights, 1);
    }

    /** @param isEngines whether the engine sends the flow's destination this way too */
    double cost(int channel, long kbps, boolean isEngines) {
        double share = kbps * perKbps[channel];
        double cost = packing != null
                ? PACKING * packing.price(graph.target(channel))
                : share * ((isEngines ? 0 : DETOUR) + CROWDING * Math.max(0, tables.uniformLoad(channel) - 1));
        long room = loads.room(channel);
        if (kbps > room) {
            double after = (kbps - room) * perKbps[channel];
            double before = Math.max(0, after - share);
            cost += weights[channel] * (after - before) * (1 + STEEPNESS * (after + before));
        }
        return cost;
    }

    /** Makes overload on a channel cost more, for the jobs that it would slow. */
    void raise(int channel, double weight) {
        weights[channel] += weight;
    }

    void raiseOverloaded() {
        for (int channel = 0; channel < weights.length; channel++) {
            weights[channel] +=
                    loads.isOverloaded(channel) ? RISE_PER_ROUND * Math.min(1, (loads.load(channel) - 1) / SLIGHT) : 0;
        }
    }

    boolean isPacking() {
        return packing != null;
    }

    /** Until {@link #stopPacking}, this decides among the ways that have room. */
    void pack(Packing by) {
        packing = by;
    }

    void stopPacking() {
        packing = null;
    }
}
