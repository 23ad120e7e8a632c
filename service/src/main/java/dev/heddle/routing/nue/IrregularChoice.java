package dev.heddle.routing.nue;

import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.sssp.DfssspEngine;
import java.util.Optional;

/** Chooses the engine for a fabric that is neither tree nor lattice. The routes are always complete and sound. */
public final class IrregularChoice {
    private IrregularChoice() {}

    /** Shortest paths balance best, so dfsssp wins where the lanes suffice for them. On one lane they hardly ever do. */
    public static Routes route(RoutingTask task) {
        Optional<Routes> shortest = task.maxLanes() > 1 ? new DfssspEngine().tryRoute(task) : Optional.empty();
        return shortest.isPresent() ? shortest.get() : new NueEngine().route(task);
    }
}
