package dev.heddle.plan.routing.engine.auto;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.ftree.FatTreeEngine;
import dev.heddle.plan.routing.engine.lash.LashEngine;
import dev.heddle.plan.routing.engine.lattice.Lattice;
import dev.heddle.plan.routing.engine.torus.Torus2QosEngine;
import dev.heddle.plan.routing.engine.torus.TorusConfig;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses, among the engines that are sound by construction, the one that suits the fabric within the task's VLs.
 * The routes carry that engine's name, and an explanation that starts with why it was chosen.
 */
public record AutoEngine(FatTreeEngine fatTree, @Nullable TorusConfig torus) implements Engine {
    public static final String NAME = "auto";

    /** Beyond this many table entries, a second opinion from a general engine would take many seconds. */
    private static final long MAX_ENTRIES_TO_COMPARE = 8_000_000;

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
                .map(routes -> (lattice.isIntact() && task.graph().hasEqualRates())
                                || isTooLargeToCompare(task)
                                || routes.rationale().engine().equals(Torus2QosEngine.NAME)
                        ? chosen(routes, "the fabric is a lattice" + within(task))
                        : degradedLattice(task, lattice, routes));
    }

    /**
     * Dimension order sends all the traffic of a failed link round one detour, and keeps all that of a slow link on it,
     * where other engines spread it.
     */
    private static Routes degradedLattice(RoutingTask task, Lattice lattice, Routes first) {
        Optional<Routes> layered = first.rationale().engine().equals(LashEngine.NAME)
                ? Optional.empty()
                : LatticeChoice.lash(task, lattice);
        Stream<Routes> others = Stream.concat(layered.stream(), Stream.of(IrregularChoice.route(task)));
        Contest contest = new Contest(Stream.concat(Stream.of(first), others));
        return chosen(contest.winner(), "the fabric is a degraded lattice, whose " + contest.describe());
    }

    private static Routes flawedTree(RoutingTask task, Routes asTree) {
        if (isTooLargeToCompare(task)) {
            return chosen(asTree, "the fabric is a large tree, though a flawed one");
        }
        Routes general = IrregularChoice.route(task);
        long treeLoad = ChannelLoads.of(asTree.tables()).worst();
        long generalLoad = ChannelLoads.of(general.tables()).worst();
        return chosen(
                treeLoad <= generalLoad ? asTree : general,
                "the fabric is a flawed tree, whose busiest link carries " + treeLoad + " paths with ftree and "
                        + generalLoad + " with " + general.rationale().engine());
    }

    private static boolean isTooLargeToCompare(RoutingTask task) {
        return (long) task.graph().switchCount() * task.destinations().count() > MAX_ENTRIES_TO_COMPARE;
    }

    private static String within(RoutingTask task) {
        return task.maxVls() == 1 ? ", with one VL to use" : ", with " + task.maxVls() + " VLs to use";
    }

    private static Routes chosen(Routes routes, String reason) {
        Rationale rationale = routes.rationale();
        return explained(routes, "Chose " + rationale.engine() + ", as " + reason + ". " + rationale.explanation());
    }

    private static Routes explained(Routes routes, String explanation) {
        return new Routes(
                routes.tables(),
                routes.vls(),
                routes.floodTree(),
                routes.rationale().withExplanation(explanation));
    }
}
