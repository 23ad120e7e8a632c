package dev.heddle.plan.job;

import dev.heddle.analysis.JobDemand;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.usage.Usage;
import dev.heddle.policy.job.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An engine's routes with those of jobs on top, not yet verified. It is immutable. */
public final class JobRoutes {
    /** A job that has its routes. */
    record Routed(Job job, JobDemand demand, JobChannels channels) {}

    /**
     * What was worked out for these very routes, kept so that the next job costs only its own flows.
     *
     * @param engineUsage for this engine routing or an earlier one, which is then quick to bring up to date
     * @param turns those of the engine and of every job since its routes last changed
     */
    record Kept(
            JobLoads loads, CarryOver.Homes homes, @Nullable Usage engineUsage, JobTurns.@Nullable Taken turns) {}

    private final Routing engine;
    private final Routing routing;
    private final List<Routed> jobs;
    private final boolean knowsJobs;
    private final @Nullable Kept kept;

    JobRoutes(Routing engine, UnicastTables tables, List<Routed> jobs, boolean knowsJobs, @Nullable Kept kept) {
        this.engine = engine;
        this.routing = new Routing(tables, engine.vls(), engine.floodTree(), engine.rationale());
        this.jobs = List.copyOf(jobs);
        this.knowsJobs = knowsJobs;
        this.kept = kept;
    }

    /** The engine's routes alone. */
    public static JobRoutes none(Routing engine) {
        return new JobRoutes(engine, engine.tables(), List.of(), true, null);
    }

    /** It equals the engine's own while no entry differs from those. */
    public Routing routing() {
        return routing;
    }

    public Routing engine() {
        return engine;
    }

    List<Routed> routed() {
        return jobs;
    }

    /** False if the jobs were not known, so that the engine's routes may hold theirs. */
    public boolean knowsJobs() {
        return knowsJobs;
    }

    /** Weighted by ports. */
    double meanSpeed() {
        double speeds = 0;
        long ports = 0;
        for (Routed job : jobs) {
            speeds += job.demand.ports() * (kept == null ? 1 : job.channels.speed(kept.loads));
            ports += job.demand.ports();
        }
        return speeds / Math.max(1, ports);
    }

    @Nullable
    Kept kept() {
        return kept;
    }
}
