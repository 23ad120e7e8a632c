package dev.heddle.plan;

import static dev.heddle.plan.PhaseTimer.Phase.ROUTING;
import static dev.heddle.plan.PhaseTimer.Phase.VERIFYING;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.job.JobRouter;
import dev.heddle.plan.job.JobRoutes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.verify.Proof;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lays jobs' routes over the engine's, and lets none out that the verifier has not passed. */
record JobPlanner(SubnetPolicy.Jobs policy, PhaseTimer timer) {
    private static final String NAME = "jobs";

    JobPlan first(RoutePlan routes) {
        return proved(routes, null, JobRouter::first);
    }

    /** As {@link JobRouter#adopt}. */
    JobPlan adopt(RoutePlan routes, UnicastTables found, long routedUpTo) {
        return proved(routes, null, task -> JobRouter.adopt(task, found, routedUpTo));
    }

    JobPlan next(RoutePlan routes, JobPlan previous) {
        return proved(routes, previous, task -> JobRouter.next(task, previous.routes()));
    }

    /** A defect here must not leave the fabric unrouted, so the engine's routes then stand alone. */
    JobPlan proved(RoutePlan routes, @Nullable JobPlan previous, Function<JobRouter.Task, JobRoutes> router) {
        JobRouter.Task task = new JobRouter.Task(
                routes.routing(), routes.memory()::usage, policy.running(), policy.together(), weighted(routes));
        Refusal refusal;
        try {
            JobRoutes jobs = timer.time(ROUTING, () -> router.apply(task));
            Proof proof = proofOf(jobs.routing(), routes, previous);
            if (proof.verdict().isSound()
                    || (!routes.verdict().isSound()
                            && proof.verdict().permits(routes.policy().allowCreditLoops()))) {
                return new JobPlan(jobs, proof, null);
            }
            refusal = new Refusal(NAME, proof.verdict().summary(), proof.verdict());
        } catch (RuntimeException e) {
            refusal = new Refusal(NAME, "it failed: " + e, null);
        }
        return new JobPlan(JobRoutes.none(routes.routing()), routes.proof(), refusal);
    }

    /** A channel that hop weights keep idle would otherwise be the first that jobs take. */
    private static BitSet weighted(RoutePlan routes) {
        return routes.policy()
                .options()
                .preferences()
                .weightedChannels(routes.routing().tables().graph());
    }

    private Proof proofOf(Routing routing, RoutePlan routes, @Nullable JobPlan previous) {
        if (routing.equals(routes.routing())) {
            return routes.proof();
        }
        if (previous != null && routing.equals(previous.routes().routing())) {
            return previous.proof();
        }
        return timer.time(
                VERIFYING, () -> Verifier.prove(routing.tables(), routing.vls(), routing.floodTree(), Scope.ALL_PORTS));
    }
}
