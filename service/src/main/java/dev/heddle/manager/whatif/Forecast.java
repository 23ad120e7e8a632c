package dev.heddle.manager.whatif;

import dev.heddle.analysis.Balance;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.analysis.Isolation;
import dev.heddle.ib.Guid;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPlanner;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.policy.drain.Drains;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.qos.QosRules;
import dev.heddle.verify.Verdict;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a scenario would do, worked out by the planner that sweeps use.
 *
 * @param subnetPlan for the component of the fabric that remains
 * @param verdict on that plan, and unknown while a switch may not follow it
 * @param load of that plan
 */
public record Forecast(
        Isolation cutOff, SubnetPlan subnetPlan, Verdict verdict, Snapshot.Load load, Rewrites rewrites) {
    public Balance balance() {
        return load.balance();
    }

    public Plan plan() {
        return subnetPlan.forwarding();
    }

    /** How the acknowledged unicast tables of the remaining switches differ from the plan's. */
    public record Rewrites(long entries, long adapterEntries, int switches) {}

    /** @param snapshot of a fabric that has been discovered */
    public static Forecast of(
            Scenario scenario,
            Snapshot snapshot,
            SweepSettings settings,
            Drains drains,
            QosRules qosRules,
            List<Job> jobs) {
        Topology whole = snapshot.topology();
        Topology damaged = whole.without(scenario.lostLinks(), scenario.lostSwitches());
        Isolation cutOff = Isolation.of(
                whole, damaged, Objects.requireNonNull(snapshot.fabric().local()));
        Set<Guid> lost = new HashSet<>(cutOff.switches());
        damaged.without(Set.of(), lost).nodes().stream()
                .filter(node -> !node.isSwitch() && node.ports().stream().allMatch(port -> port.peer() == null))
                .forEach(node -> lost.add(node.guid()));
        Topology remaining = damaged.without(Set.of(), lost);

        SubnetPlan last = snapshot.subnetPlan().orElse(null);
        SubnetPolicy now =
                last == null ? SubnetPolicy.of(settings.routing(), settings.rootMeasure(), List.of()) : last.policy();
        Set<Guid> leaving = cutOff.hosts().stream().map(EndPort::guid).collect(Collectors.toSet());
        SubnetPolicy policy = now.withDrains(drains.all())
                .withQosRules(qosRules)
                .withGroups(now.groups().stream()
                        .map(group -> group.without(leaving))
                        .toList());
        if (now.jobs().running() != null) {
            policy = policy.withJobs(new SubnetPolicy.Jobs(jobs, false));
        }
        RoutingPolicy other = scenario.policy();
        // Other routes may need VLs, so they are planned as if no other manager's QoS tables were kept.
        policy = other == null
                ? policy.asRepair()
                : policy.asReroute(other, other.equals(now.routes().policy()) ? now.qos() : settings.qos());
        // Even fresh routes keep what they can of the last plan's SLs and multicast trees.
        SubnetPlan previous = last == null ? null : last.withServed(null);
        SubnetPlan whatIf = SubnetPlanner.unobserved().plan(snapshot.fabric(), remaining, policy, previous);
        Plan plan = whatIf.forwarding();
        ChannelLoads loads = ChannelLoads.of(plan.routing().tables());
        return new Forecast(
                cutOff,
                whatIf,
                plan.verdict().withAdaptiveSwitches(snapshot.assessment().adaptiveSwitches()),
                new Snapshot.Load(loads, Balance.of(plan.routing().tables(), plan.hops(), loads)),
                rewrites(snapshot, remaining, plan));
    }

    static Rewrites rewrites(Snapshot snapshot, Topology remaining, Plan plan) {
        LidMap lids = snapshot.lids();
        BitSet ofAdapters = new BitSet();
        snapshot.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(port -> lids.ranges().get(port.guid()))
                .filter(Objects::nonNull)
                .forEach(range -> ofAdapters.set(range.base().value(), range.end()));
        long entries = 0;
        long adapterEntries = 0;
        int switches = 0;
        for (Node sw : remaining.switches()) {
            LinearTable now = snapshot.fabric().lft(sw.guid());
            LinearTable then = plan.lft(sw.guid());
            int first = now.nextDifference(then, 1);
            switches += first > 0 ? 1 : 0;
            for (int lid = first; lid > 0; lid = now.nextDifference(then, lid + 1)) {
                entries++;
                adapterEntries += ofAdapters.get(lid) ? 1 : 0;
            }
        }
        return new Rewrites(entries, adapterEntries, switches);
    }
}
