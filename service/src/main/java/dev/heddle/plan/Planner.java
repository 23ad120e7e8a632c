package dev.heddle.plan;

import com.google.common.collect.MapMaker;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.multicast.MulticastPlan;
import dev.heddle.plan.multicast.MulticastPlanner;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.verify.MftTrees;
import dev.heddle.verify.Proof;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts routes and multicast trees together into a plan, and lets none out that the verifier has not passed. */
public final class Planner {
    /** What the routes are to start from. */
    public sealed interface Basis {
        /** Nothing: the engines route the whole fabric. */
        record Scratch() implements Basis {}

        /** The tables that the switches hold, by node GUID, and what the last master noted of them. */
        record Installed(Function<Guid, LinearTable> tables, RouteNotes notes) implements Basis {}

        /** The last plan, of which as little as possible changes. */
        record Previous(Plan plan) implements Basis {}

        /** The last plan for its trees and path SLs alone: the engines route the whole fabric again. */
        record Rebalanced(Plan plan) implements Basis {}
    }

    private final RoutingPolicy policy;
    private final RootMeasure measure;
    private final PhaseTimer timer;
    private final Progress progress;

    public Planner(RoutingPolicy policy, RootMeasure measure, PhaseTimer timer) {
        this(policy, measure, timer, Progress.IGNORED);
    }

    Planner(RoutingPolicy policy, RootMeasure measure, PhaseTimer timer, Progress progress) {
        this.progress = progress;
        this.policy = policy;
        this.measure = measure;
        this.timer = timer;
    }

    /**
     * @param topology the fabric less the links that are to carry nothing
     * @throws UnroutableException if no plan passes the verifier
     */
    public Plan plan(Topology topology, LidMap lids, Collection<TreeRequest> groups, Basis basis) {
        RoutePlan routes = route(topology, lids, basis);
        Plan previous = earlierPlan(basis);
        Function<Guid, LinearTable> lfts = lfts(routes.routing().tables(), lids);
        if (previous == null) {
            return withGroups(
                    new Plan(lids, routes, lfts, MulticastPlan.EMPTY, MftTrees.EMPTY, routes.proof()), groups);
        }
        Proof proof = previous.routes().equals(routes) ? previous.proof() : routes.proof();
        return withGroups(new Plan(lids, routes, lfts, previous.multicast(), previous.mftTrees(), proof), groups);
    }

    /** The same plan for other groups, with its MFTs proved. Only the trees that change cost time. */
    public Plan withGroups(Plan plan, Collection<TreeRequest> groups) {
        MulticastPlan trees = MulticastPlanner.plan(plan.routing(), plan.hops(), groups, measure, plan.multicast());
        MftTrees read =
                timer.time(PhaseTimer.Phase.VERIFYING, () -> plan.mftTrees().after(trees.forwarding(), trees.tables()));
        Proof proof = timer.time(PhaseTimer.Phase.VERIFYING, () -> plan.proof().withTrees(read.trees()));
        if (!proof.verdict().permits(policy.allowCreditLoops())) {
            throw new UnroutableException(
                    List.of(new Refusal("multicast", proof.verdict().summary(), proof.verdict())));
        }
        return new Plan(plan.lids(), plan.routes(), plan.lfts(), trees, read, proof);
    }

    /** LFTs are held weakly: the writer gets those that the verifier has just read, and they cost no heap to keep. */
    private static Function<Guid, LinearTable> lfts(UnicastTables tables, LidMap lids) {
        Addressing addressing = new Addressing(tables.destinations(), lids);
        Map<Guid, LinearTable> made = new MapMaker().weakValues().makeMap();
        return guid -> made.computeIfAbsent(guid, key -> {
            int sw = tables.graph().indexOf(key);
            return sw == SwitchGraph.NONE ? LinearTable.EMPTY : addressing.byLid(tables, sw);
        });
    }

    private static @Nullable Plan earlierPlan(Basis basis) {
        if (basis instanceof Basis.Rebalanced rebalanced) {
            return rebalanced.plan();
        }
        return basis instanceof Basis.Previous previous ? previous.plan() : null;
    }

    private RoutePlan route(Topology topology, LidMap lids, Basis basis) {
        RoutePlanner planner = new RoutePlanner(policy, timer, progress);
        if (basis instanceof Basis.Previous previous) {
            RoutePlan routes = previous.plan().routes();
            boolean stillFits = routes.mayStayUnder(policy)
                    && routes.routing().tables().graph().topology().isCabledLike(topology);
            return stillFits ? routes : planner.repair(routes, topology);
        }
        if (basis instanceof Basis.Rebalanced rebalanced) {
            return planner.reroute(rebalanced.plan().routes(), topology);
        }
        if (basis instanceof Basis.Installed installed) {
            return planner.adopt(
                    new Addressing(planner.destinations(topology), lids).byDestination(installed.tables()),
                    installed.notes());
        }
        return planner.fresh(topology);
    }
}
