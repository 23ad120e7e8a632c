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
import dev.heddle.plan.routing.usage.Usage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Fits known routes to a changed fabric, whichever engine made them. Routes that still arrive stay, and every path
 * keeps its SL. When a cable returns, the work starts from the baseline instead, so its old routes return with it.
 */
public final class Repair {
    private final RoutingTask task;
    private final Destinations destinations;
    private final RouteMemory memory;
    private final Rewiring sinceCurrent;
    private final Rewiring sinceBaseline;
    private final KnownRoutes source;
    private final Rewiring sinceSource;
    private final VlAssignment vls;
    private final Rationale rationale;

    public Repair(RoutingTask task, RouteMemory memory) {
        this.task = task;
        this.memory = memory;
        destinations = task.destinations();
        sinceCurrent = new Rewiring(memory.current().graph(), task.graph());
        sinceBaseline = new Rewiring(memory.baseline().graph(), task.graph());
        boolean restores = sinceCurrent.addsAnything() && !hasUnknownCables();
        source = restores ? memory.baseline() : memory.current();
        sinceSource = restores ? sinceBaseline : sinceCurrent;
        vls = sinceSource.carryOver(source.routing().vls());
        rationale = memory.rationaleFor(task.graph().topology());
    }

    /** Whether there are cables that no remembered routes have used. */
    public boolean hasUnknownCables() {
        return !sinceBaseline.gained().isEmpty();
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

    /** How many entries these tables change, or add to, those in force. */
    public long changes(UnicastTables tables) {
        return RouteChanges.between(memory.current().onto(destinations, sinceCurrent, false), tables)
                .total();
    }

    /** What to remember once one of the attempts has passed. */
    public RouteMemory remember(Routing repaired) {
        KnownRoutes current =
                sinceCurrent.isNone() ? memory.current().succeededBy(repaired) : new KnownRoutes(repaired);
        if (sinceBaseline.isNone()) {
            KnownRoutes both =
                    sinceCurrent.isNone() ? current : memory.baseline().succeededBy(repaired);
            return memory.with(both, both);
        }
        return memory.with(current, hasUnknownCables() ? current : memory.baseline());
    }

    private RouteCompleter completer() {
        return new RouteCompleter(task, vls);
    }

    private Forest floodTreeRemains() {
        return sinceSource.remainsOf(source.routing().floodTree());
    }

    private Optional<Routing> withHostsAlone() {
        Draft draft = Draft.copyOf(source.onto(destinations, sinceSource, true));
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
        BitSet gaps = Draft.gaps(draft.tables(), task.hops());
        if (!partial.fill(gaps, new Guidance(formerEntries(), null, loads))) {
            return Optional.empty();
        }
        if (hasUnknownCables()) {
            new Sharing(draft, partial.rule(), ChannelLoads.of(draft.tables()), sinceCurrent.gained()).share();
        }
        return Optional.of(partial.routing(rationale));
    }

    /** The entries in force, and the baseline's for switches and hosts that have returned. */
    private UnicastTables formerEntries() {
        UnicastTables current = memory.current().onto(destinations, sinceCurrent, true);
        boolean nothingReturned =
                !sinceCurrent.addsAnything() && memory.current().cover(destinations, sinceCurrent);
        if (nothingReturned || memory.current().equals(memory.baseline())) {
            return current;
        }
        Draft former = Draft.copyOf(memory.baseline().onto(destinations, sinceBaseline, true));
        former.overlay(current);
        return former.tables();
    }
}
