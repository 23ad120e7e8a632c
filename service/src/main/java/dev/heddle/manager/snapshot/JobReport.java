package dev.heddle.manager.snapshot;

import com.google.common.base.Suppliers;
import dev.heddle.analysis.JobSpeeds;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.Plan;
import dev.heddle.policy.job.Job;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How some jobs fare on one set of tables. Jobs are known by their place in {@link #jobs}. Any thread may use it. */
public final class JobReport {
    private final List<Job> jobs;
    private final Destinations destinations;
    private final JobSpeeds speeds;
    private final @Nullable Supplier<double[]> withoutRoutes;

    /** @param plan which has the engine's own routes, and is absent on a manager that only reads */
    JobReport(List<Job> jobs, UnicastTables tables, @Nullable Plan plan) {
        this.jobs = jobs;
        destinations = tables.destinations();
        JobSpeeds found = JobSpeeds.of(tables, jobs.stream().map(Job::traffic).toList());
        speeds = found;
        withoutRoutes = plan == null
                ? null
                : Suppliers.memoize(
                        () -> found.speedsAloneOn(plan.routes().routing().tables()))::get;
    }

    /** How the jobs would fare with this plan installed. */
    public static JobReport under(Plan plan, List<Job> jobs) {
        return new JobReport(jobs, plan.routing().tables(), plan);
    }

    /** In the order of their creation. Their leases may have been renewed since. */
    public List<Job> jobs() {
        return jobs;
    }

    public JobSpeeds speeds() {
        return speeds;
    }

    /** The graph whose channels {@link #speeds} names. */
    public SwitchGraph graph() {
        return destinations.graph();
    }

    public List<Guid> absentPorts(int job) {
        return jobs.get(job).traffic().ports().stream()
                .filter(port -> destinations.indexOf(port) == Destinations.NONE)
                .toList();
    }

    /** The job's speed if it alone followed the engine's routes; absent where those are not known. */
    public OptionalDouble speedWithoutRoutes(int job) {
        return withoutRoutes == null
                ? OptionalDouble.empty()
                : OptionalDouble.of(withoutRoutes.get()[job]);
    }

    /** Weighted by ports, like {@link JobSpeeds#mean}. */
    public OptionalDouble meanWithoutRoutes() {
        if (withoutRoutes == null) {
            return OptionalDouble.empty();
        }
        double[] alone = withoutRoutes.get();
        long ports =
                IntStream.range(0, alone.length).mapToLong(speeds::presentPorts).sum();
        double sum = IntStream.range(0, alone.length)
                .mapToDouble(job -> speeds.presentPorts(job) * alone[job])
                .sum();
        return OptionalDouble.of(ports == 0 ? 1 : sum / ports);
    }
}
