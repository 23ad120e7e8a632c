package dev.heddle.manager.sa;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MalformedMadException;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.Alias;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.groups.GroupChange;
import dev.heddle.util.change.RefusedException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A subnet's SA. The transport's thread only queues requests, and the work is done by {@link #step}: on a thread of its
 * own after {@link #start}, and otherwise by whoever drives simulated time. All state that is not volatile belongs to
 * that thread.
 */
public final class SaServer implements AutoCloseable {
    private static final Logger LOG = System.getLogger(SaServer.class.getName());
    private static final Duration IDLE_WAIT = Duration.ofMillis(100);
    private static final int REQUESTS_PER_STEP = 64;

    private final Transport transport;
    private final SaContext subnet;
    private final SaCounters counters = new SaCounters();
    private final Inbox inbox = new Inbox();
    private final Subscriptions subscriptions;
    private final GroupQuota quota;
    private final AliasWait aliasWait;
    private final Searches searches;
    private final QosReads qos;
    private final Reports reports;
    private final Responder responder;
    private final EarlyPaths early;
    private @Nullable Snapshot snapshot;
    private Map<PortId, List<PKey>> newKeys = Map.of();
    private Endpoints endpoints = Endpoints.NONE;
    private long failures;
    private volatile @Nullable Thread worker;
    private volatile boolean closed;

    /** Takes the transport's SA requests from now on. */
    public SaServer(Transport transport, SaContext subnet, Ticker ticker) {
        this.transport = transport;
        this.subnet = subnet;
        PortLimits limits = new PortLimits(
                subnet.settings(), counters, new RefusalEvents(EventType.PORT_LIMIT_REACHED, subnet.events(), ticker));
        this.subscriptions = new Subscriptions(limits);
        this.quota = new GroupQuota(subnet.membership(), limits);
        this.aliasWait = new AliasWait(subnet.aliases(), counters);
        this.searches = new Searches(transport, counters);
        this.qos = new QosReads(transport, subnet, searches, counters, this::wake);
        this.reports = new Reports(transport, subscriptions, counters, this::wake);
        this.responder = new Responder(subnet, subscriptions, quota, limits, searches, qos, ticker);
        this.early = new EarlyPaths(subnet);
        subnet.aliases().onChange(this::wake);
        subnet.membership().onChange(this::groupChanged);
        transport.handle(ManagementClass.SUBNET_ADMINISTRATION, this::receive);
    }

    public SaCounters counters() {
        return counters;
    }

    public int waitingRequests() {
        return inbox.size();
    }

    public int subscriptionCount() {
        return subscriptions.count();
    }

    /** Passes a node's trap on to the hosts that subscribed to it. It does not block. */
    public void forward(Notice trap) {
        reports.trapReceived(trap);
    }

    public void start(String threadName) {
        Thread thread = new Thread(this::workUntilClosed, threadName);
        thread.setDaemon(true);
        worker = thread;
        thread.start();
    }

    /** Does a bounded amount of work without waiting, and returns whether there was any. */
    public boolean step() {
        follow();
        subnet.directory().expire();
        List<Incoming> released = aliasWait.release();
        released.forEach(this::answer);
        int answered = released.size();
        for (Incoming request; answered < REQUESTS_PER_STEP && (request = inbox.poll()) != null; answered++) {
            answer(request);
        }
        boolean searched = searches.step();
        boolean read = qos.step();
        boolean reported = reports.step(endpoints);
        return answered > 0 || searched || read || reported;
    }

    @Override
    public void close() {
        closed = true;
        wake();
    }

    private void receive(Incoming request) {
        inbox.offer(request).ifPresentOrElse(counters::count, this::wake);
    }

    private void answer(Incoming request) {
        // The sender may have come up since this step began.
        follow();
        Mad mad = request.mad();
        long key = mad.get(Sa.SM_KEY);
        Endpoint requester = endpoints.withLid(request.from().lid().value());
        if (snapshot == null) {
            answerEarly(request);
        } else if (requester == null) {
            counters.count(RequestOutcome.DROPPED_UNKNOWN_PORT);
        } else if (key != 0 && key != subnet.saKey().value()) {
            counters.count(RequestOutcome.DROPPED_WRONG_KEY);
        } else if (searches.holds(request) || qos.holds(request)) {
            counters.count(RequestOutcome.DROPPED_DUPLICATE);
        } else {
            answer(new Query(
                    request,
                    requester,
                    key != 0,
                    snapshot,
                    endpoints,
                    subnet.partitions().get()));
        }
    }

    private void answerEarly(Incoming request) {
        early.answer(request)
                .ifPresentOrElse(
                        paths -> {
                            counters.count(RecordKind.PATH);
                            searches.start(request, paths);
                        },
                        () -> counters.count(RequestOutcome.DROPPED_NOT_MASTER));
    }

    private void answer(Query query) {
        Incoming request = query.incoming();
        Optional<RecordKind> kind = RecordKind.of(query.mad());
        if (!query.mad().hasKnownVersion() || kind.isEmpty()) {
            refuseMalformed(
                    request, query.mad().hasKnownVersion() ? MadStatus.UNSUPPORTED_ATTRIBUTE : MadStatus.BAD_VERSION);
            return;
        }
        try {
            if (aliasWait.holds(kind.get(), query)) {
                return;
            }
            counters.count(kind.get());
            responder.begin(kind.get(), query);
        } catch (SaException e) {
            searches.reply(request, Sa.refusal(query.mad(), e.status()));
        } catch (RefusedException e) {
            searches.reply(request, Sa.refusal(query.mad(), SaException.of(e).status()));
        } catch (MalformedMadException e) {
            refuseMalformed(request, Sa.INVALID_REQUEST);
        }
    }

    private void refuseMalformed(Incoming request, MadStatus status) {
        counters.count(RequestOutcome.MALFORMED);
        transport.reply(request, Sa.refusal(request.mad(), status));
    }

    /** A master whose latest fabric could not be routed goes on answering from the last that could. */
    private void follow() {
        early.follow();
        List<Alias> ended = subnet.aliases().takeEnded();
        if (!ended.isEmpty()) {
            subnet.membership().hosts().forgetAliases(ended);
        }
        // The keys are withdrawn after the snapshot that has them is out, so in this order none is missed.
        Map<PortId, List<PKey>> keys = subnet.newKeys().get();
        Snapshot published = subnet.snapshots().get();
        Snapshot latest =
                !subnet.master().getAsBoolean() ? null : published.plan().isPresent() ? published : snapshot;
        if (Objects.equals(latest, snapshot) && keys.equals(newKeys)) {
            return;
        }
        Endpoints before = endpoints;
        snapshot = latest;
        newKeys = keys;
        endpoints = latest == null
                ? Endpoints.NONE
                : new Endpoints(
                        latest,
                        keys,
                        before::withGuid,
                        subnet.aliases()::view,
                        () -> subnet.settings().get().prefixRoutes());
        portsChanged(before);
        if (latest == null) {
            searches.clear();
            qos.clear();
            reports.clear();
            aliasWait.clear();
            subnet.aliases().clear();
        }
    }

    /** A host forgets its memberships and subscriptions when it loses its link or its LID, and so does the SA. */
    private void portsChanged(Endpoints before) {
        Set<Guid> gone = new HashSet<>();
        Map<Guid, Endpoint> rekeyed = new HashMap<>();
        for (Endpoint old : before.all()) {
            Endpoint now = endpoints.withGuid(old.guid());
            if (now == null || !now.lid().equals(old.lid())) {
                gone.add(old.guid());
                subscriptions.forget(old.guid());
                reports.portChanged(Trap.GID_OUT_OF_SERVICE, old);
            } else if (!now.pKeys().equals(old.pKeys())) {
                rekeyed.put(old.guid(), now);
            }
        }
        for (Endpoint now : endpoints.all()) {
            if (before.withGuid(now.guid()) == null || gone.contains(now.guid())) {
                reports.portChanged(Trap.GID_IN_SERVICE, now);
            }
        }
        if (!gone.isEmpty() || !rekeyed.isEmpty()) {
            subnet.membership().hosts().forget((group, port) -> {
                Endpoint now = rekeyed.get(port);
                return gone.contains(port)
                        || (now != null && !now.isIn(group.parameters().pKey()));
            });
            subnet.membership().hosts().endGroupsOutside(endpoints::partitions);
            gone.forEach(quota::portLeft);
        }
    }

    private void groupChanged(GroupChange change) {
        if (change.kind() != GroupChange.Kind.UPDATED) {
            reports.groupChanged(
                    change.kind() == GroupChange.Kind.CREATED ? Trap.GROUP_CREATED : Trap.GROUP_DELETED,
                    change.group().definition());
        }
    }

    private void wake() {
        LockSupport.unpark(worker);
    }

    private void workUntilClosed() {
        while (!closed) {
            try {
                if (!step()) {
                    LockSupport.parkNanos(IDLE_WAIT.toNanos());
                }
            } catch (RuntimeException e) {
                // A fault that a host can repeat at will must not fill the log: report the 1st, 2nd, 4th and so on.
                if (Long.bitCount(++failures) == 1) {
                    LOG.log(Level.ERROR, "The SA failed on a request (" + failures + " failures so far)", e);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
        }
    }
}
