package dev.heddle.plan.routing.usage;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;

/** What a repair must know of the routes that stay: their turns, and the paths between adapters on each channel. */
public final class Usage {
    private final UnicastTables tables;
    private final TurnCounts turnCounts;
    private final long[] loads;

    private Usage(UnicastTables tables, TurnCounts turnCounts, long[] loads) {
        this.tables = tables;
        this.turnCounts = turnCounts;
        this.loads = loads;
    }

    public static Usage of(UnicastTables tables) {
        return new Usage(tables, TurnCounts.of(tables), ChannelLoads.of(tables).toArray());
    }

    /** The usage of other tables, at the cost of the paths that differ if those are few. */
    public Usage after(UnicastTables next) {
        return MovedPaths.between(tables, next)
                .map(moved -> new Usage(next, turnCounts.after(next, moved), loadsAfter(next, moved)))
                .orElseGet(() -> of(next));
    }

    public TurnCounts turnCounts() {
        return turnCounts;
    }

    /** By channel, in an array of the caller's own. */
    public long[] loads() {
        return loads.clone();
    }

    private long[] loadsAfter(UnicastTables next, MovedPaths moved) {
        long[] staying = loads();
        book(tables, moved, staying, -1);
        SwitchGraph graph = next.graph();
        long[] renumbered = new long[graph.channelCount()];
        for (int channel = 0; channel < renumbered.length; channel++) {
            int former = tables.graph().channel(graph.source(channel), graph.port(channel));
            renumbered[channel] = former == NONE ? 0 : staying[former];
        }
        book(next, moved, renumbered, 1);
        return renumbered;
    }

    private static void book(UnicastTables tables, MovedPaths moved, long[] loads, int sign) {
        for (int path = 0; path < moved.count(); path++) {
            book(tables, moved.source(path), moved.destination(path), loads, sign);
        }
    }

    private static void book(UnicastTables tables, int source, int destination, long[] loads, int sign) {
        Destinations destinations = tables.destinations();
        if (destinations.isSwitch(destination)
                || destinations.lidOffset(destination) != 0
                || tables.length(source, destination) == UnicastTables.LOST) {
            return;
        }
        for (int channel = tables.channel(source, destination);
                channel != NONE;
                channel = tables.channel(tables.graph().target(channel), destination)) {
            loads[channel] += (long) sign * destinations.adapterCount(source);
        }
    }
}
