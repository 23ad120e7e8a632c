package dev.heddle.plan;

import dev.heddle.plan.job.JobRoutes;
import dev.heddle.verify.Proof;
import org.jspecify.annotations.Nullable;

/**
 * The final unicast routes, with their proof.
 *
 * @param refusal why jobs have no routes of their own, if they should
 */
public record JobPlan(
        JobRoutes routes, Proof proof, @Nullable Refusal refusal) {}
