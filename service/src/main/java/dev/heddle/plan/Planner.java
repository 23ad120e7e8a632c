package dev.heddle.plan;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.multicast.MulticastPlan;
import dev.heddle.plan.multicast.MulticastPlanner;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.verify.Proof;
import java.util.Collection;
import java.util.List;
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
        Addressing addressing = new Addressing(routes.routing().tables().destinations(), lids);
        if (previous != null && previous.routes().equals(routes)) {
            return withGroups(new Plan(lids, routes, addressing, previous.multicast(), previous.proof()), groups);
        }

        MulticastPlan trees = previous == null ? MulticastPlan.EMPTY : previous.multicast();
        return withGroups(new Plan(lids, routes, addressing, trees, routes.proof()), groups);
    }

    /** The same plan for other groups. Only the trees that change cost time. */
    public Plan withGroups(Plan plan, Collection<TreeRequest> groups) {
        MulticastPlan trees = MulticastPlanner.plan(plan.routing(), plan.hops(), groups, measure, plan.multicast());
        Proof proof = timer.time(PhaseTimer.Phase.VERIFYING, () -> plan.proof().withTrees(trees.forwarding()));
        if (!proof.verdict().permits(policy.allowCreditLoops())) {
            throw new UnroutableException(
                    List.of(new Refusal("multicast", proof.verdict().summary(), proof.verdict())));
        }
        return new Plan(plan.lids(), plan.routes(), plan.addressing(), trees, proof);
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
