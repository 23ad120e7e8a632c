package dev.heddle.plan.routing.repair;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.completion.Draft;
import dev.heddle.plan.routing.completion.Forest;
import dev.heddle.plan.routing.completion.Guidance;
import dev.heddle.plan.routing.completion.Kept;
import dev.heddle.plan.routing.completion.RouteCompleter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Makes a routing of the tables that switches were found with. Those hold neither a flood tree nor path SLs, which come
 * from the last manager's notes; failing those, the routes that the policy would make now serve as a guess at both.
 */
public final class Adoption {
    /** Stands for the engine where the tables are not those that one of ours makes. */
    public static final String ENGINE = "adopted";

    /** With fewer of the routes between adapters arriving, the tables are not worth building on. */
    private static final double MIN_INTACT = 0.75;

    /** The most routes between adapters that may be moved to open a credit loop. */
    private static final double MAX_MOVED = 0.02;

    private final RoutingTask task;
    private final Destinations destinations;
    private final UnicastTables found;
    private final RouteNotes notes;
    private final Routing fresh;
    private final UnicastTables intact;
    private final List<Forest> hints;

    /** @param task its VLs are the limit */
    public Adoption(RoutingTask task, UnicastTables found, RouteNotes notes, Routing fresh) {
        this.notes = notes;
        this.task = task;
        this.destinations = task.destinations();
        this.found = found;
        this.fresh = fresh;
        Draft draft = Draft.copyOf(found);
        draft.deliverLocally();
        draft.clearLost(draft.allColumns());
        intact = draft.tables();
        Forest guess = Forest.of(fresh.floodTree());
        hints = notes.floodTree().length == 0 ? List.of(guess) : List.of(notes.floodTreeIn(task.graph()), guess);
    }

    /** Whether the tables found are just what the policy makes now, and no notes give them other SLs. */
    public static boolean isFresh(UnicastTables found, RouteNotes notes, Routing fresh) {
        return found.graph().switchCount() > 0
                && RouteChanges.between(found, fresh.tables()).total() == 0
                && (!notes.areFor(found) || notes.equals(RouteNotes.of(fresh)));
    }

    /** Ways to keep the tables, from the one that keeps most; none if they are blank or badly broken. */
    public List<Attempt> attempts(boolean allowCreditLoops) {
        List<Attempt> attempts = new ArrayList<>();
        if (changedShare(intact) > 1 - MIN_INTACT) {
            return attempts;
        }
        RouteCompleter oneVl = new RouteCompleter(task, VlAssignment.SINGLE);
        VlAssignment noted = notes.vlsIn(task.graph());
        if (noted.isSingle() ? notes.areFor(found) : noted.count() <= task.maxVls()) {
            attempts.add(() -> around(Kept.EVERYTHING, new RouteCompleter(task, noted)));
        }
        if (lacksOnlyEntriesOf(fresh.tables())) {
            attempts.add(() -> Optional.of(fresh));
        }
        // Without notes, VLs are assumed only where the policy's own routes use them.
        if (!fresh.vls().isSingle()) {
            attempts.add(this::withFreshVls);
            attempts.add(() -> around(Kept.EVERYTHING, new RouteCompleter(task, fresh.vls())));
        }
        attempts.add(() -> around(Kept.EVERYTHING, oneVl));
        if (!fresh.vls().isSingle()) {
            attempts.add(this::withNewVls);
        }
        attempts.add(() -> around(Kept.ADAPTER_ENTRIES, oneVl));
        attempts.add(() -> around(Kept.ADAPTER_PATHS, oneVl));
        attempts.add(allowCreditLoops ? () -> regardless(oneVl) : () -> aroundFloodTree(oneVl));
        return attempts;
    }

    /** The tables found have gaps, but no other entries, when a switch has restarted under the engine's routes. */
    private boolean lacksOnlyEntriesOf(UnicastTables tables) {
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            for (int at = tables.nextDifference(found, sw, 0); at >= 0; at = tables.nextDifference(found, sw, at + 1)) {
                if (found.port(sw, at) != UnicastTables.NO_ROUTE) {
                    return false;
                }
            }
        }
        return true;
    }

    private Optional<Routing> withFreshVls() {
        SpanningTree floodTree = fresh.floodTree();
        return Optional.of(new Routing(intact, fresh.vls(), floodTree, rationale(intact)));
    }

    private Optional<Routing> withNewVls() {
        return SlRecovery.assign(task, intact, fresh)
                .flatMap(vls -> around(Kept.EVERYTHING, new RouteCompleter(task, vls)))
                .map(routing -> {
                    Rationale rationale = routing.rationale();
                    String explanation =
                            rationale.explanation() + " Path SLs cannot be read back, and were assigned anew.";
                    return new Routing(
                            routing.tables(),
                            routing.vls(),
                            routing.floodTree(),
                            rationale.withExplanation(explanation));
                });
    }

    private Optional<Routing> around(Kept kept, RouteCompleter completer) {
        Draft draft = kept.of(intact);
        UnicastTables fixed = Draft.copyOf(draft.tables()).tables();
        return completer.start(draft, hints).flatMap(partial -> finish(partial, draft, Optional.of(fixed)));
    }

    private Optional<Routing> regardless(RouteCompleter completer) {
        Draft draft = Draft.copyOf(intact);
        return finish(completer.startRegardless(draft), draft, Optional.empty());
    }

    private Optional<Routing> aroundFloodTree(RouteCompleter completer) {
        Draft draft = new Draft(destinations, UnicastTables.localRows(destinations));
        return finish(
                        completer.startAroundTree(draft, Forest.of(fresh.floodTree()), intact, 1),
                        draft,
                        Optional.empty())
                .filter(routing -> changedShare(routing.tables()) <= changedShare(intact) + MAX_MOVED);
    }

    private Optional<Routing> finish(
            RouteCompleter.PartialRouting partial, Draft draft, Optional<UnicastTables> fixed) {
        Guidance guidance = new Guidance(found, fixed.orElse(null), ChannelLoads.of(draft.tables()));
        return partial.fill(Draft.gaps(draft.tables(), task.hops()), guidance)
                ? Optional.of(partial.routing(rationale(draft.tables())))
                : Optional.empty();
    }

    /** Of the first hops of all routes between adapters, the share that these tables lack or do not have as found. */
    private double changedShare(UnicastTables tables) {
        long routes = 0;
        long changed = 0;
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            for (int destination = 0;
                    destinations.adapterCount(sw) > 0 && destination < destinations.count();
                    destination++) {
                if (!destinations.isSwitch(destination)
                        && task.hops().connected(sw, destinations.switchOf(destination))) {
                    int port = tables.port(sw, destination);
                    routes++;
                    changed += port == UnicastTables.NO_ROUTE || port != found.port(sw, destination) ? 1 : 0;
                }
            }
        }
        return routes == 0 ? 1 : (double) changed / routes;
    }

    private Rationale rationale(UnicastTables tables) {
        RouteChanges changes = RouteChanges.between(found, tables);
        if (changes.total() == 0 && notes.areFor(found)) {
            Rationale like = fresh.rationale();
            String explanation = "Kept the tables that the last master left in the switches.";
            return like.engine().equals(notes.engine())
                    ? new Rationale(like.engine(), explanation, like.shape(), like.roots(), List.of())
                    : new Rationale(notes.engine(), explanation);
        }
        return new Rationale(
                ENGINE,
                changes.total() == 0
                        ? "Kept the tables that the switches had."
                        : "Kept the tables that the switches had, but for " + changes.forAdapters()
                                + " entries for adapters and " + changes.forSwitches() + " for switches.");
    }
}
