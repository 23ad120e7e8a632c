package dev.heddle.plan;

import static dev.heddle.plan.PhaseTimer.Phase.ROUTING;
import static dev.heddle.plan.PhaseTimer.Phase.VERIFYING;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.RoutePlan.Origin;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.completion.Completion;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import dev.heddle.plan.routing.engine.auto.AutoEngine;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import dev.heddle.plan.routing.engine.updown.UpDownEngine;
import dev.heddle.plan.routing.repair.Adoption;
import dev.heddle.plan.routing.repair.Attempt;
import dev.heddle.plan.routing.repair.Repair;
import dev.heddle.plan.routing.repair.RouteMemory;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.verify.Proof;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Makes routes, and lets none out that the verifier has not passed. */
public final class RoutePlanner {
    private static final String REPAIR = "repair";

    private record Proved(Routing routing, Proof proof) {}

    private final RoutingPolicy policy;
    private final Function<String, Engine> engines;
    private final PhaseTimer timer;
    private final Progress progress;
    private final QosRules qosRules;

    public RoutePlanner(RoutingPolicy policy, PhaseTimer timer, Progress progress) {
        this(policy, name -> EngineCatalogue.create(name, policy.options()), timer, progress);
    }

    RoutePlanner(RoutingPolicy policy, Function<String, Engine> engines, PhaseTimer timer, Progress progress) {
        this(policy, engines, timer, progress, QosRules.NONE);
    }

    private RoutePlanner(
            RoutingPolicy policy,
            Function<String, Engine> engines,
            PhaseTimer timer,
            Progress progress,
            QosRules qosRules) {
        this.policy = policy;
        this.engines = engines;
        this.timer = timer;
        this.progress = progress;
        this.qosRules = qosRules;
    }

    /** A planner that refuses routes which need the SLs that these rules give out. */
    RoutePlanner serving(QosRules rules) {
        return new RoutePlanner(policy, engines, timer, progress, rules);
    }

    boolean mayKeep(RoutePlan plan) {
        return plan.mayStayUnder(policy) && slConflict(plan.routing()).isEmpty();
    }

    private Optional<String> slConflict(Routing routing) {
        return SlConflicts.withRouting(qosRules, routing);
    }

    /** Routes the whole fabric with the first engine whose tables pass: the listed ones, then auto, then updn. */
    public RoutePlan fresh(Topology topology) {
        return fresh(task(topology));
    }

    /** As {@link #fresh}, for a fabric that is running: an engine that can keep the SLs of paths does. */
    public RoutePlan reroute(RoutePlan previous, Topology topology) {
        return fresh(task(topology).withPreviousVls(previous.routing().vls()));
    }

    /**
     * Routes a changed fabric, moving as few routes as it can. If no repair is sound the same engine routes afresh, and
     * only then the others. A plan that the policy no longer allows is not repaired but replaced.
     */
    public RoutePlan repair(RoutePlan previous, Topology topology) {
        RoutingTask task = task(topology).withPreviousVls(previous.routing().vls());
        if (!mayKeep(previous) || previous.memory().isOutgrownBy(task.destinations())) {
            return fresh(task);
        }
        Repair repair = timer.time(ROUTING, () -> new Repair(task, previous.memory()));
        List<Refusal> failures = new ArrayList<>();
        List<Attempt> attempts = followsHopWeights(previous)
                ? repair.attemptsBy(new MinHopEngine(policy.options().preferences()))
                : repair.attempts(!previous.verdict().isSound());
        Optional<RoutePlan> repaired = firstPermitted(REPAIR, attempts, failures)
                .map(kept -> new RoutePlan(
                        kept.routing,
                        task.hops(),
                        kept.proof,
                        previous.refusals(),
                        Origin.REPAIRED,
                        policy,
                        repair.remember(kept.routing)));
        if (repaired.isPresent()
                && !(repair.hasUnknownCables() && previous.routing().vls().isSingle())) {
            return repaired.get();
        }
        Stream<String> sameEngine = Stream.of(previous.engine()).filter(EngineCatalogue.names()::contains);
        RoutePlan fresh = fresh(
                task, Stream.concat(sameEngine, policy.candidates().stream()).toList(), failures);
        return repaired.filter(plan -> !isCloseEnough(fresh, plan, repair)).orElse(fresh);
    }

    /** The usual repair would take a link that weights keep idle for the best of all. */
    private boolean followsHopWeights(RoutePlan plan) {
        String engine =
                plan.engine().equals(Adoption.ENGINE) ? policy.candidates().get(0) : plan.engine();
        return !policy.options().preferences().weights().isEmpty() && engine.equals(MinHopEngine.NAME);
    }

    /**
     * A cable that returns after a restart is unknown, but the engine's own routes are then those from before its
     * loss. They beat a repair if they move hardly a route but onto that cable.
     */
    private static boolean isCloseEnough(RoutePlan fresh, RoutePlan repaired, Repair repair) {
        return fresh.routing().vls().isSingle()
                && (fresh.engine().equals(repaired.engine())
                        || repaired.engine().equals(Adoption.ENGINE))
                && repair.isAsGentle(
                        fresh.routing().tables(), repaired.routing().tables());
    }

    /** The columns that {@link #adopt} takes tables in. */
    public Destinations destinations(Topology topology) {
        return Destinations.of(SwitchGraph.of(topology), policy.lmc());
    }

    /** Routes a fabric whose switches already have tables, keeping as much of those as is sound. */
    public RoutePlan adopt(UnicastTables found, RouteNotes notes) {
        RoutingTask task = timer.time(ROUTING, () -> task(found.destinations()));
        RoutePlan fresh = fresh(task);
        if (Adoption.isFresh(found, notes, fresh.routing())) {
            return new RoutePlan(
                    fresh.routing(),
                    task.hops(),
                    fresh.proof(),
                    fresh.refusals(),
                    Origin.ADOPTED,
                    policy,
                    fresh.memory());
        }
        int vls = policy.vlsFor(fresh.engine(), task.maxVls());
        List<Attempt> attempts = timer.time(
                ROUTING,
                () -> new Adoption(task.withMaxVls(vls), found, notes, fresh.routing())
                        .attempts(policy.allowCreditLoops()));
        List<Refusal> failures = new ArrayList<>(fresh.refusals());
        return firstPermitted(Adoption.ENGINE, attempts, failures)
                .map(kept -> new RoutePlan(
                        kept.routing,
                        task.hops(),
                        kept.proof,
                        List.of(),
                        Origin.ADOPTED,
                        policy,
                        RouteMemory.of(kept.routing)))
                .orElseGet(() -> new RoutePlan(
                        fresh.routing(), task.hops(), fresh.proof(), failures, Origin.FRESH, policy, fresh.memory()));
    }

    private RoutePlan fresh(RoutingTask task) {
        return fresh(task, policy.candidates(), List.of());
    }

    private RoutePlan fresh(RoutingTask task, List<String> preferred, List<Refusal> earlier) {
        Set<String> names = new LinkedHashSet<>(preferred);
        names.add(UpDownEngine.NAME);
        List<Refusal> refusals = new ArrayList<>(earlier);
        for (String name : names) {
            try {
                Routing routing = timer.time(ROUTING, () -> route(name, task));
                Optional<String> conflict = slConflict(routing);
                if (conflict.isPresent()) {
                    refusals.add(new Refusal(name, conflict.get(), null));
                    if (!name.equals(AutoEngine.NAME)) {
                        continue;
                    }
                    routing = timer.time(ROUTING, () -> route(name, task.withMaxVls(1)));
                }
                Proof proof = prove(routing);
                if (proof.verdict().permits(policy.allowCreditLoops())) {
                    return new RoutePlan(
                            routing, task.hops(), proof, refusals, Origin.FRESH, policy, RouteMemory.of(routing));
                }
                refusals.add(new Refusal(name, proof.verdict().summary(), proof.verdict()));
            } catch (UnfitFabricException e) {
                refusals.add(new Refusal(name, Objects.requireNonNull(e.getMessage()), null));
            } catch (RuntimeException e) {
                refusals.add(new Refusal(name, "the engine failed: " + e, null));
            }
        }
        throw new UnroutableException(refusals);
    }

    /** An attempt that throws is noted among the failures, as a defect here must not leave the fabric unrouted. */
    private Optional<Proved> firstPermitted(String name, List<Attempt> attempts, List<Refusal> failures) {
        try {
            return attempts.stream()
                    .flatMap(attempt -> timer.time(ROUTING, attempt::run).stream())
                    .filter(routing -> slConflict(routing).isEmpty())
                    .map(routing -> new Proved(routing, prove(routing)))
                    .filter(result -> result.proof.verdict().permits(policy.allowCreditLoops()))
                    .findFirst();
        } catch (RuntimeException e) {
            failures.add(new Refusal(name, "it failed: " + e, null));
            return Optional.empty();
        }
    }

    private RoutingTask task(Topology topology) {
        return timer.time(ROUTING, () -> task(destinations(topology)));
    }

    private RoutingTask task(Destinations destinations) {
        SwitchGraph graph = destinations.graph();
        int offeredVls = Math.min(graph.commonVls(), VlAssignment.MAX);
        return new RoutingTask(destinations, HopMatrix.of(graph), Math.min(offeredVls, policy.vlLimit()), progress);
    }

    private Routing route(String name, RoutingTask task) {
        RoutingTask limited = task.withMaxVls(policy.vlsFor(name, task.maxVls()));
        return Completion.complete(limited, engines.apply(name).route(limited));
    }

    private Proof prove(Routing routing) {
        return timer.time(
                VERIFYING, () -> Verifier.prove(routing.tables(), routing.vls(), routing.floodTree(), Scope.ALL_PORTS));
    }
}
