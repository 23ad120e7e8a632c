package dev.heddle.routing.auto;

import dev.heddle.analysis.Bisection;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.routing.Engine;
import dev.heddle.routing.Rationale;
import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.UnfitFabricException;
import dev.heddle.routing.ftree.FatTreeEngine;
import dev.heddle.routing.lattice.Lattice;
import dev.heddle.routing.torus.Torus2QosEngine;
import dev.heddle.routing.torus.TorusConfig;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, among the engines that are sound by construction, the one that suits the fabric within the task's lanes.
 * The routes carry that engine's name, and an explanation that starts with why it was chosen.
 */
public final class AutoEngine implements Engine {
    public static final String NAME = "auto";

    /** Beyond this many table entries, a second opinion from a general engine would take many seconds. */
    private static final long MOST_ENTRIES_TO_COMPARE = 8_000_000;

    /** A lower worst load is worth a little bisection bandwidth, but this share of it must remain. */
    private static final double LEAST_BISECTION_KEPT = 0.98;

    private static final int PAIRINGS_TO_COMPARE = 50;

    private final FatTreeEngine fatTree;
    private final @Nullable TorusConfig torus;

    public AutoEngine(FatTreeEngine fatTree, @Nullable TorusConfig torus) {
        this.fatTree = fatTree;
        this.torus = torus;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Routes route(RoutingTask task) {
        if (torus == null) {
            return byCabling(task);
        }
        try {
            return chosen(new Torus2QosEngine(torus).route(task), "a torus is configured");
        } catch (UnfitFabricException unfit) {
            Routes routes = byCabling(task);
            return explained(
                    routes,
                    routes.rationale().explanation() + " The torus configuration is not used: " + unfit.getMessage()
                            + ".");
        }
    }

    private Routes byCabling(RoutingTask task) {
        FatTreeEngine.Survey tree = fatTree.survey(task);
        if (tree.shape().isClean()) {
            return chosen(tree.route(), "the fabric is a tree");
        }
        Optional<Routes> asLattice = LatticeChoice.recognise(task).flatMap(lattice -> lattice(task, lattice));
        if (asLattice.isPresent()) {
            return asLattice.get();
        }
        Optional<String> objection = tree.shape().objection();
        if (objection.isPresent()) {
            return chosen(
                    IrregularChoice.route(task),
                    "the fabric is no tree (" + objection.get() + ") and suits no lattice engine" + within(task));
        }
        return flawedTree(task, tree.route());
    }

    /** torus-2QoS gets no second opinion, as no other engine keeps path SLs through failures. */
    private static Optional<Routes> lattice(RoutingTask task, Lattice lattice) {
        return LatticeChoice.route(task, lattice)
                .map(routes -> lattice.isIntact()
                                || isTooLargeToCompare(task)
                                || routes.rationale().engine().equals(Torus2QosEngine.NAME)
                        ? chosen(routes, "the fabric is a lattice" + within(task))
                        : wornLattice(task, routes));
    }

    /** Dimension order sends all the traffic of a failed link round one detour, where a general engine spreads it. */
    private static Routes wornLattice(RoutingTask task, Routes asLattice) {
        Routes general = IrregularChoice.route(task);
        long latticeLoad = worstLoad(task, asLattice);
        long generalLoad = worstLoad(task, general);
        String reason = "the fabric is a worn lattice" + loads(latticeLoad, asLattice, generalLoad, general);
        if (latticeLoad <= generalLoad) {
            return chosen(asLattice, reason);
        }
        return bisection(general) >= LEAST_BISECTION_KEPT * bisection(asLattice)
                ? chosen(general, reason)
                : chosen(asLattice, reason + ", which has less bisection bandwidth");
    }

    private static Routes flawedTree(RoutingTask task, Routes asTree) {
        if (isTooLargeToCompare(task)) {
            return chosen(asTree, "the fabric is a large tree, though a flawed one");
        }
        Routes general = IrregularChoice.route(task);
        long treeLoad = worstLoad(task, asTree);
        long generalLoad = worstLoad(task, general);
        return chosen(
                treeLoad <= generalLoad ? asTree : general,
                "the fabric is a flawed tree" + loads(treeLoad, asTree, generalLoad, general));
    }

    private static boolean isTooLargeToCompare(RoutingTask task) {
        return (long) task.graph().switchCount() * task.destinations().count() > MOST_ENTRIES_TO_COMPARE;
    }

    private static long worstLoad(RoutingTask task, Routes routes) {
        return ChannelLoads.of(routes.tables(), task.hops()).worst();
    }

    private static double bisection(Routes routes) {
        return Bisection.of(routes.tables(), PAIRINGS_TO_COMPARE);
    }

    private static String loads(long load, Routes routes, long otherLoad, Routes other) {
        return ", whose busiest link carries " + load + " paths with "
                + routes.rationale().engine() + " and " + otherLoad + " with "
                + other.rationale().engine();
    }

    private static String within(RoutingTask task) {
        return task.maxLanes() == 1 ? ", with one lane to use" : ", with " + task.maxLanes() + " lanes to use";
    }

    private static Routes chosen(Routes routes, String reason) {
        Rationale rationale = routes.rationale();
        return explained(routes, "Chose " + rationale.engine() + ", as " + reason + ". " + rationale.explanation());
    }

    private static Routes explained(Routes routes, String explanation) {
        return new Routes(
                routes.tables(),
                routes.lanes(),
                routes.floodTree(),
                routes.rationale().withExplanation(explanation));
    }
}
