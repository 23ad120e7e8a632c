package dev.heddle.manager.history;

import com.google.common.collect.Collections2;
import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.Auditor;
import dev.heddle.policy.job.Job;
import dev.heddle.util.cache.Memo;
import dev.heddle.util.change.RisingIds;
import dev.heddle.util.change.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/**
 * What a subnet remembers. All of it is in memory, so it answers while the database is away. Any thread may use it,
 * and only {@link #forget} and the methods named so wait for the database.
 */
public final class History {
    private static final long AGEING_INTERVAL = Duration.ofSeconds(30).toNanos();

    /** What a manager does about the fabric's links and nodes. Of those that share a database, one records them. */
    public enum Duty {
        RECORD,
        FOLLOW,
        /** Its own view may be false, as when its port is down. */
        WAIT
    }

    /** The subnet whose history it is. */
    public interface Host {
        EventLog events();

        Ticker ticker();

        InstantSource clock();

        /** Runs one task at a time, in order. */
        Executor background();

        Snapshot snapshot();

        /** Whether a link runs as fast as the settings allow, and no faster for that reason. */
        boolean isSlowedOnPurpose(Link link);

        List<Job> jobs();

        ExpectedFaults expectedFaults();

        /** The drains and acknowledgements in force, from which {@link #expectedFaults} follow. */
        List<Object> announcements();

        /** @param sharing the managers that write to the same history */
        Duty duty(Set<Guid> sharing);

        boolean isMaster();

        boolean databaseAnswers();

        boolean isSweeping();
    }

    private final Host host;
    private final HistoryStore store;
    private final FabricRecord fabric = new FabricRecord(this::isSlowedOnPurpose);
    private final KnownNodes knownNodes = new KnownNodes(fabric);
    private final Memo<Missing> missing = new Memo<>();
    private final JobsHit jobsHit = new JobsHit();
    private final Map<Link, String> newErrors = new ConcurrentSkipListMap<>();
    private final AuditNames names = new AuditNames(this::lastSeen);
    private final CablingEvents cabling;
    private final AuditTrail audit;
    private final FabricSync fabricSync;
    private final HistoryWriter writer;
    private long nextAgeing;

    public History(Host host, HistoryStore store, RisingIds sweepIds) {
        this.host = host;
        this.store = store;
        cabling = new CablingEvents(host.events(), fabric::lastSeen, host::expectedFaults);
        audit = new AuditTrail(store, host.events(), names, host.ticker());
        EventSync eventSync = new EventSync(host.events(), sweepIds, store, now(host.clock()));
        fabricSync = new FabricSync(
                fabric,
                store,
                host.events(),
                (change, time) -> announce(change, time, host.snapshot(), " while no manager watched"),
                host.clock());
        writer = new HistoryWriter(host, store, eventSync, fabricSync, audit, this::upkeep);
        nextAgeing = host.ticker().nanos();
    }

    /** The node that has this node or port GUID, as it is or as it was last seen. */
    public Optional<Node> lastSeen(Guid guid) {
        Topology now = host.snapshot().topology();
        return now.node(guid).or(() -> now.endPort(guid).map(EndPort::node)).or(() -> fabric.lastSeen(guid));
    }

    /**
     * The fabric with the missing nodes beside it, without their cables, so that they can be named. It is made when first
     * asked for after a change.
     */
    public Topology withMissingNodes() {
        return knownNodes.of(host.snapshot().topology());
    }

    /** As {@link #withMissingNodes}, and an adapter also has the ports that went down while another of them stayed up. */
    public Topology withMissingPorts() {
        return knownNodes.withDownPorts(host.snapshot().topology());
    }

    /** The fabric as the record has it. It stays as it was while this manager's own view may be false. */
    public Topology recorded() {
        return fabric.present();
    }

    public ExpectedFaults expectedFaults() {
        return host.expectedFaults();
    }

    public AuditNames names() {
        return names;
    }

    /** Worked out when first asked for after a change. */
    public Missing missing() {
        Topology present = fabric.present();
        return missing.get(
                List.of(fabric.missing().revision(), fabric.links().missingRevision(), host.announcements(), present),
                () -> new MissingList(fabric, present, host.expectedFaults()).all());
    }

    /** The nodes of {@link #missing}, aggregation nodes too, in no order and at no cost. */
    public Collection<SeenNode> missingNodes() {
        return fabric.missing().all();
    }

    /** Empty for a node that is not missing. */
    public Optional<Instant> missingSince(Guid node) {
        return fabric.missing().get(node).map(SeenNode::missingSince);
    }

    public Optional<LinkHistory> linkRecord(Link link) {
        return fabric.links().find(link).filter(record -> !record.episodes().isEmpty());
    }

    /** A live view, in no order. */
    public Collection<LinkHistory> linkRecords() {
        return Collections2.filter(
                fabric.links().all(), record -> !record.episodes().isEmpty());
    }

    /** The sweeps that changed something or did not succeed, also those of earlier runs and of the peer, newest first. */
    public Stream<SweepReport> sweeps() {
        return host.events().newestFirst().map(Event::sweep).filter(Objects::nonNull);
    }

    /** False until what earlier runs stored has been read, as while the database is away. */
    public boolean isComplete() {
        return writer.knowsEvents();
    }

    /** Waits briefly for {@link #isComplete}, unless the database is away. */
    public void awaitComplete() {
        writer.awaitEvents();
    }

    /** Whether the stored records of links have been read. */
    public boolean knowsLinkRecords() {
        return writer.knowsLinks();
    }

    /** Waits briefly for {@link #knowsLinkRecords}, as a new master must before it routes, unless the database is away. */
    public void awaitLinkRecords() {
        writer.awaitLinks();
    }

    /** Why the history cannot be stored although the database answers; empty if it can. */
    public String failure() {
        return writer.failure();
    }

    /** Commits the changes of one caller, each with its audit entry. */
    public Auditor auditor(String actor) {
        return audit.auditor(actor);
    }

    /**
     * Begins an episode of a link, or continues the current one of its kind. Only the manager that records the fabric
     * takes note. A hold lasts until {@link #end}, also where an earlier master began it.
     */
    public void note(Link link, Kind kind, double amount, String detail) {
        Instant now = now(host.clock());
        if (writer.duty() == Duty.RECORD && fabric.note(link, kind, now, amount, detail)) {
            jobsHit.note(link, kind, now, host.snapshot(), host.jobs());
            if (kind == Kind.ERRORS) {
                newErrors.put(link, detail);
            }
        }
    }

    /** Whether {@link #errorCounts} has what the last manager stored. */
    public boolean knowsErrorCounts() {
        return fabricSync.isReconciled();
    }

    /** Empty unless both ends have been read since the link came up, and since its last recorded errors. */
    public Optional<ErrorCounts> errorCounts(Link link) {
        return fabric.counted().of(link);
    }

    /**
     * Like {@link #note}, for what a link's error counters show.
     *
     * @param counts empty if an end has yet to be read
     * @param errors by how many they have risen, which may be none
     */
    public void noteCounts(Link link, Optional<ErrorCounts> counts, double errors, String detail) {
        Instant now = now(host.clock());
        if (recordsFabric() && fabric.count(link, counts.orElse(ErrorCounts.UNKNOWN), now, errors, detail)) {
            jobsHit.note(link, Kind.ERRORS, now, host.snapshot(), host.jobs());
            newErrors.putIfAbsent(link, detail);
        }
    }

    /** Like {@link #noteCounts}, for errors that no manager saw, which are told even if their episode goes on. */
    public void noteUnwatched(Link link, ErrorCounts counts, double errors, String detail) {
        if (recordsFabric()) {
            noteCounts(link, Optional.of(counts), errors, detail);
            fabric.markUnsaved(link);
            newErrors.put(link, detail);
        }
    }

    public void end(Link link, Kind kind) {
        if (writer.duty() == Duty.RECORD) {
            fabric.update(link, record -> record.ending(kind, now(host.clock())));
        }
    }

    /**
     * Records and announces what a sweep has found. Only the sweep's thread calls it.
     *
     * @param interrupted the links that have been down since the last sweep
     */
    public void observe(Snapshot before, Snapshot after, Set<Link> interrupted) {
        Duty duty = writer.duty();
        if (duty != Duty.RECORD) {
            fabricSync.pause();
        }
        // What the last manager stored is newer than this one's last look, and the history's thread compares with that.
        if (duty == Duty.FOLLOW || (duty == Duty.RECORD && !fabric.isCurrent() && host.databaseAnswers())) {
            fabric.pass(after.topology());
        }
        if (duty == Duty.RECORD && !after.topology().nodes().isEmpty()) {
            Instant now = now(host.clock());
            announce(
                    fabric.observe(after.topology(), fabric.isCurrent() ? interrupted : Set.of(), now),
                    now,
                    before,
                    "");
        }
    }

    private boolean isSlowedOnPurpose(Link link) {
        return host.isSlowedOnPurpose(link);
    }

    private void announce(CablingChange change, Instant time, Snapshot routes, String when) {
        List<Job> jobs = host.jobs();
        change.down().forEach(link -> jobsHit.note(link, Kind.DOWN, time, routes, jobs));
        change.retrained().forEach(slow -> jobsHit.note(slow.link(), Kind.SLOW, time, routes, jobs));
        cabling.tell(change, when);
    }

    /** Whether this manager is the one that records the fabric, and so may {@link #forget}. */
    public boolean recordsFabric() {
        return writer.duty() == Duty.RECORD;
    }

    /**
     * Takes nodes and links off the list of what is missing, with their records.
     *
     * @throws StoreException if that cannot be stored
     */
    public void forget(Missing chosen, String actor) {
        new Forgetting(host, store, fabric, fabricSync, writer, audit).forget(chosen, chosen.forgotten(names), actor);
    }

    /** Call it several times a second. It never waits. */
    public void tick() {
        writer.tick();
    }

    /** Has all that waits written, before the history's thread ends. */
    public void flushSoon() {
        writer.stepSoon();
    }

    private void upkeep() {
        jobsHit.enterInto(fabric);
        if (!newErrors.isEmpty()) {
            Map<Link, String> begun = new TreeMap<>(newErrors);
            newErrors.keySet().removeAll(begun.keySet());
            cabling.tellErrors(begun);
        }
        long now = host.ticker().nanos();
        if (now - nextAgeing >= 0) {
            nextAgeing = now + AGEING_INTERVAL;
            fabric.age(now(host.clock()));
            host.events().dropOutdated();
        }
    }

    /** In whole milliseconds, as the store keeps it. */
    static Instant now(InstantSource clock) {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
