package dev.heddle.plan;

import dev.heddle.analysis.Balance;
import dev.heddle.analysis.JobSpeeds;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Topology;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.plan.routing.repair.RouteChanges;
import dev.heddle.policy.job.Job;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalDouble;

/**
 * The final tables of a plan, beside those that routing the whole fabric and all jobs afresh would give.
 *
 * @param changedEntries how many entries differ between the two
 */
public record RerouteGain(Quality now, Quality after, long changedEntries) {
    /** Below these factors, the packets that a move reorders cost more than the move gains. */
    private static final double WORTHWHILE_LOAD = 1.1;

    private static final double WORTHWHILE_SPEED = 1.05;

    /** @param jobSpeed the mean; absent without jobs */
    public record Quality(Balance balance, OptionalDouble jobSpeed) {
        static Quality of(Plan plan, List<Traffic> jobs) {
            UnicastTables tables = plan.routing().tables();
            return new Quality(
                    Balance.of(tables, plan.hops()),
                    jobs.isEmpty()
                            ? OptionalDouble.empty()
                            : OptionalDouble.of(JobSpeeds.of(tables, jobs).mean()));
        }

        /** What users feel: the speed of their jobs where those are known, or else that of random flows. */
        private double speed() {
            return jobSpeed.orElse(balance.rateBisection());
        }
    }

    /**
     * @param topology that for which the plan was made
     * @throws UnroutableException if no fresh plan passes the verifier
     */
    public static RerouteGain of(SubnetPlanner planner, Fabric fabric, Topology topology, SubnetPlan plan) {
        SubnetPolicy policy = plan.policy();
        List<Traffic> jobs = Objects.requireNonNullElse(policy.jobs().running(), List.<Job>of()).stream()
                .map(Job::traffic)
                .toList();
        Plan inForce = plan.forwarding();
        Quality now = Quality.of(inForce, jobs);
        Plan fresh = planner.plan(
                        fabric, topology, policy.asReroute(policy.routes().policy(), policy.qos()), plan)
                .forwarding();
        long changed = RouteChanges.between(
                        inForce.routing().tables(), fresh.routing().tables())
                .total();
        return new RerouteGain(now, changed == 0 ? now : Quality.of(fresh, jobs), changed);
    }

    /** A lower worst load does not pay if it slows users down. */
    public boolean pays() {
        return after.speed() > WORTHWHILE_SPEED * now.speed()
                || (loadFactor() >= WORTHWHILE_LOAD && after.speed() >= 0.99 * now.speed());
    }

    /** The worst load by rate now, over that after. */
    public double loadFactor() {
        return (double) Math.max(1, now.balance.worstRateLoad()) / Math.max(1, after.balance.worstRateLoad());
    }

    public String summary() {
        String jobs = now.jobSpeed.isEmpty()
                ? ""
                : String.format(Locale.ROOT, ", the mean job speed from %.2f to %.2f", now.speed(), after.speed());
        return String.format(
                Locale.ROOT,
                "take the worst load from %d to %d%s and the bisection from %.3f to %.3f, by changing %d entries",
                now.balance.worstRateLoad(),
                after.balance.worstRateLoad(),
                jobs,
                now.balance.rateBisection(),
                after.balance.rateBisection(),
                changedEntries);
    }
}
