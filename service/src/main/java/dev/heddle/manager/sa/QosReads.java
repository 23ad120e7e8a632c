package dev.heddle.manager.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;

/**
 * Answers queries for SL2VL and arbitration tables. A switch has thousands, so sweeps do not read those that they need
 * not write, and they are read here when a host asks. One Get is in flight at a time, which leaves sweeps the rest of
 * the window.
 */
final class QosReads {
    static final int MAX_TABLES = 16_384;

    private static final int MAX_WAITING = 16;

    private final Transport transport;
    private final Searches searches;
    private final SaCounters counters;
    private final Runnable wake;
    private final Queue<Job<?>> jobs = new ArrayDeque<>();

    QosReads(Transport transport, Searches searches, SaCounters counters, Runnable wake) {
        this.transport = transport;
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
        jobs.add(new Job<>(request, type, slots.iterator()));
    }

    /** Returns whether there was anything to do. */
    boolean step() {
        Job<?> job = jobs.peek();
        if (job == null || job.reading) {
            return false;
        }
        if (job.advance()) {
            jobs.remove();
        }
        return true;
    }

    void clear() {
        jobs.clear();
    }

    private final class Job<A extends Attribute<A>> {
        final Incoming request;
        final AttributeType<A> type;
        final Iterator<QosSlot<A>> slots;
        final List<A> found = new ArrayList<>();
        boolean unanswered;
        /** Hands the job's other fields to the transport's thread and back. */
        volatile boolean reading;

        Job(Incoming request, AttributeType<A> type, Iterator<QosSlot<A>> slots) {
            this.request = request;
            this.type = type;
            this.slots = slots;
        }

        /** Goes on to the next table that has to be read, and returns whether the request has had its reply. */
        boolean advance() {
            if (unanswered) {
                searches.reply(request, Sa.refusal(request.mad(), Sa.NO_RESOURCES));
                return true;
            }
            while (slots.hasNext()) {
                QosSlot<A> slot = slots.next();
                if (slot.known().isEmpty()) {
                    read(slot);
                    return false;
                }
                found.add(slot.known().get());
            }
            searches.start(request, Search.of(type, found));
            return true;
        }

        /** A port that refuses the Get has no such table. */
        private void read(QosSlot<A> slot) {
            reading = true;
            transport.submit(slot.read().get(), outcome -> {
                if (!(outcome instanceof Outcome.Answered answered)) {
                    unanswered = true;
                } else if (answered.isOk()) {
                    found.add(slot.fromAnswer().apply(answered.response()));
                }
                reading = false;
                wake.run();
            });
        }
    }
}
