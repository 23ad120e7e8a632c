package dev.heddle.plan.routing.completion;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.balance.SlowLinks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The pass that follows every engine: it adds switch LIDs, other entries that were left out, and a flood tree. It never
 * moves a route between adapters. If no safe completion is found the result is still whole, for the verifier to judge.
 */
public final class Completion {
    private final RoutingTask task;
    private final Routes routes;
    private final RouteCompleter completer;
    private final List<Forest> hints;

    private Completion(RoutingTask task, Routes routes) {
        this.task = task;
        this.routes = routes;
        completer = new RouteCompleter(task, routes.vls());
        hints = routes.floodTree() == null ? List.of() : List.of(Forest.of(routes.floodTree()));
    }

    public static Routing complete(RoutingTask task, Routes routes) {
        SpanningTree floodTree = routes.floodTree();
        if (floodTree != null && Draft.gaps(routes.tables(), task.hops()).isEmpty()) {
            return new Routing(routes.tables(), routes.vls(), floodTree, routes.rationale());
        }
        return new Completion(task, routes).complete();
    }

    /**
     * Relieves slow links and lowers the worst load, by any turns that are safe.
     *
     * @param routes complete and sound, with their flood tree
     */
    public static Routes levelled(RoutingTask task, Routes routes) {
        Completion completion = new Completion(task, routes);
        RouteCompleter.PartialRouting whole = completion
                .completer
                .start(Draft.copyOf(routes.tables()), completion.hints)
                .orElseThrow();
        BitSet slow = SlowLinks.in(task.destinations());
        if (!slow.isEmpty()) {
            whole.search().share(new BitSet(), slow);
        }
        Routing levelled = whole.levelled(0).routing(routes.rationale());
        return new Routes(levelled.tables(), levelled.vls(), levelled.floodTree(), levelled.rationale());
    }

    private Routing complete() {
        UnicastTables tried = null;
        for (Kept kept : Kept.values()) {
            UnicastTables given = kept.of(routes.tables()).tables();
            Optional<Routing> routing =
                    tried != null && same(given, tried) ? Optional.empty() : around(given, rationale(kept));
            if (routing.isPresent()) {
                return routing.get();
            }
            tried = given;
        }
        return regardless();
    }

    private static boolean same(UnicastTables a, UnicastTables b) {
        return IntStream.range(0, a.graph().switchCount()).allMatch(sw -> Arrays.equals(a.row(sw), b.row(sw)));
    }

    private Rationale rationale(Kept kept) {
        Rationale rationale = routes.rationale();
        return kept == Kept.EVERYTHING
                ? rationale
                : rationale.withExplanation(rationale.explanation()
                        + " Entries that no traffic between adapters uses were replaced, as they were not safe.");
    }

    private Optional<Routing> around(UnicastTables given, Rationale rationale) {
        Draft draft = Draft.copyOf(given);
        return completer
                .start(draft, hints)
                .filter(partial -> fill(partial, draft, given))
                .map(partial -> partial.routing(rationale));
    }

    private boolean fill(RouteCompleter.PartialRouting partial, Draft draft, UnicastTables given) {
        boolean whole = partial.fill(openGaps(draft), new Guidance(given, given, null));
        // A wrong entry is for the verifier to show, and not for this pass to hide.
        draft.overlay(given);
        return whole;
    }

    /** Returns the columns that have gaps, and clears their routes that do not arrive. */
    private BitSet openGaps(Draft draft) {
        draft.deliverLocally();
        BitSet gaps = Draft.gaps(draft.tables(), task.hops());
        draft.clearLost(gaps);
        return gaps;
    }

    private Routing regardless() {
        Draft draft = Draft.copyOf(routes.tables());
        RouteCompleter.PartialRouting partial = completer.startRegardless(draft);
        partial.fill(openGaps(draft), new Guidance(routes.tables(), null, null));
        draft.overlay(routes.tables());
        return partial.routing(routes.rationale());
    }
}
