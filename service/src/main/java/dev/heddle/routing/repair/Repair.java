package dev.heddle.routing.repair;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.Lanes;
import dev.heddle.forwarding.SpanningTree;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.routing.Rationale;
import dev.heddle.routing.Routing;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.Tiers;
import dev.heddle.routing.completion.Draft;
import dev.heddle.routing.completion.Forest;
import dev.heddle.routing.completion.Guidance;
import dev.heddle.routing.completion.Kept;
import dev.heddle.routing.completion.Mender;
import dev.heddle.routing.completion.Traffic;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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
    private final Lanes lanes;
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
        lanes = sinceSource.carryOver(source.routing().lanes());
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
            attempts.add(() -> mend(Kept.EVERYTHING, draft -> Optional.of(mender().startRegardless(draft))));
        }
        if (Mender.understands(lanes)) {
            // Routes to switches can hem in a tree's one lane; on several lanes they are a small part of the trouble.
            for (Kept kept : lanes.isSingle() ? List.of(Kept.values()) : List.of(Kept.EVERYTHING)) {
                attempts.add(() -> mend(kept, draft -> mender().start(draft, List.of(floodTreeRemains()))));
            }
            IntStream.of(1, lanes.count())
                    .distinct()
                    .forEach(treeLanes -> attempts.add(() -> aroundFloodTree(treeLanes)));
        }
        return attempts;
    }

    /** How many entries these tables change, or add to, those in force. */
    public long changes(UnicastTables tables) {
        return Changes.between(
                        memory.current().onto(destinations, sinceCurrent, false).tables(), tables)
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

    private Mender mender() {
        return new Mender(task, lanes);
    }

    private Forest floodTreeRemains() {
        return sinceSource.remainsOf(source.routing().floodTree());
    }

    private Optional<Routing> withHostsAlone() {
        Draft draft = source.onto(destinations, sinceSource, true);
        BitSet newcomers = Draft.gaps(draft.tables(), task.hops());
        if (!newcomers.isEmpty() && Mender.understands(lanes)) {
            return Optional.empty();
        }
        newcomers.stream().forEach(host -> draft.copyColumn(destinations.ofSwitch(destinations.switchOf(host)), host));
        SpanningTree floodTree =
                new SpanningTree(task.graph(), source.routing().floodTree().towardsRoot());
        return Optional.of(new Routing(draft.tables(), lanes, floodTree, rationale));
    }

    private Optional<Routing> mend(Kept kept, Function<Draft, Optional<Mender.Mending>> start) {
        Draft intact = source.onto(destinations, sinceSource, false);
        BitSet broken = Draft.gaps(intact.tables(), task.hops());
        // Entries for another piece of a split fabric are no gaps, but must go too.
        intact.clearLost(Tiers.pieces(task.graph(), task.hops()).size() > 1 ? intact.allColumns() : broken);
        Draft draft = kept == Kept.EVERYTHING ? intact : kept.of(intact.tables());
        BitSet gaps = kept == Kept.EVERYTHING ? broken : Draft.gaps(draft.tables(), task.hops());
        return start.apply(draft).flatMap(mending -> finish(mending, draft, gaps));
    }

    /** Where the routes leave no room for a flood tree or a detour, the tree goes first and a few routes give way. */
    private Optional<Routing> aroundFloodTree(int treeLanes) {
        Draft draft = new Draft(destinations, UnicastTables.localRows(destinations));
        UnicastTables former = source.onto(destinations, sinceSource, true).tables();
        Mender.Mending mending = mender().startAroundTree(draft, floodTreeRemains(), former, treeLanes);
        return finish(mending, draft, Draft.gaps(draft.tables(), task.hops()));
    }

    private Optional<Routing> finish(Mender.Mending mending, Draft draft, BitSet gaps) {
        Traffic traffic = new Traffic(draft);
        if (!mending.fill(gaps, new Guidance(formerEntries(), null, traffic))) {
            return Optional.empty();
        }
        if (hasUnknownCables()) {
            new Sharing(draft, mending.rule(), new Traffic(draft), sinceCurrent.gained()).share();
        }
        return Optional.of(mending.routing(rationale));
    }

    /** The entries in force, and the baseline's for switches and hosts that have returned. */
    private UnicastTables formerEntries() {
        Draft current = memory.current().onto(destinations, sinceCurrent, true);
        boolean nothingReturned =
                !sinceCurrent.addsAnything() && memory.current().cover(destinations, sinceCurrent);
        if (nothingReturned || memory.current().equals(memory.baseline())) {
            return current.tables();
        }
        Draft former = memory.baseline().onto(destinations, sinceBaseline, true);
        former.overlay(current.tables());
        return former.tables();
    }
}
