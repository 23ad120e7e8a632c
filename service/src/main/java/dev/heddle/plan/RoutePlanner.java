package dev.heddle.plan;

import static dev.heddle.plan.PhaseTimer.Phase.ROUTING;
import static dev.heddle.plan.PhaseTimer.Phase.VERIFYING;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.routing.Engine;
import dev.heddle.routing.Progress;
import dev.heddle.routing.Routing;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.UnfitFabricException;
import dev.heddle.routing.auto.AutoEngine;
import dev.heddle.routing.completion.Completion;
import dev.heddle.routing.updown.UpDownEngine;
import dev.heddle.topology.Port;
import dev.heddle.topology.SwitchGraph;
import dev.heddle.topology.Topology;
import dev.heddle.verify.Proof;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;

/** Makes routes, and lets none out that the verifier has not passed. */
public final class RoutePlanner {
    private final RoutingPolicy policy;
    private final Function<String, Engine> engines;
    private final PhaseTimer timer;
    private final Progress progress;

    public RoutePlanner(RoutingPolicy policy) {
        this(policy, new PhaseTimer(() -> 0), Progress.IGNORED);
    }

    public RoutePlanner(RoutingPolicy policy, PhaseTimer timer, Progress progress) {
        this(policy, name -> EngineCatalogue.create(name, policy.options()), timer, progress);
    }

    RoutePlanner(RoutingPolicy policy, Function<String, Engine> engines, PhaseTimer timer, Progress progress) {
        this.policy = policy;
        this.engines = engines;
        this.timer = timer;
        this.progress = progress;
    }

    /** Routes the whole fabric with the first engine whose tables pass: the listed ones, then auto, then updn. */
    public RoutePlan fresh(Topology topology) {
        RoutingTask task = timer.time(ROUTING, () -> task(topology));
        Set<String> names = new LinkedHashSet<>(policy.engines());
        names.add(AutoEngine.NAME);
        names.add(UpDownEngine.NAME);
        List<Refusal> refusals = new ArrayList<>();
        for (String name : names) {
            try {
                Routing routing = timer.time(ROUTING, () -> route(name, task));
                Proof proof = prove(routing);
                if (proof.verdict().permits(policy.allowCreditLoops())) {
                    return new RoutePlan(routing, proof, refusals, RoutePlan.Origin.FRESH, policy);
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

    /** Routes a changed fabric. */
    public RoutePlan repair(RoutePlan previous, Topology topology) {
        return fresh(topology);
    }

    /** The columns that {@link #adopt} takes tables in. */
    public Destinations destinations(Topology topology) {
        return Destinations.of(SwitchGraph.of(topology), policy.lmc());
    }

    /** Routes a fabric whose switches already have tables. */
    public RoutePlan adopt(UnicastTables found) {
        return fresh(found.graph().topology());
    }

    private RoutingTask task(Topology topology) {
        RoutingTask task = RoutingTask.of(topology, policy.lmc(), 1);
        return task.withMaxLanes(offeredLanes(task.graph())).withProgress(progress);
    }

    private static int offeredLanes(SwitchGraph graph) {
        int lanes = RoutingPolicy.MAX_VLS;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            for (Port port : graph.node(sw).ports()) {
                if (graph.channel(sw, port.number()) != SwitchGraph.NONE) {
                    lanes = Math.min(lanes, port.virtualLanes());
                }
            }
        }
        return graph.channelCount() == 0 ? 1 : Math.max(lanes, 1);
    }

    private Routing route(String name, RoutingTask task) {
        RoutingTask limited = task.withMaxLanes(policy.lanesFor(name, task.maxLanes()));
        return Completion.complete(limited, engines.apply(name).route(limited));
    }

    private Proof prove(Routing routing) {
        return timer.time(
                VERIFYING,
                () -> Verifier.prove(routing.tables(), routing.lanes(), routing.floodTree(), Scope.ALL_PORTS));
    }
}
