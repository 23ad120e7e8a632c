package dev.heddle.manager.sa;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers queries for SL2VL and arbitration tables. A switch has thousands, so sweeps do not read those that they need
 * not write. They are read here when a host asks, and remembered until a sweep next configures the fabric.
 */
final class QosReads {
    static final int MAX_TABLES = 16_384;

    private static final int MAX_WAITING = 16;
    private static final int MAX_REMEMBERED = 4 * MAX_TABLES;

    private final Transport transport;
    private final SaContext subnet;
    private final Searches searches;
    private final SaCounters counters;
    private final Runnable wake;
    private final Queue<Job<?>> jobs = new ArrayDeque<>();

    /** Replaced and never cleared, so that the answer to an earlier Get cannot land among later ones. */
    private Map<QosSlot.Place, Attribute<?>> remembered = new ConcurrentHashMap<>();

    private long rememberedSince;

    QosReads(Transport transport, SaContext subnet, Searches searches, SaCounters counters, Runnable wake) {
        this.transport = transport;
        this.subnet = subnet;
        this.searches = searches;
        this.counters = counters;
        this.wake = wake;
    }

    <A extends Attribute<A>> void start(Incoming request, AttributeType<A> type, Stream<QosSlot<A>> wanted) {
        // The limit is checked first, since listing the tables costs far more than a join does.
        if (jobs.size() == MAX_WAITING
                || jobs.stream()
                        .anyMatch(job ->
                                job.request.from().lid().equals(request.from().lid()))) {
            counters.count(RequestOutcome.DROPPED_OVERLOAD);
            return;
        }
        boolean table = Search.wantsTable(request.mad());
        int most = table ? MAX_TABLES : 1;
        List<QosSlot<A>> slots = wanted.limit(most + 1).toList();
        if (slots.size() > most) {
            throw new SaException(table ? Sa.NO_RESOURCES : Sa.TOO_MANY_RECORDS, "too many tables");
        }
        jobs.add(new Job<>(request, type, slots));
    }

    /** Whether this very request waits for its reply. */
    boolean holds(Incoming request) {
        return !jobs.isEmpty() && jobs.stream().anyMatch(job -> job.request.equals(request));
    }

    /** Returns whether there was anything to do. */
    boolean step() {
        Job<?> job = jobs.peek();
        if (job == null || job.isReading()) {
            return false;
        }
        if (job.begun) {
            jobs.remove().reply();
        } else {
            job.begin(currentRecords());
        }
        return true;
    }

    void clear() {
        jobs.forEach(job -> job.unanswered = true);
        jobs.clear();
    }

    private Map<QosSlot.Place, Attribute<?>> currentRecords() {
        long now = subnet.configurations().getAsLong();
        if (now != rememberedSince || remembered.size() > MAX_REMEMBERED - MAX_TABLES) {
            remembered = new ConcurrentHashMap<>();
            rememberedSince = now;
        }
        return remembered;
    }

    /** One place in the window stays free even between sweeps, since Gets to a dead switch would hold up its repair. */
    private int mostInFlight() {
        return subnet.sweeping().getAsBoolean()
                ? 1
                : Math.max(1, transport.settings().smpWindow() - 1);
    }

    /** One query. Each answer sends the next Get from the transport's thread, which saves two handoffs for a table. */
    private final class Job<A extends Attribute<A>> {
        final Incoming request;
        final AttributeType<A> type;
        final List<QosSlot<A>> slots;
        Map<QosSlot.Place, Attribute<?>> records = Map.of();
        boolean begun;
        volatile boolean unanswered;

        @GuardedBy("this")
        final Queue<QosSlot<A>> unread = new ArrayDeque<>();

        @GuardedBy("this")
        int inFlight;

        Job(Incoming request, AttributeType<A> type, List<QosSlot<A>> slots) {
            this.request = request;
            this.type = type;
            this.slots = slots;
        }

        void begin(Map<QosSlot.Place, Attribute<?>> current) {
            begun = true;
            synchronized (this) {
                records = current;
                unread.addAll(
                        slots.stream().filter(slot -> recordOf(slot).isEmpty()).toList());
            }
            readOn();
        }

        synchronized boolean isReading() {
            return inFlight > 0 || (!unread.isEmpty() && !unanswered);
        }

        /** A port that has refused the Get has no such table. */
        void reply() {
            if (unanswered) {
                searches.reply(request, Sa.refusal(request.mad(), Sa.NO_RESOURCES));
            } else {
                List<A> found =
                        slots.stream().flatMap(slot -> recordOf(slot).stream()).toList();
                searches.start(request, Search.of(type, found));
            }
        }

        private Optional<A> recordOf(QosSlot<A> slot) {
            return slot.known()
                    .or(() -> Optional.ofNullable(records.get(slot.place())).map(record -> record.read(0, type)));
        }

        private void readOn() {
            for (QosSlot<A> slot = takeUnread(); slot != null; slot = takeUnread()) {
                read(slot);
            }
            if (!isReading()) {
                wake.run();
            }
        }

        private synchronized @Nullable QosSlot<A> takeUnread() {
            if (unanswered || unread.isEmpty() || inFlight >= mostInFlight()) {
                return null;
            }
            inFlight++;
            return unread.remove();
        }

        private void read(QosSlot<A> slot) {
            transport.submit(slot.read().get(), outcome -> {
                if (!(outcome instanceof Outcome.Answered answered)) {
                    unanswered = true;
                } else if (answered.isOk()) {
                    records.put(slot.place(), slot.fromAnswer().apply(answered.response()));
                }
                synchronized (this) {
                    inFlight--;
                }
                readOn();
            });
        }
    }
}
