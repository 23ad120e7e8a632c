package dev.heddle.plan.multicast;

import dev.heddle.ib.Lid;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.multicast.PlannedTree.Shape;
import dev.heddle.plan.multicast.RootedTree.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The trees of one plan while it is made: it chooses their roots, and keeps count of what they use. */
final class TreeSetBuilder {
    /**
     * On an irregular tree hundreds of roots may be unsafe for a large group, and repairs wait while they are tried.
     */
    private static final long WORK_PER_TREE = 1_000_000;

    /** One component's tree, and why it has its root. */
    record Choice(
            TreeMembers members, Shape shape, Reason reason, RootMeasure measure, double score, int betterRoots) {}

    private final MulticastTopology topology;
    private final SwitchGraph graph;
    private final RootMeasure measure;
    private final TurnLedger ledger;
    private final PartialTree partial;
    private final int[] treesRooted;
    private final int[] treesOnChannel;

    TreeSetBuilder(MulticastPlan.RoutingIndex routingIndex) {
        topology = routingIndex.topology();
        measure = routingIndex.measure();
        ledger = routingIndex.ledger();
        graph = topology.graph();
        partial = new PartialTree(topology, ledger);
        treesRooted = new int[graph.switchCount()];
        treesOnChannel = new int[graph.channelCount()];
    }

    /** Counts a tree whose turns the ledger already holds. */
    void count(PlannedTree planned) {
        planned.shapes().forEach(shape -> count(shape, 1));
    }

    private void count(Shape shape, int change) {
        treesRooted[shape.root()] += change;
        for (int i = 1; i < shape.switches().length; i++) {
            treesOnChannel[shape.towardsRoot()[i]] += change;
            treesOnChannel[graph.reverse(shape.towardsRoot()[i])] += change;
        }
    }

    /** Takes out a counted tree. */
    void remove(PlannedTree planned) {
        planned.shapes().forEach(this::remove);
    }

    private void remove(Shape shape) {
        count(shape, -1);
        ledger.releaseTree(shape.turns());
    }

    /** The same tree on a new routing, if it still joins its members and is still safe. */
    Optional<PlannedTree> carryOver(PlannedTree former) {
        int sl = slOf(former.request());
        Lid mlid = former.request().mlid();
        return buildComponents(
                former.request(),
                sl,
                members -> formerIn(members, mlid, former)
                        .flatMap(tree -> builder(mlid, sl, members, tree)
                                .unchanged(graph.indexOf(tree.root()))
                                .map(shape -> new Choice(
                                        members,
                                        shape,
                                        tree.reason(),
                                        tree.measure(),
                                        tree.score(),
                                        tree.betterRoots()))));
    }

    PlannedTree build(TreeRequest request, @Nullable PlannedTree former) {
        return build(request, slOf(request), former)
                .orElseThrow(() -> new IllegalStateException("the routing's flood tree is not safe to flood"));
    }

    private int slOf(TreeRequest request) {
        return topology.routing().vls().multicastSl(request.serviceLevel());
    }

    private Optional<PlannedTree> build(TreeRequest request, int sl, @Nullable PlannedTree former) {
        return buildComponents(request, sl, members -> {
            RootedTree before = formerIn(members, request.mlid(), former).orElse(null);
            RootScores scores = new RootScores(members, topology.hops(request.mlid()), measure);
            TreeBuilder builder = builder(request.mlid(), sl, members, before);
            return Optional.ofNullable(before)
                    .flatMap(tree -> adapt(tree, members, scores, builder))
                    .or(() -> bestSafe(scores, builder, SwitchGraph.NONE).map(shape -> chosen(members, shape, scores)))
                    .or(() -> flooded(members, scores, builder));
        });
    }

    private Optional<PlannedTree> buildComponents(
            TreeRequest request, int sl, Function<TreeMembers, Optional<Choice>> chooser) {
        List<Choice> choices = new ArrayList<>();
        for (TreeMembers members : TreeMembers.of(request, topology)) {
            Optional<Choice> choice = chooser.apply(members);
            if (choice.isEmpty()) {
                choices.forEach(made -> remove(made.shape()));
                return Optional.empty();
            }
            count(choice.get().shape(), 1);
            ledger.settle();
            choices.add(choice.get());
        }
        return Optional.of(new PlannedTree(
                request,
                new TreeWriter(topology, request).write(sl, choices),
                choices.stream().map(Choice::shape).toList()));
    }

    private Optional<RootedTree> formerIn(TreeMembers members, Lid mlid, @Nullable PlannedTree former) {
        List<RootedTree> components = former == null ? List.of() : former.tree().components();
        return components.stream()
                .filter(tree -> {
                    int root = graph.indexOf(tree.root());
                    return root != SwitchGraph.NONE && topology.hops(mlid).connected(root, members.anySwitch());
                })
                .findFirst();
    }

    private TreeBuilder builder(Lid mlid, int sl, TreeMembers members, @Nullable RootedTree former) {
        TreeBuilder builder = new TreeBuilder(topology, partial, treesOnChannel, mlid, sl, members);
        if (former != null) {
            builder.remember(former);
        }
        return builder;
    }

    /** A root stays until more switches beat it than when it was chosen; the ones that did then were not safe. */
    private Optional<Choice> adapt(RootedTree former, TreeMembers members, RootScores scores, TreeBuilder builder) {
        int root = graph.indexOf(former.root());
        if (former.reason() == Reason.FLOOD_TREE) {
            // More members make no root safer, but fewer may.
            Optional<Choice> flooded = flooded(members, scores, builder);
            if (flooded.isPresent()
                    && flooded.get().shape().towardsRoot().length
                            <= former.edges().size()) {
                ledger.releaseTree(flooded.get().shape().turns());
                return Optional.empty();
            }
            return flooded;
        }
        boolean outdone = scores.betterThan(root) > former.betterRoots() || former.measure() != measure;
        return (outdone ? bestSafe(scores, builder, root) : Optional.<Shape>empty())
                .or(() -> builder.repaired(root))
                .map(shape -> chosen(members, shape, scores));
    }

    /** @param toBeat only roots with a better score than this one's are tried, unless it is {@code NONE} */
    private Optional<Shape> bestSafe(RootScores scores, TreeBuilder builder, int toBeat) {
        int best = scores.best(treesRooted);
        if (toBeat != SwitchGraph.NONE && !scores.isBetter(best, toBeat)) {
            return Optional.empty();
        }
        long maxWork = ledger.work() + WORK_PER_TREE;
        return builder.from(best)
                .or(() -> scores.ranked(treesRooted).stream()
                        .skip(1)
                        .takeWhile(root -> ledger.work() < maxWork)
                        .takeWhile(root -> toBeat == SwitchGraph.NONE || scores.isBetter(root, toBeat))
                        .map(builder::from)
                        .flatMap(Optional::stream)
                        .findFirst());
    }

    private Optional<Choice> flooded(TreeMembers members, RootScores scores, TreeBuilder builder) {
        return builder.alongFloodTree()
                .map(shape -> new Choice(
                        members,
                        shape,
                        Reason.FLOOD_TREE,
                        measure,
                        scores.score(shape.root()),
                        scores.betterThan(shape.root())));
    }

    private Choice chosen(TreeMembers members, Shape shape, RootScores scores) {
        int better = scores.betterThan(shape.root());
        Reason reason = better == 0 ? Reason.BEST_SCORE : Reason.BEST_SAFE_SCORE;
        return new Choice(members, shape, reason, measure, scores.score(shape.root()), better);
    }
}
