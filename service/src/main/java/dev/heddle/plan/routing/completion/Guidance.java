package dev.heddle.plan.routing.completion;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import org.jspecify.annotations.Nullable;

/**
 * What steers new routes, beyond their length.
 *
 * @param former entries to prefer
 * @param fixed where these tables have an entry, the former one may not be changed
 * @param loads the loads to balance; without them, equal ways are taken in turn
 */
public record Guidance(
        UnicastTables former,
        @Nullable UnicastTables fixed,
        @Nullable ChannelLoads loads) {
    boolean isFixed(int sw, int destination) {
        return fixed != null && fixed.port(sw, destination) != UnicastTables.NO_ROUTE;
    }
}
