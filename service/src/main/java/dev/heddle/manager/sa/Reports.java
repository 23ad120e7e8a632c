package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.sa.SaCounters.ReportOutcome;
import dev.heddle.policy.groups.GroupDefinition;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells subscribers of notices. Any thread may add one; the SA's thread sends them, a few at a time. */
final class Reports {
    private static final int MAX_WAITING = 131_072;
    private static final int MAX_IN_FLIGHT = 256;
    private static final int PORTS_PER_STEP = 256;

    /** A notice, what it is about, and which ports may learn of it. */
    private record News(Notice notice, Gid issuer, Gid subjectGid, Lid subjectLid, Predicate<Endpoint> audience) {}

    private final Transport transport;
    private final Subscriptions subscriptions;
    private final SaCounters counters;
    private final Runnable wake;
    private final Queue<Function<Endpoints, Optional<News>>> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
    private final AtomicInteger inFlight = new AtomicInteger();
    private @Nullable News current;
    private Iterator<List<Subscription>> untold = Collections.emptyIterator();

    Reports(Transport transport, Subscriptions subscriptions, SaCounters counters, Runnable wake) {
        this.transport = transport;
        this.subscriptions = subscriptions;
        this.counters = counters;
        this.wake = wake;
    }

    void portChanged(Trap trap, Endpoint port) {
        add(endpoints -> fromManager(
                endpoints, trap, endpoints.gidOf(port.guid()), port.lid(), listener -> listener.sees(port)));
    }

    void groupChanged(Trap trap, GroupDefinition group) {
        add(endpoints -> fromManager(
                endpoints,
                trap,
                group.mgid(),
                group.mlid(),
                listener -> listener.isIn(group.parameters().pKey())));
    }

    void trapReceived(Notice notice) {
        add(endpoints -> Optional.ofNullable(endpoints.withLid(notice.issuer().value()))
                .map(issuer -> {
                    Gid gid = endpoints.gidOf(issuer.guid());
                    return new News(notice, gid, gid, issuer.lid(), listener -> listener.sees(issuer));
                }));
    }

    /** Returns whether there was anything to do. */
    boolean step(Endpoints endpoints) {
        int work = 0;
        for (; work < PORTS_PER_STEP && inFlight.get() < MAX_IN_FLIGHT; work++) {
            if (current != null && untold.hasNext()) {
                tell(current, untold.next(), endpoints);
            } else {
                Function<Endpoints, Optional<News>> next = waiting.poll();
                if (next == null) {
                    break;
                }
                current = next.apply(endpoints).orElse(null);
                untold = subscriptions.byPort().iterator();
            }
        }
        return work > 0;
    }

    void clear() {
        waiting.clear();
        current = null;
    }

    private void add(Function<Endpoints, Optional<News>> news) {
        if (subscriptions.count() > 0) {
            if (!waiting.offer(news)) {
                counters.count(ReportOutcome.DROPPED);
            }
            wake.run();
        }
    }

    private static Optional<News> fromManager(
            Endpoints endpoints, Trap trap, Gid subject, Lid subjectLid, Predicate<Endpoint> audience) {
        return Optional.ofNullable(endpoints.local())
                .map(manager -> new News(
                        Notice.of(trap, Notice.CLASS_MANAGER, manager.lid()).with(Notice.GID, subject),
                        endpoints.gidOf(manager.guid()),
                        subject,
                        subjectLid,
                        audience));
    }

    private void tell(News news, List<Subscription> ofOnePort, Endpoints endpoints) {
        Endpoint listener = endpoints.withGuid(ofOnePort.get(0).subscriber());
        if (listener != null && news.audience().test(listener)) {
            ofOnePort.stream()
                    .filter(subscription -> subscription.covers(news.notice(), news.subjectGid(), news.subjectLid()))
                    .map(Subscription::address)
                    .distinct()
                    .forEach(address -> send(address, Sa.report(news.notice(), news.issuer())));
        }
    }

    private void send(Address address, Mad report) {
        inFlight.incrementAndGet();
        transport.submit(new Request(address, report), outcome -> {
            inFlight.decrementAndGet();
            counters.count(outcome.isOk() ? ReportOutcome.ACKNOWLEDGED : ReportOutcome.UNACKNOWLEDGED);
            wake.run();
        });
    }
}
