package dev.heddle.plan.routing.engine.auto;

import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.engine.nue.NueEngine;
import dev.heddle.plan.routing.engine.sssp.DfssspEngine;
import java.util.Optional;

/** Chooses the engine for a fabric that is neither tree nor lattice. The routes are always complete and sound. */
final class IrregularChoice {
    private IrregularChoice() {}

    /** Shortest paths balance best, so dfsssp wins where the VLs suffice for them. On one VL they hardly ever do. */
    static Routes route(RoutingTask task) {
        Optional<Routes> shortest = task.maxVls() > 1 ? new DfssspEngine().tryRoute(task) : Optional.empty();
        return shortest.isPresent() ? shortest.get() : new NueEngine().route(task);
    }
}
