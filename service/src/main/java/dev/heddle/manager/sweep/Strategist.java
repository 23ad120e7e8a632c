package dev.heddle.manager.sweep;

import com.google.common.base.Suppliers;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.state.PolicyStanding;
import dev.heddle.manager.state.TakeoverState;
import dev.heddle.manager.sweep.program.Intent;
import dev.heddle.manager.sweep.schedule.Batching;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.takeover.InheritedGroups;
import dev.heddle.manager.sweep.takeover.OwnedSettings;
import dev.heddle.manager.sweep.takeover.Predecessor;
import dev.heddle.manager.sweep.takeover.TakeoverPolicy;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.PhaseTimer;
import dev.heddle.plan.Plan;
import dev.heddle.plan.Planner;
import dev.heddle.plan.Planner.Basis;
import dev.heddle.plan.keys.KeyFence;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.policy.drain.UnusedLinks;
import dev.heddle.policy.partition.PartitionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what the pure planners need from a master's state, and turns their results into what is to be written. */
final class Strategist {
    /** Linux retries a join with pauses of up to 16 seconds. */
    private static final Duration TIME_TO_REJOIN = Duration.ofSeconds(30);

    private static final int KEPT_EXAMPLES = 16;

    /** @param claims those by which it was planned */
    record Design(Plan plan, Intent intent, List<KeptSetting> kept, int newLids, OwnedSettings claims) {}

    private final SweepContext context;
    private final SweepSettings settings;
    private final TakeoverPolicy takeoverPolicy;
    private final EndPortPlanner endPorts;
    private final TreeRequests requests = new TreeRequests();
    private final long inheritanceEnd;
    private List<TreeRequest> inherited;
    private @Nullable Plan plan;
    private final TakeoverState takeover;
    private final PolicyStanding standing;
    private final Predecessor predecessor;
    private boolean plannedWithStore;
    private boolean plannedWithKeys;
    private boolean keepsQos;
    private TakeoverState.@Nullable Legacy legacy;

    /** Absent once the drains have been known in this term. */
    private @Nullable Supplier<UnusedLinks> unusedLinks;

    Strategist(SweepContext context, Mirror mirror) {
        this.context = context;
        settings = context.settings();
        takeover = context.stored().takeover();
        standing = context.stored().standing();
        Fabric found = mirror.freeze();
        predecessor = Predecessor.of(found);
        unusedLinks = Suppliers.memoize(() -> new UnusedLinks(found))::get;
        endPorts = new EndPortPlanner(context);
        takeoverPolicy = new TakeoverPolicy(mirror, settings.subnetPrefix());
        inherited = InheritedGroups.in(mirror);
        inheritanceEnd = context.ticker().nanos() + TIME_TO_REJOIN.toNanos();
        context.membership()
                .avoidMlids(inherited.stream().map(TreeRequest::mlid).toList());
    }

    Design design(SweepRun run, Sweep sweep, Topology topology, Set<Link> held, boolean afresh) {
        plannedWithStore = takeover.isLoaded();
        if (plannedWithStore && legacy == null) {
            legacy = takeover.legacy();
            predecessor.port(takeover::ownerOf).ifPresent(context.stored()::noteLastMaster);
        }
        OwnedSettings found = takeover.claims();
        takeover.claim(found, takeoverPolicy.beforeSweep(found));
        // An operator may confirm a takeover at any moment, and one plan must not follow two sets of claims.
        OwnedSettings claims = takeover.claims();
        Fabric fabric = run.mirror().freeze();
        context.stored().lastKeys().examine(fabric);
        PartitionPolicy partitions = standing.keyPolicy().orElse(null);
        plannedWithKeys = partitions != null;
        EndPortPlanner.Result ends = endPorts.plan(run, fabric, topology, partitions);
        LidMap lids = ends.lids();
        Set<Link> avoided = new HashSet<>(held);
        avoided.addAll(drained(topology.without(held, Set.of())));
        Topology usable = topology.without(avoided, Set.of());

        PhaseTimer timer = new PhaseTimer(context.ticker()::nanos);
        Basis basis = basis(fabric, afresh);
        keepsQos = takeoverPolicy.keepsQos(claims);
        Plan next = context.planning().run(() -> planner(timer).plan(usable, lids, groups(), basis));
        takeoverPolicy.examineQos(run.session(), run.mirror(), qosFor(next), claims);
        keepsQos = takeoverPolicy.keepsQos(claims);
        if (keepsQos && !next.routing().vls().isSingle()) {
            next = context.planning().run(() -> planner(timer).plan(usable, lids, groups(), basis));
        }
        sweep.book(SweepPhase.VERIFY, timer.elapsed(PhaseTimer.Phase.VERIFYING));
        plan = next;
        takeover.note(next.routing());

        PKeyPlan pKeys = ends.pKeys();
        Intent intent = new Intent(
                lids,
                next::lft,
                next::mft,
                pKeys.tables(),
                pKeys.enforcing(),
                new KeyFence(topology, fabric.local(), partitions, standing::keyPolicy),
                keepsQos ? QosPlan.NONE : qosFor(next),
                takeoverPolicy.prefix(claims),
                settings.managementKey());
        return new Design(next, intent, kept(pKeys, claims), ends.newLids(), claims);
    }

    private Set<Link> drained(Topology topology) {
        if (standing.knowsDrains()) {
            unusedLinks = null;
        }
        List<Link> suspected =
                unusedLinks == null ? List.of() : unusedLinks.get().in(topology);
        return context.stored().drains().avoidedLinks(topology, suspected);
    }

    /** Whether the plan is for a fragment of a running fabric, whose routes the next plan would replace and not adopt. */
    boolean plannedForAFragmentOf(Fabric fabric) {
        long running = fabric.nodes().values().stream()
                .filter(FabricNode::carriesTraffic)
                .count();
        return plan != null && plan.routes().memory().isOutgrownBy(running);
    }

    /** What was claimed, noted and assigned for a fragment must not bind the rest, which the next term takes over. */
    void yieldFragment(Topology whole) {
        if (legacy != null) {
            takeover.restore(legacy);
        }
        Set<Guid> fragment = Objects.requireNonNull(plan).routing().tables().graph().topology().nodes().stream()
                .map(Node::guid)
                .collect(Collectors.toSet());
        takeover.remember(LidAssigner.assign(
                whole.without(Set.of(), fragment), settings.routing().lmc(), takeover.lids()));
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
        takeover.claim(
                design.claims(),
                takeoverPolicy.afterSweep(design.claims(), design.intent().qos().writesTables()));
    }

    /** Any thread may call it. */
    OwnedSettings claimsGivingUpAll() {
        return takeoverPolicy.givingUpAll();
    }

    /** A plan is outdated when inherited groups expire, when a doubt has ended, or when hosts' groups were displaced. */
    long nanosUntilOutdated() {
        boolean storeHasNews = (!plannedWithStore && takeover.isLoaded())
                || (!plannedWithKeys && standing.keyPolicy().isPresent())
                || (unusedLinks != null && standing.knowsDrains())
                || context.membership().hosts().anyDisplaced();
        return storeHasNews ? 0 : nanosUntilInheritanceEnds();
    }

    private long nanosUntilInheritanceEnds() {
        return inherited.isEmpty()
                ? Batching.NEVER
                : inheritanceEnd - context.ticker().nanos();
    }

    private Planner planner(PhaseTimer timer) {
        return new Planner(settings.routingInForce(keepsQos), settings.rootMeasure(), timer);
    }

    private QosPlan qosFor(Plan routed) {
        return new QosPlan(
                settings.qos(),
                routed.routing().vls(),
                routed.routing().tables().graph());
    }

    /** Tables are worth keeping only where traffic runs on them. */
    private Basis basis(Fabric fabric, boolean afresh) {
        if (plan != null) {
            return afresh ? new Basis.Rebalanced(plan) : new Basis.Previous(plan);
        }
        boolean inUse = fabric.nodes().values().stream().anyMatch(FabricNode::carriesTraffic);
        return inUse && !afresh ? new Basis.Installed(fabric::lft, takeover.routeNotes()) : new Basis.Scratch();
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

    private List<KeptSetting> kept(PKeyPlan pKeys, OwnedSettings claims) {
        List<KeptSetting> kept = new ArrayList<>(takeoverPolicy.kept(claims));
        Set<PKey> disputed = pKeys.disputed();
        if (!disputed.isEmpty()) {
            String holders = pKeys.kept().isEmpty()
                    ? "ports that are absent or new get"
                    : pKeys.kept().size() + " ports hold";
            kept.add(new KeptSetting(
                    KeptSetting.Kind.PKEYS,
                    holders + " other keys than the policy gives them, in partitions " + disputed,
                    pKeys.kept().stream()
                            .limit(KEPT_EXAMPLES)
                            .map(PKeyPlan.Difference::port)
                            .toList()));
        }
        return kept;
    }
}
