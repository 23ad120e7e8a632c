package dev.heddle.plan;

import com.google.common.collect.MapMaker;
import dev.heddle.ib.Guid;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.multicast.MulticastPlan;
import dev.heddle.plan.multicast.MulticastPlanner;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.Progress;
import dev.heddle.verify.MftTrees;
import dev.heddle.verify.Proof;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts routes and multicast trees together into a plan, and lets none out that the verifier has not passed. */
record ForwardingPlanner(SubnetPolicy.Routes policy, PhaseTimer timer, Progress progress) {
    /**
     * @param topology the fabric less the links that are to carry nothing
     * @throws UnroutableException if no plan passes the verifier
     */
    Plan plan(Fabric fabric, Topology topology, LidMap lids, Collection<TreeRequest> groups, @Nullable Plan previous) {
        RoutePlan routes =
                previous == null ? firstRoutes(fabric, topology, lids) : nextRoutes(previous.routes(), topology);
        Function<Guid, LinearTable> lfts = lfts(routes.routing().tables(), lids);
        if (previous == null) {
            return withGroups(
                    new Plan(lids, routes, lfts, MulticastPlan.EMPTY, MftTrees.EMPTY, routes.proof()), groups);
        }
        Proof proof = previous.routes().equals(routes) ? previous.proof() : routes.proof();
        return withGroups(new Plan(lids, routes, lfts, previous.multicast(), previous.mftTrees(), proof), groups);
    }

    /** The same plan for other groups, with its MFTs proved. Only the trees that change cost time. */
    Plan withGroups(Plan plan, Collection<TreeRequest> groups) {
        MulticastPlan trees =
                MulticastPlanner.plan(plan.routing(), plan.hops(), groups, policy.rootMeasure(), plan.multicast());
        MftTrees read =
                timer.time(PhaseTimer.Phase.VERIFYING, () -> plan.mftTrees().after(trees.forwarding(), trees.tables()));
        Proof proof = timer.time(PhaseTimer.Phase.VERIFYING, () -> plan.proof().withTrees(read.trees()));
        if (!proof.verdict().permits(policy.policy().allowCreditLoops())) {
            throw new UnroutableException(
                    List.of(new Refusal("multicast", proof.verdict().summary(), proof.verdict())));
        }
        return new Plan(plan.lids(), plan.routes(), plan.lfts(), trees, read, proof);
    }

    /** Installed tables are worth keeping only where traffic runs on them. */
    private RoutePlan firstRoutes(Fabric fabric, Topology topology, LidMap lids) {
        RoutePlanner planner = new RoutePlanner(policy.policy(), timer, progress);
        if (policy.afresh() || fabric.nodes().values().stream().noneMatch(FabricNode::carriesTraffic)) {
            return planner.fresh(topology);
        }
        return planner.adopt(
                new Addressing(planner.destinations(topology), lids).byDestination(fabric::lft), policy.notes());
    }

    private RoutePlan nextRoutes(RoutePlan last, Topology topology) {
        RoutePlanner planner = new RoutePlanner(policy.policy(), timer, progress);
        if (policy.afresh()) {
            return planner.reroute(last, topology);
        }
        boolean stillFits = last.mayStayUnder(policy.policy())
                && last.routing().tables().graph().topology().isCabledLike(topology);
        return stillFits ? last : planner.repair(last, topology);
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
}
