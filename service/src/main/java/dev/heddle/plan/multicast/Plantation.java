package dev.heddle.plan.multicast;

import dev.heddle.ib.Lid;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.multicast.Planted.Shape;
import dev.heddle.plan.multicast.RootedTree.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The trees of one plan while it is made: it chooses their roots, and keeps count of what they use. */
final class Plantation {
    /** On an irregular tree hundreds of roots may be unsafe for a large group, and repairs wait while they are tried. */
    private static final long WORK_PER_TREE = 1_000_000;

    /** One piece's tree, and why it has its root. */
    record Choice(Members members, Shape shape, Reason reason, RootMeasure measure, double score, int betterRoots) {}

    private final Terrain terrain;
    private final SwitchGraph graph;
    private final RootMeasure measure;
    private final TurnLedger ledger;
    private final Sapling sapling;
    private final int[] treesRooted;
    private final int[] treesOnChannel;

    Plantation(MulticastPlan.Groundwork groundwork) {
        terrain = groundwork.terrain();
        measure = groundwork.measure();
        ledger = groundwork.ledger();
        graph = terrain.graph();
        sapling = new Sapling(terrain, ledger);
        treesRooted = new int[graph.switchCount()];
        treesOnChannel = new int[graph.channelCount()];
    }

    /** Counts a tree whose turns the ledger already holds. */
    void count(Planted planted) {
        planted.shapes().forEach(shape -> count(shape, 1));
    }

    private void count(Shape shape, int change) {
        treesRooted[shape.root()] += change;
        for (int i = 1; i < shape.switches().length; i++) {
            treesOnChannel[shape.towardsRoot()[i]] += change;
            treesOnChannel[graph.reverse(shape.towardsRoot()[i])] += change;
        }
    }

    /** Takes out a counted tree. */
    void fell(Planted planted) {
        planted.shapes().forEach(this::fell);
    }

    private void fell(Shape shape) {
        count(shape, -1);
        ledger.releaseTree(shape.turns());
    }

    /** The same tree on a new routing, if it still joins its members and is still safe. */
    Optional<Planted> transplant(Planted former) {
        int serviceLevel = levelOf(former.request());
        Lid mlid = former.request().mlid();
        return plantPieces(
                former.request(),
                serviceLevel,
                members -> formerIn(members, mlid, former)
                        .flatMap(tree -> grower(mlid, serviceLevel, members, tree)
                                .unchanged(graph.indexOf(tree.root()))
                                .map(shape -> new Choice(
                                        members,
                                        shape,
                                        tree.reason(),
                                        tree.measure(),
                                        tree.score(),
                                        tree.betterRoots()))));
    }

    Planted plant(TreeRequest request, @Nullable Planted former) {
        return plant(request, levelOf(request), former)
                .orElseThrow(() -> new IllegalStateException("the routing's flood tree is not safe to flood"));
    }

    private int levelOf(TreeRequest request) {
        return terrain.routing().lanes().multicastLevel(request.serviceLevel());
    }

    private Optional<Planted> plant(TreeRequest request, int serviceLevel, @Nullable Planted former) {
        return plantPieces(request, serviceLevel, members -> {
            RootedTree before = formerIn(members, request.mlid(), former).orElse(null);
            RootScores scores = new RootScores(members, terrain.hops(request.mlid()), measure);
            Grower grower = grower(request.mlid(), serviceLevel, members, before);
            return Optional.ofNullable(before)
                    .flatMap(tree -> adapt(tree, members, scores, grower))
                    .or(() -> bestSafe(scores, grower, SwitchGraph.NONE).map(shape -> chosen(members, shape, scores)))
                    .or(() -> flooded(members, scores, grower));
        });
    }

    private Optional<Planted> plantPieces(
            TreeRequest request, int serviceLevel, Function<Members, Optional<Choice>> chooser) {
        List<Choice> choices = new ArrayList<>();
        for (Members members : Members.of(request, terrain)) {
            Optional<Choice> choice = chooser.apply(members);
            if (choice.isEmpty()) {
                choices.forEach(made -> fell(made.shape()));
                return Optional.empty();
            }
            count(choice.get().shape(), 1);
            ledger.settle();
            choices.add(choice.get());
        }
        return Optional.of(new Planted(
                request,
                new TreeWriter(terrain, request).write(serviceLevel, choices),
                choices.stream().map(Choice::shape).toList()));
    }

    private Optional<RootedTree> formerIn(Members members, Lid mlid, @Nullable Planted former) {
        List<RootedTree> pieces = former == null ? List.of() : former.tree().pieces();
        return pieces.stream()
                .filter(tree -> {
                    int root = graph.indexOf(tree.root());
                    return root != SwitchGraph.NONE && terrain.hops(mlid).connected(root, members.anySwitch());
                })
                .findFirst();
    }

    private Grower grower(Lid mlid, int serviceLevel, Members members, @Nullable RootedTree former) {
        Grower grower = new Grower(terrain, sapling, treesOnChannel, mlid, serviceLevel, members);
        if (former != null) {
            grower.remember(former);
        }
        return grower;
    }

    /** A root stays until more switches beat it than when it was chosen; the ones that did then were not safe. */
    private Optional<Choice> adapt(RootedTree former, Members members, RootScores scores, Grower grower) {
        int root = graph.indexOf(former.root());
        if (former.reason() == Reason.FLOOD_TREE) {
            // More members make no root safer, but fewer may.
            Optional<Choice> flooded = flooded(members, scores, grower);
            if (flooded.isPresent()
                    && flooded.get().shape().towardsRoot().length
                            <= former.edges().size()) {
                ledger.releaseTree(flooded.get().shape().turns());
                return Optional.empty();
            }
            return flooded;
        }
        boolean outdone = scores.betterThan(root) > former.betterRoots() || former.measure() != measure;
        return (outdone ? bestSafe(scores, grower, root) : Optional.<Shape>empty())
                .or(() -> grower.mended(root))
                .map(shape -> chosen(members, shape, scores));
    }

    /** @param toBeat only roots with a better score than this one's are tried, unless it is {@code NONE} */
    private Optional<Shape> bestSafe(RootScores scores, Grower grower, int toBeat) {
        int best = scores.best(treesRooted);
        if (toBeat != SwitchGraph.NONE && !scores.isBetter(best, toBeat)) {
            return Optional.empty();
        }
        long mostWork = ledger.work() + WORK_PER_TREE;
        return grower.from(best)
                .or(() -> scores.ranked(treesRooted).stream()
                        .skip(1)
                        .takeWhile(root -> ledger.work() < mostWork)
                        .takeWhile(root -> toBeat == SwitchGraph.NONE || scores.isBetter(root, toBeat))
                        .map(grower::from)
                        .flatMap(Optional::stream)
                        .findFirst());
    }

    private Optional<Choice> flooded(Members members, RootScores scores, Grower grower) {
        return grower.alongFloodTree()
                .map(shape -> new Choice(
                        members,
                        shape,
                        Reason.FLOOD_TREE,
                        measure,
                        scores.score(shape.root()),
                        scores.betterThan(shape.root())));
    }

    private Choice chosen(Members members, Shape shape, RootScores scores) {
        int better = scores.betterThan(shape.root());
        Reason reason = better == 0 ? Reason.BEST_SCORE : Reason.BEST_SAFE_SCORE;
        return new Choice(members, shape, reason, measure, scores.score(shape.root()), better);
    }
}
