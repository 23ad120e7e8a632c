package dev.heddle.manager.whatif;

import dev.heddle.analysis.Balance;
import dev.heddle.analysis.Isolation;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.PhaseTimer;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Planner;
import dev.heddle.plan.Planner.Basis;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.routing.repair.RouteNotes;
import dev.heddle.policy.drain.Drains;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * What a scenario would do, worked out by the planner that sweeps use.
 *
 * @param plan for the component of the fabric that remains
 * @param balance of that plan
 */
public record Forecast(Isolation cutOff, Plan plan, Balance balance, Rewrites rewrites) {
    /** How the acknowledged unicast tables of the remaining switches differ from the plan's. */
    public record Rewrites(long entries, long adapterEntries, int switches) {}

    /** @param snapshot of a fabric that has been discovered */
    public static Forecast of(Scenario scenario, Snapshot snapshot, SweepSettings settings, Drains drains) {
        Topology whole = snapshot.topology();
        Topology damaged = whole.without(scenario.lostLinks(), scenario.lostSwitches());
        Isolation cutOff = Isolation.of(
                whole, damaged, Objects.requireNonNull(snapshot.fabric().local()));
        Topology remaining = damaged.without(Set.of(), new HashSet<>(cutOff.switches()));

        boolean keepsQos = snapshot.assessment().kept().stream().anyMatch(kept -> kept.kind() == KeptSetting.Kind.QOS);
        RoutingPolicy policy = Objects.requireNonNullElse(scenario.policy(), settings.routingInForce(keepsQos));
        Plan plan = new Planner(policy, settings.rootMeasure(), new PhaseTimer(() -> 0))
                .plan(
                        usable(remaining, snapshot.assessment().heldLinks(), drains),
                        LidAssigner.assign(remaining, policy.lmc(), Map.of()),
                        groups(snapshot),
                        basis(scenario, snapshot));
        return new Forecast(
                cutOff, plan, Balance.of(plan.routing().tables(), plan.hops()), rewrites(snapshot, remaining, plan));
    }

    /** A flapping link is used again once it is the only way. */
    private static Topology usable(Topology topology, Set<Link> held, Drains drains) {
        Topology steady = topology;
        for (Link link : held.stream().sorted().toList()) {
            Topology without = steady.without(Set.of(link), Set.of());
            if (Isolation.areJoined(without, link)) {
                steady = without;
            }
        }
        return steady.without(drains.avoidedLinks(steady), Set.of());
    }

    private static Basis basis(Scenario scenario, Snapshot snapshot) {
        if (scenario.policy() != null) {
            return new Basis.Scratch();
        }
        return snapshot.plan()
                .<Basis>map(Basis.Previous::new)
                .orElseGet(() -> new Basis.Installed(snapshot.fabric()::lft, RouteNotes.NONE));
    }

    private static List<TreeRequest> groups(Snapshot snapshot) {
        return snapshot.plan().stream()
                .flatMap(plan -> plan.multicast().requests().stream())
                .toList();
    }

    private static Rewrites rewrites(Snapshot snapshot, Topology remaining, Plan plan) {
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
