package dev.heddle.plan;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.forwarding.Addressing;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.job.JobNotes;
import dev.heddle.plan.multicast.MulticastPlan;
import dev.heddle.plan.multicast.MulticastPlanner;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.Routing;
import dev.heddle.verify.MftTrees;
import dev.heddle.verify.Proof;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts routes and multicast trees together into a plan, and lets none out that the verifier has not passed. */
record ForwardingPlanner(SubnetPolicy.Routes policy, PhaseTimer timer, Progress progress) {
    private record Unicast(RoutePlan engine, JobPlan jobs) {}

    /**
     * @param topology the fabric less the links that are to carry nothing
     * @throws UnroutableException if no plan passes the verifier
     */
    Plan plan(
            Fabric fabric,
            Topology topology,
            LidMap lids,
            SubnetPolicy.Jobs jobs,
            Collection<TreeRequest> groups,
            @Nullable Plan previous) {
        JobPlanner jobPlanner = new JobPlanner(jobs, timer);
        Unicast unicast = previous == null || mustTellJobsApart(previous, jobs)
                ? first(fabric, topology, lids, jobPlanner)
                : next(previous, topology, jobPlanner);
        Routing routing = unicast.jobs.routes().routing();
        return withGroups(
                new Plan(
                        lids,
                        unicast.engine,
                        unicast.jobs,
                        IntendedLfts.of(routing.tables(), lids, fabric, previous),
                        previous == null ? MulticastPlan.EMPTY : previous.multicast(),
                        previous == null ? MftTrees.EMPTY : previous.mftTrees(),
                        previous != null && previous.routing().equals(routing)
                                ? previous.proof()
                                : unicast.jobs.proof()),
                groups);
    }

    /** Tables that were taken over while the jobs were not known hold their routes, and are taken over again. */
    private boolean mustTellJobsApart(Plan previous, SubnetPolicy.Jobs jobs) {
        return !previous.jobs().routes().knowsJobs()
                && jobs.running() != null
                && !policy.afresh()
                && policy.notes().jobs().entries().length > 0;
    }

    private Unicast next(Plan previous, Topology topology, JobPlanner jobPlanner) {
        RoutePlan routes = nextRoutes(previous.routes(), topology);
        return new Unicast(routes, jobPlanner.next(routes, previous.jobs()));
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
        return new Plan(plan.lids(), plan.routes(), plan.jobs(), plan.lfts(), trees, read, proof);
    }

    /** Installed tables are worth keeping only where traffic runs on them. */
    private Unicast first(Fabric fabric, Topology topology, LidMap lids, JobPlanner jobPlanner) {
        RoutePlanner planner = routePlanner();
        if (policy.afresh() || fabric.nodes().values().stream().noneMatch(FabricNode::carriesTraffic)) {
            RoutePlan routes = planner.fresh(topology);
            return new Unicast(routes, jobPlanner.first(routes));
        }
        // While jobs are not known, their routes stay as if they were the engine's.
        JobNotes notes = jobPlanner.policy().running() == null
                ? JobNotes.NONE
                : policy.notes().jobs();
        JobNotes.Split found =
                notes.split(new Addressing(planner.destinations(topology), lids).byDestination(fabric::lft));
        RoutePlan routes = planner.adopt(found.engine(), policy.notes().withJobs(JobNotes.NONE));
        return new Unicast(routes, jobPlanner.adopt(routes, found.withJobs(), notes.routedUpTo()));
    }

    private RoutePlan nextRoutes(RoutePlan last, Topology topology) {
        RoutePlanner planner = routePlanner();
        if (policy.afresh()) {
            return planner.reroute(last, topology);
        }
        boolean stillFits = planner.mayKeep(last)
                && last.routing().tables().graph().topology().isCabledLike(topology);
        return stillFits ? last : planner.repair(last, topology);
    }

    private RoutePlanner routePlanner() {
        return new RoutePlanner(policy.policy(), timer, progress).serving(policy.qosRules());
    }
}
