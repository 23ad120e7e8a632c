package dev.heddle.routing.auto;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.routing.Engine;
import dev.heddle.routing.Rationale;
import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.ftree.FatTreeEngine;
import dev.heddle.routing.nue.IrregularChoice;
import java.util.Optional;

/**
 * Chooses, among the engines that are sound by construction, the one that suits the fabric within the task's lanes.
 * The routes carry that engine's name, and an explanation that starts with why it was chosen.
 */
public final class AutoEngine implements Engine {
    public static final String NAME = "auto";

    /** Beyond this many table entries, a second opinion from a general engine would take many seconds. */
    private static final long MOST_ENTRIES_TO_COMPARE = 8_000_000;

    private final FatTreeEngine fatTree;

    public AutoEngine(FatTreeEngine fatTree) {
        this.fatTree = fatTree;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Routes route(RoutingTask task) {
        FatTreeEngine.Survey tree = fatTree.survey(task);
        if (tree.shape().isClean()) {
            return chosen(tree.route(), "the fabric is a tree");
        }
        Optional<Routes> lattice = LatticeChoice.route(task);
        if (lattice.isPresent()) {
            return chosen(lattice.get(), "the fabric is a lattice" + within(task));
        }
        Optional<String> objection = tree.shape().objection();
        if (objection.isPresent()) {
            return chosen(
                    IrregularChoice.route(task),
                    "the fabric is no tree (" + objection.get() + ") and suits no lattice engine" + within(task));
        }
        return flawedTree(task, tree.route());
    }

    private static Routes flawedTree(RoutingTask task, Routes asTree) {
        if ((long) task.graph().switchCount() * task.destinations().count() > MOST_ENTRIES_TO_COMPARE) {
            return chosen(asTree, "the fabric is a large tree, though a flawed one");
        }
        Routes general = IrregularChoice.route(task);
        long treeLoad = ChannelLoads.of(asTree.tables(), task.hops()).worst();
        long generalLoad = ChannelLoads.of(general.tables(), task.hops()).worst();
        return chosen(
                treeLoad <= generalLoad ? asTree : general,
                "the fabric is a flawed tree, whose busiest link carries " + treeLoad + " paths with ftree and "
                        + generalLoad + " with " + general.rationale().engine());
    }

    private static String within(RoutingTask task) {
        return task.maxLanes() == 1 ? ", with one lane to use" : ", with " + task.maxLanes() + " lanes to use";
    }

    private static Routes chosen(Routes routes, String reason) {
        Rationale rationale = routes.rationale();
        String explanation = "Chose " + rationale.engine() + ", as " + reason + ". " + rationale.explanation();
        return new Routes(routes.tables(), routes.lanes(), routes.floodTree(), rationale.withExplanation(explanation));
    }
}
