package dev.heddle.manager.snapshot;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.Plan;
import dev.heddle.policy.job.Job;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** How far the acknowledged tables hold a job's routes. The names are part of the API. */
public enum JobState {
    PENDING,
    ROUTED,
    /** The routes for jobs failed the proof, and the engine's are installed. */
    REFUSED,
    /** This manager has no plan to hold the tables against. */
    UNKNOWN;

    public static JobState of(Job job, Snapshot snapshot) {
        Plan plan = snapshot.plan().orElse(null);
        if (plan == null) {
            return UNKNOWN;
        }
        return isPlanned(job, snapshot).orElse(false) && followsPlan(job, snapshot, plan) ? under(plan) : PENDING;
    }

    /** The state of a plan's jobs once it is installed. */
    public static JobState under(Plan plan) {
        return plan.jobs().refusal() == null ? ROUTED : REFUSED;
    }

    /** Whether the entries for the ports of a job that has ended are those of a plan without it. */
    public static boolean isWithdrawn(Job job, Snapshot snapshot) {
        return !isPlanned(job, snapshot).orElse(true)
                && followsPlan(job, snapshot, snapshot.plan().orElseThrow());
    }

    public boolean isInstalled() {
        return this == ROUTED || this == REFUSED;
    }

    /** Absent without a plan, or if that was made while the jobs were not known. */
    private static Optional<Boolean> isPlanned(Job job, Snapshot snapshot) {
        Optional<List<Job>> planned =
                snapshot.subnetPlan().map(plan -> plan.policy().jobs().running());
        return planned.map(jobs -> job.placeAmong(jobs) >= 0);
    }

    /** A sweep that is incomplete for the sake of one bad port elsewhere has installed the job's routes all the same. */
    private static boolean followsPlan(Job job, Snapshot snapshot, Plan plan) {
        if (snapshot.isAsPlanned()) {
            return true;
        }
        UnicastTables tables = plan.routing().tables();
        Destinations destinations = tables.destinations();
        int[] columns = job.traffic().ports().stream()
                .filter(port -> plan.lids().lidOf(port).isUnicast())
                .mapToInt(destinations::indexOf)
                .filter(column -> column != Destinations.NONE)
                .toArray();
        int[] lids = Arrays.stream(columns)
                .map(column ->
                        plan.lids().lidOf(destinations.endPort(column).guid()).value())
                .toArray();
        return IntStream.range(0, tables.graph().switchCount()).allMatch(sw -> {
            LinearTable held = snapshot.fabric().lft(tables.graph().node(sw).guid());
            return IntStream.range(0, lids.length).allMatch(i -> held.port(lids[i]) == tables.port(sw, columns[i]));
        });
    }
}
