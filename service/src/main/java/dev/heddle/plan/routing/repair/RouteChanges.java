package dev.heddle.plan.routing.repair;

import dev.heddle.model.forwarding.UnicastTables;

/** How many entries differ between two sets of tables with the same rows and columns. */
public record RouteChanges(long forAdapters, long forSwitches) {
    public static RouteChanges between(UnicastTables before, UnicastTables after) {
        long forAdapters = 0;
        long forSwitches = 0;
        for (int sw = 0; sw < before.graph().switchCount(); sw++) {
            for (int at = after.nextDifference(before, sw, 0); at >= 0; at = after.nextDifference(before, sw, at + 1)) {
                forSwitches += before.destinations().isSwitch(at) ? 1 : 0;
                forAdapters += before.destinations().isSwitch(at) ? 0 : 1;
            }
        }
        return new RouteChanges(forAdapters, forSwitches);
    }

    public long total() {
        return forAdapters + forSwitches;
    }
}
