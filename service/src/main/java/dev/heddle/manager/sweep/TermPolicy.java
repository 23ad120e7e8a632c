package dev.heddle.manager.sweep;

import com.google.common.base.Suppliers;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.state.PolicyStanding;
import dev.heddle.manager.state.TakeoverState;
import dev.heddle.manager.sweep.schedule.Batching;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepOrder;
import dev.heddle.manager.sweep.takeover.InheritedGroups;
import dev.heddle.manager.sweep.takeover.KeptPortSettings;
import dev.heddle.manager.sweep.takeover.OwnedSettings;
import dev.heddle.manager.sweep.takeover.Predecessor;
import dev.heddle.manager.sweep.takeover.TakeoverPolicy;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.BadLinks;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.SubnetPolicy;
import dev.heddle.plan.keys.LastKeys;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.lid.LidAssigner;
import dev.heddle.plan.multicast.TreeRequest;
import dev.heddle.policy.drain.UnusedLinks;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.qos.QosRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Captures the policy for each sweep of one term as master, from the settings, the store and what is kept of another
 * manager. The sweep's thread owns it.
 */
final class TermPolicy {
    /** Linux retries a join with pauses of up to 16 seconds. */
    private static final Duration TIME_TO_REJOIN = Duration.ofSeconds(30);

    private static final int KEPT_EXAMPLES = 16;

    private final SweepContext context;
    private final TakeoverState takeover;
    private final PolicyStanding standing;
    private final TakeoverPolicy takeoverPolicy;
    private final KeptPortSettings keptPorts;
    private final Predecessor predecessor;
    private final TreeRequests requests = new TreeRequests();
    private final long inheritanceEnd;
    private List<TreeRequest> inherited;
    private TakeoverState.@Nullable Checkpoint termStart;
    private SweepSettings captured;
    private boolean capturedStore;
    private boolean capturedKeys;

    /** Until the jobs have been known once in this term, the last master may have begun or renewed any. */
    private boolean capturedJobs;

    /** As last captured: an operator may confirm a takeover at any moment, and one sweep must not follow two. */
    private OwnedSettings owned = OwnedSettings.NONE;

    /** Absent once the drains have been known in this term. */
    private @Nullable Supplier<UnusedLinks> unusedLinks;

    TermPolicy(SweepContext context, Mirror mirror) {
        this.context = context;
        takeover = context.stored().takeover();
        standing = context.stored().standing();
        Fabric found = mirror.freeze();
        predecessor = Predecessor.of(found);
        unusedLinks = Suppliers.memoize(() -> new UnusedLinks(found))::get;
        captured = context.settings();
        takeoverPolicy = new TakeoverPolicy(mirror, captured.subnetPrefix());
        keptPorts = new KeptPortSettings(mirror, captured.routing().lmc());
        inherited = InheritedGroups.in(mirror);
        inheritanceEnd = context.ticker().nanos() + TIME_TO_REJOIN.toNanos();
        context.membership()
                .avoidMlids(inherited.stream().map(TreeRequest::mlid).toList());
    }

    SubnetPolicy capture(Fabric fabric, Topology topology, Set<Link> unreliable, BadLinks bad, SweepOrder order) {
        boolean afresh = order.includes(SweepKind.REROUTE);
        capturedStore = takeover.isLoaded();
        if (capturedStore && termStart == null) {
            termStart = takeover.checkpoint();
            predecessor.port(takeover::ownerOf).ifPresent(context.stored()::noteLastMaster);
        }
        SweepSettings settings = context.settings();
        if (!settings.qos().equals(captured.qos()) || !settings.routing().equals(captured.routing())) {
            takeoverPolicy.examineQosAgain();
        }
        captured = settings;
        OwnedSettings found = takeover.ownedSettings();
        takeover.own(
                found,
                keptPorts.beforeSweep(
                        takeoverPolicy.beforeSweep(found, settings.qos()),
                        settings.ports().maxVls()));
        owned = takeover.ownedSettings();
        limitMlids(topology);
        boolean keepsQos = takeoverPolicy.keepsQos(owned);
        return new SubnetPolicy(
                new SubnetPolicy.Routes(
                        keptPorts.inForce(
                                settings.routingInForce(keepsQos),
                                owned,
                                settings.ports().maxVls()),
                        settings.rootMeasure(),
                        takeover.routeNotes(),
                        afresh,
                        qosRules(context)),
                endPorts(fabric),
                links(unreliable, bad),
                jobs(afresh || order.includes(SweepKind.OPTIMIZE)),
                groups(),
                keepsQos ? null : settings.qos());
    }

    /** An outdated QoS policy opens nothing and is proved like any other, so the last one seen holds in doubt. */
    static QosRules qosRules(SweepContext context) {
        return context.stored()
                .standing()
                .withPartitionKeys(context.stored().qos().lastRead().rules());
    }

    private SubnetPolicy.EndPorts endPorts(Fabric fabric) {
        LastKeys lastKeys = context.stored().lastKeys();
        lastKeys.examine(fabric);
        PartitionPolicy partitions = standing.keyPolicy().orElse(null);
        capturedKeys = partitions != null;
        return new SubnetPolicy.EndPorts(
                takeover.lids(),
                partitions,
                partitions == null ? Set.of() : lastKeys.inheritedPartitions(partitions),
                lastKeys.history(),
                captured.ports().timers().subnetTimeout());
    }

    private SubnetPolicy.Links links(Set<Link> unreliable, BadLinks bad) {
        if (standing.knowsDrains()) {
            unusedLinks = null;
        }
        return new SubnetPolicy.Links(
                context.stored().drains().all(), unreliable, bad, unusedLinks == null ? null : unusedLinks.get());
    }

    /** The tables of the takeover were not as surveyed, so other links may have been unused. */
    void noteTablesRead(Fabric found) {
        if (unusedLinks != null) {
            unusedLinks = Suppliers.memoize(() -> new UnusedLinks(found))::get;
        }
    }

    private SubnetPolicy.Jobs jobs(boolean together) {
        capturedJobs |= standing.knowsJobs();
        return new SubnetPolicy.Jobs(capturedJobs ? context.stored().jobs().running() : null, together);
    }

    List<TreeRequest> groups() {
        if (nanosUntilInheritanceEnds() <= 0) {
            inherited = List.of();
            context.membership().avoidMlids(List.of());
        }
        List<TreeRequest> groups = requests.of(context.membership().groups());
        groups.addAll(inherited);
        groups.addAll(InheritedGroups.kept(context.membership()));
        return groups;
    }

    private void limitMlids(Topology topology) {
        topology.switches().stream()
                .map(Node::switchTraits)
                .filter(Objects::nonNull)
                .mapToInt(SwitchTraits::multicastCapacity)
                .filter(capacity -> capacity > 0)
                .min()
                .ifPresent(context.membership()::limitMlids);
    }

    /** Whether the plan would overwrite QoS tables of another manager. If so, later captures keep them. */
    boolean meetsForeignQos(SweepRun run, SubnetPlan plan) {
        takeoverPolicy.examineQos(run.session(), run.mirror(), plan.qos(), owned);
        return plan.policy().qos() != null && takeoverPolicy.keepsQos(owned);
    }

    long subnetPrefix() {
        return takeoverPolicy.prefix(owned);
    }

    List<KeptSetting> kept(PKeyPlan pKeys) {
        List<KeptSetting> kept = new ArrayList<>(takeoverPolicy.kept(owned));
        kept.addAll(keptPorts.kept(owned, captured.ports().maxVls()));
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

    /** Whether the last capture had the stored LIDs and keys. */
    boolean capturedStore() {
        return capturedStore;
    }

    /** The prefix, the LMC and the QoS tables that a sweep has written are this manager's from then on. */
    void noteWritten(SubnetPlan plan, Mirror mirror, boolean complete) {
        OwnedSettings written =
                takeoverPolicy.afterSweep(owned, mirror, plan.qos().writesTables(), complete);
        takeover.own(owned, keptPorts.afterSweep(written, mirror, complete));
    }

    /** Forgets the settings and route notes of a fragment, and lets the rest keep its LIDs, since hosts run there. */
    void yieldFragment(Topology whole, Set<Guid> fragment) {
        if (termStart != null) {
            takeover.restore(termStart);
        }
        Topology rest = whole.without(Set.of(), fragment);
        int lmc = rest.endPorts().stream()
                .mapToInt(port -> port.port().lmc())
                .max()
                .orElse(0);
        takeover.remember(LidAssigner.assign(
                rest, Math.min(lmc, context.settings().routing().lmc()), takeover.lids()));
    }

    /** Any thread may call it. */
    OwnedSettings givingUpAll() {
        return keptPorts.givingUp(takeoverPolicy.givingUpAll());
    }

    /** A capture is outdated when inherited groups expire, when a doubt has ended, or when hosts' groups were displaced. */
    long nanosUntilOutdated() {
        boolean storeHasNews = (!capturedStore && takeover.isLoaded())
                || (!capturedKeys && standing.keyPolicy().isPresent())
                || (!capturedJobs && standing.knowsJobs())
                || (unusedLinks != null && standing.knowsDrains())
                || context.membership().hosts().anyDisplaced();
        return storeHasNews ? 0 : nanosUntilInheritanceEnds();
    }

    private long nanosUntilInheritanceEnds() {
        return inherited.isEmpty()
                ? Batching.NEVER
                : inheritanceEnd - context.ticker().nanos();
    }
}
