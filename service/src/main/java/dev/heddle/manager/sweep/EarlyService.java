package dev.heddle.manager.sweep;

import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.Layout;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.TakeoverState;
import dev.heddle.manager.sweep.program.MasterLidWriter;
import dev.heddle.manager.sweep.takeover.Predecessor;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.keys.GrantedKeys;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a new master does for the hosts of a running fabric before it has a plan: it lets the SA give paths, and points the
 * hosts at itself. The sweep's thread owns it.
 */
final class EarlyService {
    private record Offer(long term, Snapshot snapshot) {}

    private final SweepContext context;
    private final Publisher publisher;
    private final StandbyCopy copy;
    private volatile @Nullable Offer offer;
    private long announcedTerm = -1;

    EarlyService(SweepContext context, Publisher publisher, StandbyCopy copy) {
        this.context = context;
        this.publisher = publisher;
        this.copy = copy;
    }

    /** What the SA may give paths from. Any thread may ask. */
    Optional<Snapshot> snapshot() {
        return Optional.ofNullable(offer)
                .filter(made -> made.term == context.election().term().number())
                .map(Offer::snapshot);
    }

    /** Frees the tables of the survey, once a plan has been published or the term is over. */
    void end() {
        offer = null;
    }

    /** Whether paths are being given, and for routes that need only one VL. */
    boolean servesOnOneVl() {
        return snapshot().filter(early -> early.vls().isSingle()).isPresent();
    }

    /** Whether hosts can reach this manager by the tables that it has found, and the SA has no plan to answer from. */
    boolean isWanted(Mirror mirror) {
        FabricPort own = mirror.port(mirror.local());
        List<FabricNode> inUse = mirror.switches().stream()
                .filter(sw -> sw.ports().stream().anyMatch(port -> port.peer() != null && port.isActive()))
                .toList();
        return publisher.snapshot().plan().isEmpty()
                && own.isActive()
                && own.isManaged()
                && own.info().lid().isUnicast()
                && !inUse.isEmpty()
                && inUse.stream()
                        .allMatch(sw ->
                                sw.asSwitch().linearTop() >= own.info().lid().value());
    }

    /** A key in the survey may have been revoked since, so it counts only if the policy is known and grants it. */
    void beginOnSurvey(SweepRun run) {
        publishUnconfirmed(run, publisher.snapshot().fabric());
        context.stored().poller().awaitReading();
        context.stored().standing().keyPolicy().ifPresent(policy -> begin(run, policy));
    }

    /** For a mirror whose ports and P_Keys have just been read. Keys in place stay in use whatever the policy. */
    void beginOnReading(SweepRun run) {
        publishUnconfirmed(run, run.mirror().freeze());
        if (snapshot().isEmpty()) {
            context.stored().poller().awaitReading();
        }
        begin(run, null);
    }

    private void begin(SweepRun run, @Nullable PartitionPolicy granting) {
        Mirror mirror = run.mirror();
        Fabric found = mirror.freeze();
        Layout layout = publisher.layoutOf(found);
        Predecessor predecessor = Predecessor.of(found);
        VlAssignment vls = vlsInUse(layout.graph(), predecessor).orElse(null);
        if (vls == null) {
            return;
        }
        MasterLidWriter writer =
                new MasterLidWriter(run.session(), mirror, context.settings().managementKey(), predecessor.lid());
        // This manager's own port may be all that shows how the default partition was meant.
        context.stored().lastKeys().examine(found);
        writer.becomeFullMember();
        Fabric shown =
                granting == null ? mirror.freeze() : GrantedKeys.within(mirror.freeze(), layout.topology(), granting);
        offer = new Offer(
                run.term().number(),
                Snapshot.early(
                        context.clock().instant(),
                        shown,
                        layout,
                        new Snapshot.PathTerms(
                                vls,
                                TermPolicy.qosRules(context),
                                context.settings().ports().timers().subnetTimeout()),
                        copy.hasTablesOf(mirror)));
        int home = homeOf(mirror.local(), mirror, layout.graph());
        writer.write(port -> vls.isSingle()
                ? OptionalInt.empty()
                : OptionalInt.of(vls.serviceLevel(homeOf(port, mirror, layout.graph()), home)));
    }

    private static int homeOf(PortId port, Mirror mirror, SwitchGraph graph) {
        return graph.indexOf(
                Objects.requireNonNullElse(mirror.peerOf(port), port).node());
    }

    /** Withdraws the standby's verdict, which the last master may have outdated. */
    private void publishUnconfirmed(SweepRun run, Fabric fabric) {
        List<Problem> problems = UnconfirmedTables.addTo(run.problems(), run.mirror());
        if (announcedTerm != run.term().number()) {
            announcedTerm = run.term().number();
            context.events().add(EventType.TABLES_UNCONFIRMED, UnconfirmedTables.DETAIL);
        }
        publisher.publish(
                fabric,
                publisher.layoutOf(fabric),
                null,
                new Assessment(false, null, List.of(), problems, Set.of(), List.of()));
    }

    /** Absent if the routes may need SLs that only a plan can find. A path on a wrong SL could close a credit loop. */
    private Optional<VlAssignment> vlsInUse(SwitchGraph graph, Predecessor predecessor) {
        if (!ForeignVerdict.runsSeveralVls(graph)) {
            return Optional.of(VlAssignment.SINGLE);
        }
        TakeoverState takeover = context.stored().takeover();
        boolean notesHold = takeover.isLoaded()
                && !takeover.routeNotes().engine().isEmpty()
                && predecessor
                        .port(takeover::ownerOf)
                        .filter(context.stored().standing()::sharesStoreWith)
                        .isPresent();
        // The notes are newer than the survey, so they decide even where they lack the SLs.
        return notesHold
                ? takeover.routeNotes().knownVlsIn(graph)
                : Optional.of(VlAssignment.SINGLE).filter(any -> copy.allowsAnySl());
    }
}
