package dev.heddle.plan.routing.repair;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.balance.SlowLinks;
import dev.heddle.plan.routing.completion.Completion;
import dev.heddle.plan.routing.completion.Draft;
import dev.heddle.plan.routing.completion.Forest;
import dev.heddle.plan.routing.completion.Guidance;
import dev.heddle.plan.routing.completion.Kept;
import dev.heddle.plan.routing.completion.RouteCompleter;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import dev.heddle.plan.routing.usage.Usage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Fits known routes to a changed fabric, whichever engine made them. Every path keeps its SL, and routes that still
 * arrive stay unless the change has overloaded their links. When a cable returns, or regains its rate, the work starts
 * from routes that knew it, so its old routes return with it.
 */
public final class Repair {
    /** Routes that still arrive move only if the worst load is this many times what they could make it. */
    private static final double MIN_GAIN = 1.07;

    /** A worst load within this factor of the least possible is not worth a search. */
    private static final double NEAR_BEST = 1.15;

    /** For so many entries that a repair changes, other tables may change one more without need. */
    private static final int NEEDLESS_SHARE = 4;

    private final RoutingTask task;
    private final Destinations destinations;
    private final RouteMemory memory;
    private final Rewiring sinceCurrent;
    private final KnownRoutes source;
    private final Rewiring sinceSource;

    /** The channels that have come or grown, by whether the source's routes knew them as they are now. */
    private final BitSet returned;

    private final BitSet unknown;
    private final VlAssignment vls;
    private final Rationale rationale;

    public Repair(RoutingTask task, RouteMemory memory) {
        this.task = task;
        this.memory = memory;
        destinations = task.destinations();
        sinceCurrent = since(memory.current());
        source = sinceCurrent.addsAnything() ? bestSource() : memory.current();
        sinceSource = source.equals(memory.current()) ? sinceCurrent : since(source);
        returned = sinceSource.unchangedAmong(sinceCurrent.grown());
        unknown = sinceCurrent.grown();
        unknown.andNot(returned);
        vls = sinceSource.carryOver(source.routing().vls());
        rationale = memory.rationaleFor(task.graph().topology());
    }

    private Rewiring since(KnownRoutes known) {
        return new Rewiring(known.graph(), task.graph());
    }

    /** Routes for just this fabric, or else those that knew most of what has come. */
    private KnownRoutes bestSource() {
        KnownRoutes best = memory.current();
        int most = 0;
        for (KnownRoutes known : memory.past()) {
            Rewiring rewiring = since(known);
            if (rewiring.isNone()) {
                return known;
            }
            int knew = rewiring.unchangedAmong(sinceCurrent.grown()).cardinality();
            best = knew > most ? known : best;
            most = Math.max(most, knew);
        }
        return best;
    }

    /** Whether there are cables that are new to the baseline, or faster than it knew them. */
    public boolean hasUnknownCables() {
        return !unknown.isEmpty() && unknown.intersects(since(memory.baseline()).grown());
    }

    /**
     * Ways to repair, from the one that changes least.
     *
     * @param hasCreditLoop whether the known routes hold one that the operator accepts
     */
    public List<Attempt> attempts(boolean hasCreditLoop) {
        List<Attempt> attempts = new ArrayList<>();
        if (sinceSource.isNone()) {
            attempts.add(this::withHostsAlone);
        }
        if (hasCreditLoop) {
            attempts.add(this::regardless);
        }
        if (RouteCompleter.understands(vls)) {
            // On one VL, routes to switches can block a repair; on several VLs, dropping them helps little.
            for (Kept kept : vls.isSingle() ? List.of(Kept.values()) : List.of(Kept.EVERYTHING)) {
                attempts.add(() -> around(kept));
            }
            IntStream.of(1, vls.count()).distinct().forEach(treeVls -> attempts.add(() -> aroundFloodTree(treeVls)));
        }
        return attempts;
    }

    /**
     * Ways to repair within the paths that this engine allows. Entries that are on such a path stay, unless there is a
     * new cable to share them with.
     */
    public List<Attempt> attemptsBy(MinHopEngine engine) {
        Attempt again = () -> {
            UnicastTables former = unknown.isEmpty() ? source.onto(destinations, sinceSource, true) : null;
            Routing routing = Completion.complete(task, engine.route(task, former));
            return Optional.of(new Routing(routing.tables(), routing.vls(), routing.floodTree(), rationale));
        };
        return sinceSource.isNone() ? List.of(this::withHostsAlone, again) : List.of(again);
    }

    /**
     * Whether other tables are as gentle a change as the repaired ones: nearly all routes that they move go onto the
     * cables that have come.
     */
    public boolean isAsGentle(UnicastTables other, UnicastTables repaired) {
        UnicastTables inForce = memory.current().onto(destinations, sinceCurrent, false);
        BitSet grown = sinceCurrent.grown();
        long allowed = RouteChanges.between(inForce, repaired).total() / NEEDLESS_SHARE;
        long needless = 0;
        for (int sw = 0; sw < task.graph().switchCount() && needless <= allowed; sw++) {
            for (int at = other.nextDifference(inForce, sw, 0);
                    at >= 0;
                    at = other.nextDifference(inForce, sw, at + 1)) {
                needless += inForce.channel(sw, at) == NONE || other.crosses(sw, at, grown) ? 0 : 1;
            }
        }
        return needless <= allowed;
    }

    /** What to remember once one of the attempts has passed. */
    public RouteMemory remember(Routing repaired) {
        return memory.after(repaired);
    }

    private RouteCompleter completer() {
        return new RouteCompleter(task, vls);
    }

    private Forest floodTreeRemains() {
        return sinceSource.remainsOf(source.routing().floodTree());
    }

    private Optional<Routing> withHostsAlone() {
        Draft draft = Draft.borrowing(source.onto(destinations, sinceSource, true));
        BitSet newcomers = Draft.gaps(draft.tables(), task.hops());
        if (!newcomers.isEmpty() && RouteCompleter.understands(vls)) {
            return Optional.empty();
        }
        newcomers.stream().forEach(host -> draft.copyColumn(destinations.ofSwitch(destinations.switchOf(host)), host));
        SpanningTree floodTree =
                new SpanningTree(task.graph(), source.routing().floodTree().towardsRoot());
        return Optional.of(new Routing(draft.tables(), vls, floodTree, rationale));
    }

    private Optional<Routing> regardless() {
        Draft draft = source.intactIn(destinations, sinceSource);
        return finish(completer().startRegardless(draft), draft, ChannelLoads.of(draft.tables()));
    }

    private Optional<Routing> around(Kept kept) {
        Draft intact = source.intactIn(destinations, sinceSource);
        Draft draft = kept == Kept.EVERYTHING ? intact : kept.of(intact.tables());
        Usage usage = source.usageAfter(draft.tables(), vls);
        return completer()
                .start(draft, usage.turns().toGraph(), List.of(floodTreeRemains()))
                .flatMap(partial -> finish(partial, draft, usage.loads()));
    }

    /** Where the routes leave no room for a flood tree or a detour, the tree goes first and a few routes give way. */
    private Optional<Routing> aroundFloodTree(int treeVls) {
        Draft draft = new Draft(destinations, UnicastTables.localRows(destinations));
        UnicastTables former = source.onto(destinations, sinceSource, true);
        RouteCompleter.PartialRouting partial = completer().startAroundTree(draft, floodTreeRemains(), former, treeVls);
        return finish(partial, draft, ChannelLoads.of(draft.tables()));
    }

    private Optional<Routing> finish(RouteCompleter.PartialRouting partial, Draft draft, ChannelLoads loads) {
        long intactWorst = loads.worst();
        BitSet gaps = Draft.gaps(draft.tables(), task.hops());
        UnicastTables former = formerEntries();
        if (!partial.fill(gaps, new Guidance(former, null, loads))) {
            return Optional.empty();
        }
        if (sinceSource.isNone()) {
            return Optional.of(partial.routing(rationale));
        }
        boolean onlyCuts = !sinceCurrent.addsAnything() && sinceCurrent.slowed().isEmpty();
        if (!onlyCuts) {
            share(partial, former);
        }
        // The loads that were booked while gaps were filled are good enough to tell whether a search may pay.
        ChannelLoads after = onlyCuts ? loads : ChannelLoads.of(draft.tables());
        boolean raised = !onlyCuts || after.worst() > intactWorst;
        return Optional.of((raised ? levelled(partial, after) : partial).routing(rationale));
    }

    private void share(RouteCompleter.PartialRouting partial, UnicastTables inForce) {
        if (!source.equals(memory.current())) {
            new Bystanders(partial.tables(), inForce, returned).putBack(partial);
        }
        BitSet slow = sinceCurrent.slowed();
        slow.or(unknown);
        slow.and(SlowLinks.in(destinations));
        if (!unknown.isEmpty() || !slow.isEmpty()) {
            partial.search().share(unknown, slow);
        }
    }

    /** A repair makes up for what changes have cost, and leaves alone what the routes lacked before. */
    private RouteCompleter.PartialRouting levelled(RouteCompleter.PartialRouting partial, ChannelLoads loads) {
        long nearBest = (long) (NEAR_BEST * loads.leastWorst(task.hops()));
        long enough = loads.worst() <= nearBest
                ? nearBest
                : Math.max(nearBest, (long) (memory.baseline().worstLoad() / MIN_GAIN));
        if (loads.worst() < MIN_GAIN * enough) {
            return partial;
        }
        RouteCompleter.PartialRouting levelled = partial.levelled(enough);
        boolean pays = MIN_GAIN * ChannelLoads.of(levelled.tables()).worst()
                <= ChannelLoads.of(partial.tables()).worst();
        return pays ? levelled : partial;
    }

    /** The entries in force, and the source's or the baseline's for switches and hosts that have returned. */
    private UnicastTables formerEntries() {
        UnicastTables current = memory.current().onto(destinations, sinceCurrent, true);
        boolean nothingReturned =
                !sinceCurrent.addsAnything() && memory.current().cover(destinations, sinceCurrent);
        KnownRoutes earlier = source.equals(memory.current()) ? memory.baseline() : source;
        if (nothingReturned || memory.current().equals(earlier)) {
            return current;
        }
        Draft former = Draft.copyOf(earlier.onto(destinations, since(earlier), true));
        former.overlay(current);
        return former.tables();
    }
}
