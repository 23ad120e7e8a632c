package dev.heddle.manager.snapshot;

import dev.heddle.analysis.JobSpeeds;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.Plan;
import dev.heddle.policy.job.Job;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How some jobs fare on one set of tables. Jobs are known by their place in {@link #jobs}. Any thread may use it. */
public final class JobReport {
    private final List<Job> jobs;
    private final Destinations destinations;
    private final JobSpeeds speeds;
    private final @Nullable IntToDoubleFunction onEngineRoutes;

    /** Filled job by job, since the answer to a create waits for only one. */
    private final Map<Integer, Double> withoutRoutes = new HashMap<>();

    /** @param plan which has the engine's own routes, and is absent on a manager that only reads */
    JobReport(List<Job> jobs, UnicastTables tables, @Nullable Plan plan) {
        this.jobs = jobs;
        destinations = tables.destinations();
        speeds = JobSpeeds.of(tables, jobs.stream().map(Job::traffic).toList());
        onEngineRoutes =
                plan == null ? null : speeds.aloneOn(plan.routes().routing().tables());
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
    public synchronized OptionalDouble speedWithoutRoutes(int job) {
        return onEngineRoutes == null
                ? OptionalDouble.empty()
                : OptionalDouble.of(withoutRoutes.computeIfAbsent(job, onEngineRoutes::applyAsDouble));
    }

    /** Weighted by ports, like {@link JobSpeeds#mean}. */
    public OptionalDouble meanWithoutRoutes() {
        if (onEngineRoutes == null) {
            return OptionalDouble.empty();
        }
        long ports =
                IntStream.range(0, jobs.size()).mapToLong(speeds::presentPorts).sum();
        double sum = IntStream.range(0, jobs.size())
                .mapToDouble(job ->
                        speeds.presentPorts(job) * speedWithoutRoutes(job).orElseThrow())
                .sum();
        return OptionalDouble.of(ports == 0 ? 1 : sum / ports);
    }
}
