package dev.heddle.manager.whatif;

import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.plan.Plan;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.policy.job.Job;
import dev.heddle.util.change.RefusedException;
import java.util.List;

/** What the sweep for a change of jobs alone would install, worked out by the planner that sweeps use. */
public record JobForecast(Plan plan, JobReport report, Forecast.Rewrites rewrites) {

    /**
     * @param jobs all that would run, in the order of their creation
     * @param together whether the routes of all may move
     * @throws RefusedException if the manager has no plan to start from
     */
    public static JobForecast of(Snapshot snapshot, List<Job> jobs, boolean together) {
        SubnetPlan last = snapshot.subnetPlan()
                .orElseThrow(() -> new RefusedException(
                        RefusedException.Reason.NOT_ALLOWED,
                        "this manager has not routed the fabric; wait for its first sweep, or see why that failed"));
        SubnetPolicy policy = last.policy().asRepair().withJobs(new SubnetPolicy.Jobs(jobs, together));
        Plan plan = SubnetPlanner.unobserved()
                .plan(snapshot.fabric(), snapshot.topology(), policy, last)
                .forwarding();
        return new JobForecast(
                plan, JobReport.under(plan, jobs), Forecast.rewrites(snapshot, snapshot.topology(), plan));
    }
}
