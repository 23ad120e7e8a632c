package dev.heddle.plan.routing.engine.auto;

import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.dor.DimensionOrderEngine;
import dev.heddle.plan.routing.engine.lash.LashEngine;
import dev.heddle.plan.routing.engine.lattice.Lattice;
import dev.heddle.plan.routing.engine.lattice.MeshAnalysis;
import dev.heddle.plan.routing.engine.torus.Torus2QosEngine;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Chooses the engine for a mesh, torus, hypercube or HyperX. VLs are used only where they shorten paths. */
final class LatticeChoice {
    private LatticeChoice() {}

    /** Empty if the fabric is no lattice, or has an LMC, which none of these engines takes. */
    static Optional<Lattice> recognise(RoutingTask task) {
        return task.destinations().lmc() > 0 ? Optional.empty() : MeshAnalysis.of(task.graph(), task.hops());
    }

    /** Empty if the lattice is too degraded for these engines within the task's VLs. */
    static Optional<Routes> route(RoutingTask task, Lattice lattice) {
        return firstThatFits(engines(task, lattice));
    }

    /** Empty if lash needs more than the task's VLs. */
    static Optional<Routes> lash(RoutingTask task, Lattice lattice) {
        return firstThatFits(List.of(() -> new LashEngine().route(task, lattice)));
    }

    private static List<Supplier<Routes>> engines(RoutingTask task, Lattice lattice) {
        Supplier<Routes> dor = () -> new DimensionOrderEngine().route(task, lattice);
        Supplier<Routes> lash = () -> new LashEngine().route(task, lattice);
        Supplier<Routes> datelines = () -> new Torus2QosEngine().route(task, lattice);
        // On one VL, dimension order takes shortest paths in all but rings of five or more.
        return lattice.shape().hasLongRing() && task.maxVls() > 1 ? List.of(datelines, lash, dor) : List.of(dor, lash);
    }

    private static Optional<Routes> firstThatFits(List<Supplier<Routes>> engines) {
        if (engines.isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.of(engines.get(0).get());
        } catch (UnfitFabricException unfit) {
            return firstThatFits(engines.subList(1, engines.size()));
        }
    }
}
