package dev.heddle.web.metrics;

import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.policy.job.Job;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** How many jobs run, and how fast. Jobs come and go by the second, so none has a label. */
final class JobMetrics {
    private JobMetrics() {}

    static void register(Meters meters, Subnet subnet) {
        meters.gauge(
                "jobs",
                "Jobs whose lease is running",
                () -> subnet.jobs().running().size());
        meters.gauge(
                "jobs.speed.mean",
                "The share of line rate that jobs get on the acknowledged tables, weighted by their ports",
                () -> speed(subnet, report -> report.speeds().mean()));
        meters.gauge(
                "jobs.speed.slowest",
                "The share of line rate that the slowest job gets",
                () -> speed(subnet, report -> report.speeds().slowest()));
        meters.gauge(
                "jobs.speed.mean.without.routes",
                "The mean of what each job would get if it alone followed the engine's routes",
                () -> speed(subnet, report -> report.meanWithoutRoutes().orElse(Double.NaN)));
    }

    /** A subnet without jobs does not pay for reading its tables. */
    private static double speed(Subnet subnet, ToDoubleFunction<JobReport> figure) {
        List<Job> jobs = subnet.jobs().running();
        return jobs.isEmpty() ? 1 : figure.applyAsDouble(subnet.snapshot().jobReport(jobs));
    }
}
