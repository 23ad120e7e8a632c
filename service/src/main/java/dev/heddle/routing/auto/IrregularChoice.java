package dev.heddle.routing.auto;

import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.nue.NueEngine;
import dev.heddle.routing.sssp.DfssspEngine;
import java.util.Optional;

/** Chooses the engine for a fabric that is neither tree nor lattice. The routes are always complete and sound. */
final class IrregularChoice {
    private IrregularChoice() {}

    /** Shortest paths balance best, so dfsssp wins where the lanes suffice for them. On one lane they hardly ever do. */
    static Routes route(RoutingTask task) {
        Optional<Routes> shortest = task.maxLanes() > 1 ? new DfssspEngine().tryRoute(task) : Optional.empty();
        return shortest.isPresent() ? shortest.get() : new NueEngine().route(task);
    }
}
