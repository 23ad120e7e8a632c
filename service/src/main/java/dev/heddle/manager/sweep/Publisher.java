package dev.heddle.manager.sweep;

import com.google.common.collect.Lists;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.Layout;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.TopologyBuilder;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Plan;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.multicast.GroupTree;
import dev.heddle.policy.job.Job;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds the current snapshot, and makes a new one only when something in it has changed. */
final class Publisher {
    private final InstantSource clock;
    private final List<Consumer<Snapshot>> listeners = new CopyOnWriteArrayList<>();
    private final TopologyBuilder describer = new TopologyBuilder();
    private Map<Guid, String> nodeNames;
    private volatile Snapshot snapshot = Snapshot.EMPTY;
    private volatile Map<PortId, List<PKey>> newKeys = Map.of();

    Publisher(InstantSource clock, Map<Guid, String> nodeNames) {
        this.clock = clock;
        this.nodeNames = nodeNames;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    /** By end port, the P_Keys that are being written and that the snapshot does not show yet. */
    Map<PortId, List<PKey>> newKeys() {
        return newKeys;
    }

    /** Makes known which P_Key tables are about to be written, in place of those that were. */
    void expectKeys(Map<PortId, List<PKey>> tables) {
        Fabric shown = snapshot.fabric();
        Map<PortId, List<PKey>> added = new HashMap<>();
        tables.forEach((id, table) -> shown.node(id.node())
                .flatMap(node -> node.port(id.number()).filter(node::isEndPort))
                .map(port -> Objects.requireNonNullElse(port.pKeys(), List.<PKey>of()))
                .filter(held -> !held.equals(table))
                .map(held -> table.stream()
                        .filter(key -> key.isValid() && !held.contains(key))
                        .toList())
                .filter(keys -> !keys.isEmpty())
                .ifPresent(keys -> added.put(id, keys)));
        newKeys = Collections.unmodifiableMap(added);
    }

    void listen(Consumer<Snapshot> listener) {
        listeners.add(listener);
    }

    /** Shows the same fabric under other names, which needs no sweep. */
    void rename(Map<Guid, String> names) {
        nodeNames = names;
        Snapshot last = snapshot;
        if (!last.fabric().nodes().isEmpty()) {
            Layout layout = Layout.of(topologyOf(last.fabric()));
            SubnetPlan plan = last.subnetPlan().orElse(null);
            announce(
                    new Snapshot(last.revision() + 1, clock.instant(), last.fabric(), layout, plan, last.assessment()));
        }
    }

    Topology topologyOf(Fabric fabric) {
        return describer.topologyOf(fabric).renamed(nodeNames);
    }

    Layout layoutOf(Fabric fabric) {
        return layoutOf(fabric, null);
    }

    /** A plan for this very topology has its graph and hops already. */
    Layout layoutOf(Fabric fabric, @Nullable Plan plan) {
        if (fabric.equals(snapshot.fabric())) {
            return snapshot.layout();
        }
        Topology topology = topologyOf(fabric);
        if (topology.equals(snapshot.topology())) {
            return snapshot.layout();
        }
        if (plan != null && topology.equals(plan.routing().tables().graph().topology())) {
            LidMap lids =
                    fabric.differsOnlyBetweenSwitchesFrom(snapshot.fabric()) ? snapshot.lids() : LidMap.found(topology);
            return new Layout(topology, lids, plan.routing().tables().graph(), plan.hops());
        }
        return Layout.of(topology);
    }

    void publish(Fabric fabric, Layout layout, @Nullable SubnetPlan plan, Assessment assessment) {
        Optional<Plan> forwarding = Optional.ofNullable(plan).map(SubnetPlan::forwarding);
        Snapshot last = snapshot;
        boolean unchanged = fabric.equals(last.fabric())
                && assessment.equals(last.assessment())
                && forwarding.map(Plan::routes).equals(last.plan().map(Plan::routes))
                && forwarding.map(Plan::routing).equals(last.plan().map(Plan::routing))
                && forwarding.map(Publisher::trees).equals(last.plan().map(Publisher::trees))
                && Optional.ofNullable(plan)
                        .map(Publisher::jobs)
                        .equals(last.subnetPlan().map(Publisher::jobs))
                && Optional.ofNullable(plan)
                        .map(Publisher::suspects)
                        .equals(last.subnetPlan().map(Publisher::suspects))
                && Optional.ofNullable(plan)
                        .map(SubnetPlan::qosRules)
                        .equals(last.subnetPlan().map(SubnetPlan::qosRules));
        if (!unchanged) {
            announce(new Snapshot(last.revision() + 1, clock.instant(), fabric, layout, plan, assessment));
        }
    }

    void publishMulticast(Fabric fabric, SubnetPlan plan) {
        announce(new Snapshot(snapshot, clock.instant(), fabric, plan));
    }

    private static List<GroupTree> trees(Plan plan) {
        return plan.multicast().trees();
    }

    /** A job may need no entry changed, and only a snapshot tells that it is routed. Leases do not matter. */
    private static @Nullable List<Long> jobs(SubnetPlan plan) {
        List<Job> jobs = plan.policy().jobs().running();
        return jobs == null ? null : Lists.transform(jobs, Job::createRevision);
    }

    /** A link that stays in use for now may be held after a loss, so forecasts must know of it. */
    private static List<Object> suspects(SubnetPlan plan) {
        return List.of(plan.policy().links().unreliable(), plan.policy().links().bad());
    }

    private void announce(Snapshot next) {
        snapshot = next;
        listeners.forEach(listener -> listener.accept(next));
    }
}
