package dev.heddle.plan.routing.usage;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;

/** The turns and loads of the routes that stay in a repair, paired so that they share one search for moved paths. */
public record Usage(UsedTurns turns, ChannelLoads loads) {
    public static Usage of(UnicastTables tables, VlAssignment vls) {
        return new Usage(UsedTurns.of(tables, vls), ChannelLoads.of(tables));
    }

    /** The usage of other tables, at the cost of the paths that differ if those are few. Its loads are the caller's. */
    public Usage after(UnicastTables next, VlAssignment vls) {
        return MovedPaths.between(turns.tables(), next)
                .map(moved -> new Usage(turns.after(next, vls, moved), loadsAfter(next, moved)))
                .orElseGet(() -> of(next, vls));
    }

    public boolean isOf(UnicastTables tables) {
        return turns.tables().equals(tables);
    }

    /** As {@link #after}, for the loads alone. */
    public ChannelLoads loadsOf(UnicastTables next) {
        return MovedPaths.between(turns.tables(), next)
                .map(moved -> loadsAfter(next, moved))
                .orElseGet(() -> ChannelLoads.of(next));
    }

    private ChannelLoads loadsAfter(UnicastTables next, MovedPaths moved) {
        ChannelLoads staying = loads.copyFor(turns.tables());
        addPaths(moved, staying, -1);
        ChannelLoads after = staying.copyFor(next);
        addPaths(moved, after, 1);
        return after;
    }

    private static void addPaths(MovedPaths moved, ChannelLoads loads, int sign) {
        for (int path = 0; path < moved.count(); path++) {
            loads.addPath(moved.source(path), moved.destination(path), sign);
        }
    }
}
