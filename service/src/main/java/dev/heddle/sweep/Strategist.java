package dev.heddle.sweep;

import dev.heddle.fabric.Fabric;
import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.Mirror;
import dev.heddle.ib.Guid;
import dev.heddle.lid.LidAssigner;
import dev.heddle.lid.LidMap;
import dev.heddle.multicast.TreeRequest;
import dev.heddle.partition.LastKeys;
import dev.heddle.partition.PKeyPlan;
import dev.heddle.plan.PhaseTimer;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Planner;
import dev.heddle.plan.Planner.Basis;
import dev.heddle.qos.QosPlan;
import dev.heddle.snapshot.KeptSetting;
import dev.heddle.sweep.program.Intent;
import dev.heddle.sweep.schedule.Batching;
import dev.heddle.sweep.schedule.Sweep;
import dev.heddle.sweep.schedule.SweepPhase;
import dev.heddle.sweep.takeover.InheritedGroups;
import dev.heddle.sweep.takeover.Succession;
import dev.heddle.topology.Link;
import dev.heddle.topology.Node;
import dev.heddle.topology.Topology;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what the pure planners need from a master's state, and turns their results into what is to be written. */
final class Strategist {
    /** Linux retries a join with pauses of up to 16 seconds. */
    private static final Duration TIME_TO_REJOIN = Duration.ofSeconds(30);

    private static final int KEPT_EXAMPLES = 16;

    record Design(Plan plan, Intent intent, List<KeptSetting> kept, int newLids) {}

    private final SweepContext context;
    private final SweepSettings settings;
    private final Succession succession;
    private final EndPortPlanner endPorts;
    private final TreeRequests requests = new TreeRequests();
    private final long inheritanceEnd;
    private List<TreeRequest> inherited;
    private @Nullable Plan plan;
    private boolean plannedWithStore;
    private Recollection.@Nullable Legacy legacy;

    Strategist(SweepContext context, Mirror mirror, LastKeys lastKeys) {
        this.context = context;
        settings = context.settings();
        endPorts = new EndPortPlanner(context, lastKeys);
        succession = new Succession(mirror, settings.subnetPrefix());
        inherited = InheritedGroups.in(mirror);
        inheritanceEnd = context.ticker().nanos() + TIME_TO_REJOIN.toNanos();
        context.membership()
                .avoidMlids(inherited.stream().map(TreeRequest::mlid).toList());
    }

    Design design(Run run, Sweep sweep, Topology topology, Set<Link> held, boolean afresh) {
        plannedWithStore = context.stored().isFresh();
        if (plannedWithStore && legacy == null) {
            legacy = context.stored().legacy();
        }
        context.stored()
                .claimInBackground(succession.beforeSweep(context.stored().claims()));
        Fabric fabric = run.mirror().freeze();
        EndPortPlanner.Result ends = endPorts.plan(run, fabric, topology, plannedWithStore);
        LidMap lids = ends.lids();

        Set<Link> avoided = new HashSet<>(held);
        avoided.addAll(context.drained().apply(topology.without(held, Set.of())));
        Topology usable = topology.without(avoided, Set.of());

        PhaseTimer timer = new PhaseTimer(context.ticker()::nanos);
        Basis basis = basis(fabric, afresh);
        Plan next = context.planning().run(() -> planner(timer).plan(usable, lids, groups(), basis));
        succession.examineQos(
                run.session(), run.mirror(), qosFor(next), context.stored().claims());
        if (keepsQos() && !next.routing().lanes().isSingle()) {
            next = context.planning().run(() -> planner(timer).plan(usable, lids, groups(), basis));
        }
        sweep.book(SweepPhase.VERIFY, timer.elapsed(PhaseTimer.Phase.VERIFYING));
        plan = next;
        context.stored().noteInBackground(next.routing());

        PKeyPlan pKeys = ends.pKeys();
        Intent intent = new Intent(
                lids,
                next::lft,
                next::mft,
                pKeys.tables(),
                pKeys.enforcing(),
                keepsQos() ? QosPlan.NONE : qosFor(next),
                succession.prefix(context.stored().claims()),
                settings.managementKey());
        return new Design(next, intent, kept(pKeys), ends.newLids());
    }

    /** Whether the plan is for a corner of a running fabric, whose routes the next plan would replace and not adopt. */
    boolean plannedForACornerOf(Fabric fabric) {
        long running = fabric.nodes().values().stream()
                .filter(FabricNode::carriesTraffic)
                .count();
        return plan != null && plan.routes().memory().isOutgrownBy(running);
    }

    /** What was claimed, noted and assigned for a corner must not bind the rest, which the next term takes over. */
    void yieldCorner(Topology whole) {
        Recollection stored = context.stored();
        if (legacy != null) {
            stored.restoreInBackground(legacy);
        }
        Set<Guid> corner = Objects.requireNonNull(plan).routing().tables().graph().topology().nodes().stream()
                .map(Node::guid)
                .collect(Collectors.toSet());
        stored.remember(LidAssigner.assign(
                whole.without(Set.of(), corner), settings.routing().lmc(), stored.lids()));
    }

    /** The last plan with the trees that the groups now need. */
    Plan regroup() {
        Plan next = planner(new PhaseTimer(context.ticker()::nanos)).withGroups(Objects.requireNonNull(plan), groups());
        plan = next;
        return next;
    }

    void noteInstalled(Design design, Fabric fabric) {
        if (plannedWithStore && design.kept().isEmpty()) {
            endPorts.noteServed(fabric);
        }
        Recollection stored = context.stored();
        stored.claimInBackground(
                succession.afterSweep(stored.claims(), design.intent().qos().writesTables()));
    }

    /** Lets the policy overwrite the subnet prefix and QoS tables that were found. Any thread may call it. */
    void giveUpKeptSettings() {
        context.stored().claimNow(succession.givingUpAll());
    }

    /** A plan is outdated when inherited groups expire, or when the store is back or has displaced hosts' groups. */
    long nanosUntilOutdated() {
        boolean storeHasNews = (!plannedWithStore && context.stored().isFresh())
                || context.membership().hosts().anyDisplaced();
        return storeHasNews ? 0 : nanosUntilInheritanceEnds();
    }

    private long nanosUntilInheritanceEnds() {
        return inherited.isEmpty()
                ? Batching.NEVER
                : inheritanceEnd - context.ticker().nanos();
    }

    private Planner planner(PhaseTimer timer) {
        return new Planner(settings.routingInForce(keepsQos()), settings.rootMeasure(), timer);
    }

    private boolean keepsQos() {
        return succession.keepsQos(context.stored().claims());
    }

    private QosPlan qosFor(Plan routed) {
        return new QosPlan(
                settings.qos(),
                routed.routing().lanes(),
                routed.routing().tables().graph());
    }

    /** Tables are worth keeping only where traffic runs on them. */
    private Basis basis(Fabric fabric, boolean afresh) {
        if (plan != null) {
            return afresh ? new Basis.Rebalanced(plan) : new Basis.Previous(plan);
        }
        boolean inUse = fabric.nodes().values().stream().anyMatch(FabricNode::carriesTraffic);
        return inUse && !afresh
                ? new Basis.Installed(fabric::lft, context.stored().routeNotes())
                : new Basis.Scratch();
    }

    private List<TreeRequest> groups() {
        if (nanosUntilInheritanceEnds() <= 0) {
            inherited = List.of();
            context.membership().avoidMlids(List.of());
        }
        List<TreeRequest> groups = requests.of(context.membership().groups());
        groups.addAll(inherited);
        groups.addAll(InheritedGroups.kept(context.membership()));
        return groups;
    }

    private List<KeptSetting> kept(PKeyPlan pKeys) {
        List<KeptSetting> kept =
                new ArrayList<>(succession.kept(context.stored().claims()));
        if (!pKeys.kept().isEmpty()) {
            kept.add(new KeptSetting(
                    KeptSetting.Kind.PKEYS,
                    pKeys.kept().size() + " ports hold other keys than the policy gives them, in partitions "
                            + pKeys.disputed(),
                    pKeys.kept().stream()
                            .limit(KEPT_EXAMPLES)
                            .map(PKeyPlan.Difference::port)
                            .toList()));
        }
        return kept;
    }
}
