package dev.heddle.plan.routing.completion;

import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.balance.LocalSearch;
import dev.heddle.plan.routing.engine.updown.Orientation;
import dev.heddle.plan.routing.engine.updown.TreeShape;
import dev.heddle.plan.routing.usage.UsedTurns;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes whole routings out of drafts of one fabric. The flood tree comes first, since its turns then promise every
 * switch a way to every destination; the gaps are filled after it.
 */
public final class RouteCompleter {
    private static final int SEARCH_STARTS = 8;

    /** A draft with its flood tree, and the rule that keeps further routes safe beside both. */
    public final class PartialRouting {
        private final Draft draft;
        private final TurnRule rule;
        private final Forest floodTree;

        private PartialRouting(Draft draft, TurnRule rule, Forest floodTree) {
            this.draft = draft;
            this.rule = rule;
            this.floodTree = floodTree;
        }

        /** A search over the complete draft, by any turns that are safe beside its routes and the flood tree. */
        public LocalSearch search() {
            return new SafeMoves(draft, rule, isTree).search();
        }

        /**
         * A copy of the complete routing with as low a worst load as the search finds.
         *
         * @param enough a worst load at which to stop
         */
        public PartialRouting levelled(long enough) {
            PartialRouting copy = new PartialRouting(Draft.copyOf(tables()), rule, floodTree);
            Map<Turn, Long> wanted = copy.levelByMoves(enough);
            // An exchange routes entries again with no regard for the other LIDs of their port.
            boolean mayExchange =
                    vls.isSingle() && !isTree && task.destinations().lmc() == 0;
            return mayExchange && !wanted.isEmpty()
                    ? new TurnExchange(RouteCompleter.this, enough).improve(copy, wanted)
                    : copy;
        }

        /** Returns the turns for want of which it stopped. */
        Map<Turn, Long> levelByMoves(long enough) {
            SafeMoves moves = new SafeMoves(draft, rule, isTree);
            moves.search().level(enough);
            return moves.wanted();
        }

        public UnicastTables tables() {
            return draft.tables();
        }

        Forest floodTree() {
            return floodTree;
        }

        /** Makes the channel its source's entry in place of another, if that is safe. Its route must arrive. */
        public boolean reroute(int destination, int channel) {
            return rule.reroute(draft, destination, channel, true);
        }

        /** Returns whether all these columns, whose entries must all arrive, are now complete. */
        public boolean fill(BitSet columns, Guidance guidance) {
            return gapFiller(guidance).fill(columns);
        }

        private GapFiller gapFiller(Guidance guidance) {
            return new GapFiller(draft, task.hops(), rule, floodTree, guidance);
        }

        public Routing routing(Rationale rationale) {
            int highest = 0;
            for (int sw = 0; sw < heights.length; sw++) {
                highest = heights[sw] > heights[highest] ? sw : highest;
            }
            return new Routing(draft.tables(), vls, floodTree.rootedAt(highest), rationale);
        }
    }

    private final RoutingTask task;
    private final VlAssignment vls;

    /** By switch, its height in the tree; all 0 if the fabric is no tree. */
    private final int[] heights;

    /** Whether it is a clean tree, where a degraded mesh may pass for a flawed one. */
    private final boolean isTree;

    public RouteCompleter(RoutingTask task, VlAssignment vls) {
        this.task = task;
        this.vls = vls;
        TreeShape shape = TreeShape.of(task);
        isTree = shape.isClean();
        heights = shape.objection().isEmpty() ? shape.heights() : new int[shape.heights().length];
    }

    /** Only paths that keep to one VL can be completed. An engine that moves them between VLs has its own rules. */
    public static boolean understands(VlAssignment vls) {
        return vls.map().equals(new SlToVlMap.ByServiceLevel(vls.count()));
    }

    /**
     * Finds a flood tree beside the draft's routes. Empty if the routes hold a credit loop, or no tree was found.
     *
     * @param hints trees, or parts of trees, to try first
     */
    public Optional<PartialRouting> start(Draft draft, List<Forest> hints) {
        return understands(vls) ? start(draft, UsedTurns.of(draft.tables(), vls).toGraph(), hints) : Optional.empty();
    }

    /** The same for a draft whose turns are known, on VLs that it {@link #understands}. */
    public Optional<PartialRouting> start(Draft draft, TurnGraph used, List<Forest> hints) {
        if (!used.sort()) {
            return Optional.empty();
        }
        Forest nothing = Forest.of(task.graph(), channel -> false);
        List<Supplier<Optional<PartialRouting>>> tries = new ArrayList<>();
        for (Forest hint : hints) {
            // A tree that is safe on every VL is a way out for every path, whatever its SL.
            IntStream.of(vls.count(), 1)
                    .distinct()
                    .forEach(each -> tries.add(() -> growTree(draft, used, hint, 0, each)));
        }
        tries.add(() -> growTree(draft, used, upDownTree(), 0, 1));
        IntStream.range(0, SEARCH_STARTS)
                .map(i -> i * heights.length / SEARCH_STARTS)
                .forEach(start -> tries.add(() -> growTree(draft, used, nothing, start, 1)));
        return tries.stream().map(Supplier::get).flatMap(Optional::stream).findFirst();
    }

    /**
     * Makes a routing in which the flood tree goes first, and former routes give way where they clash with it. With
     * the tree safe on all VLs this cannot fail, but more routes move.
     *
     * @param treeVls on how many VLs to make room for the tree
     */
    public PartialRouting startAroundTree(Draft blank, Forest remains, UnicastTables former, int treeVls) {
        PartialRouting partial = growTree(blank, new TurnGraph(task.graph(), vls.count()), remains, 0, treeVls)
                .orElseThrow();
        partial.gapFiller(new Guidance(former, null, null)).readmit();
        return partial;
    }

    /** For tables in which a credit loop cannot be avoided: routes are simply shortest. */
    public PartialRouting startRegardless(Draft draft) {
        return new PartialRouting(draft, TurnRule.ANY, upDownTree());
    }

    /** Turns for routes that are to be given their SLs, beside this flood tree. */
    public SafeTurns besideOnly(Forest floodTree) {
        TurnGraph turns = new TurnGraph(task.graph(), vls.count());
        floodTree.addTurnsTo(turns, 0);
        turns.sort();
        return new SafeTurns(task.destinations(), vls, heights, turns);
    }

    private Forest upDownTree() {
        return Forest.of(new Orientation(task.destinations(), heights).floodTree());
    }

    private Optional<PartialRouting> growTree(Draft draft, TurnGraph used, Forest forest, int start, int treeVls) {
        TurnGraph turns = used.copy();
        IntStream.range(0, treeVls).forEach(vl -> forest.addTurnsTo(turns, vl));
        if (!turns.sort()) {
            return Optional.empty();
        }
        SafeTurns safe = new SafeTurns(task.destinations(), vls, heights, turns);
        return new FloodTreeSearch(forest, safe, treeVls)
                .from(start, task.hops())
                .map(tree -> new PartialRouting(draft, safe, tree));
    }
}
