package dev.heddle.routing.completion;

import dev.heddle.forwarding.LaneMap;
import dev.heddle.forwarding.Lanes;
import dev.heddle.routing.Rationale;
import dev.heddle.routing.Routing;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.TurnGraph;
import dev.heddle.routing.updown.Orientation;
import dev.heddle.routing.updown.TreeShape;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes whole routings out of drafts of one fabric. The flood tree comes first, since its turns then promise every
 * switch a way to every destination; the gaps are filled after it.
 */
public final class Mender {
    private static final int SEARCH_STARTS = 8;

    /** A draft with its flood tree, and the rule that keeps further routes safe beside both. */
    public final class Mending {
        private final Draft draft;
        private final TurnRule rule;
        private final Forest floodTree;

        private Mending(Draft draft, TurnRule rule, Forest floodTree) {
            this.draft = draft;
            this.rule = rule;
            this.floodTree = floodTree;
        }

        public TurnRule rule() {
            return rule;
        }

        /** Puts former routes into a blank draft, as far as they are safe. */
        public void readmit(Guidance guidance) {
            RouteGrower grower = grower(guidance);
            IntStream.range(0, task.destinations().count())
                    .boxed()
                    .sorted((a, b) -> Boolean.compare(
                            task.destinations().isSwitch(a), task.destinations().isSwitch(b)))
                    .forEach(grower::readmit);
        }

        /** Returns whether all these columns are now complete. */
        public boolean fill(BitSet columns, Guidance guidance) {
            return grower(guidance).fill(columns);
        }

        private RouteGrower grower(Guidance guidance) {
            return new RouteGrower(draft, task.hops(), rule, floodTree, guidance);
        }

        public Routing routing(Rationale rationale) {
            int highest = 0;
            for (int sw = 0; sw < heights.length; sw++) {
                highest = heights[sw] > heights[highest] ? sw : highest;
            }
            return new Routing(draft.tables(), lanes, floodTree.rootedAt(highest), rationale);
        }
    }

    private final RoutingTask task;
    private final Lanes lanes;

    /** All 0 unless the fabric is a tree. */
    private final int[] heights;

    public Mender(RoutingTask task, Lanes lanes) {
        this.task = task;
        this.lanes = lanes;
        TreeShape shape = TreeShape.of(task);
        heights = shape.objection().isEmpty() ? shape.heights() : new int[shape.heights().length];
    }

    /** Only paths that keep to one lane are mended here. An engine that moves them between lanes has its own rules. */
    public static boolean understands(Lanes lanes) {
        return lanes.map().equals(new LaneMap.ByServiceLevel(lanes.count()));
    }

    /**
     * Finds a flood tree beside the draft's routes. It is empty if these hold a credit loop, or no tree was found.
     *
     * @param hints trees, or parts of trees, to try first
     */
    public Optional<Mending> start(Draft draft, List<Forest> hints) {
        if (!understands(lanes)) {
            return Optional.empty();
        }
        TurnGraph used = UsedTurns.of(draft.tables(), lanes);
        if (!used.sort()) {
            return Optional.empty();
        }
        Forest nothing = Forest.of(task.graph(), channel -> false);
        Stream<Supplier<Optional<Mending>>> hinted = Stream.concat(
                hints.stream().map(hint -> () -> growTree(draft, used, hint, 0)),
                Stream.of(() -> growTree(draft, used, upDownTree(), 0)));
        Stream<Supplier<Optional<Mending>>> searched = IntStream.range(0, SEARCH_STARTS)
                .mapToObj(i -> () -> growTree(draft, used, nothing, i * heights.length / SEARCH_STARTS));
        return Stream.concat(hinted, searched)
                .map(Supplier::get)
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** For tables in which a credit loop is past avoiding: routes are simply shortest. */
    public Mending startRegardless(Draft draft) {
        return new Mending(draft, TurnRule.ANY, upDownTree());
    }

    /** Turns for routes that are to be given their SLs, beside this flood tree. */
    public SafeTurns besideOnly(Forest floodTree) {
        TurnGraph turns = new TurnGraph(task.graph(), lanes.count());
        floodTree.addTurnsTo(turns);
        turns.sort();
        return new SafeTurns(task.destinations(), lanes, heights, turns);
    }

    private Forest upDownTree() {
        return Forest.of(new Orientation(task.destinations(), heights).floodTree());
    }

    private Optional<Mending> growTree(Draft draft, TurnGraph used, Forest forest, int start) {
        TurnGraph turns = used.copy();
        forest.addTurnsTo(turns);
        if (!turns.sort()) {
            return Optional.empty();
        }
        SafeTurns safe = new SafeTurns(task.destinations(), lanes, heights, turns);
        return new FloodTreeSearch(forest, safe).from(start, task.hops()).map(tree -> new Mending(draft, safe, tree));
    }
}
