package dev.heddle.manager.sa;

import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.ib.transport.Transport;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Runs searches and sends their replies. A search that is not over after a first slice waits in line, and only the
 * first in line goes on, so that one large table at a time is in memory.
 */
final class Searches {
    static final int MAX_WAITING = 1024;
    static final int MAX_WAITING_PER_PORT = 8;

    private static final int PARTS_PER_SLICE = 64;
    private static final int RECORDS_PER_SLICE = 256;

    private record Running(Incoming request, Search<?> search) {}

    private final Transport transport;
    private final SaCounters counters;
    private final Deque<Running> line = new ArrayDeque<>();

    Searches(Transport transport, SaCounters counters) {
        this.transport = transport;
        this.counters = counters;
    }

    void start(Incoming request, Search<?> search) {
        if (advance(request, search)) {
            return;
        }
        long own = line.stream()
                .filter(other ->
                        other.request().from().lid().equals(request.from().lid()))
                .count();
        if (own >= MAX_WAITING_PER_PORT || line.size() >= MAX_WAITING) {
            counters.count(RequestOutcome.DROPPED_OVERLOAD);
        } else {
            line.add(new Running(request, search));
        }
    }

    /** Whether this very request waits for its reply. */
    boolean holds(Incoming request) {
        return !line.isEmpty() && line.stream().map(Running::request).anyMatch(request::equals);
    }

    /** Gives the first in line another slice, and returns whether there was one. */
    boolean step() {
        Running first = line.poll();
        if (first != null && !advance(first.request(), first.search())) {
            line.addFirst(first);
        }
        return first != null;
    }

    void clear() {
        line.clear();
    }

    /** Returns whether the search is over. */
    private boolean advance(Incoming request, Search<?> search) {
        int enough = search.recordsFound() + RECORDS_PER_SLICE;
        for (int part = 0; part < PARTS_PER_SLICE && search.recordsFound() < enough; part++) {
            Mad reply = search.advance(request.mad());
            if (reply != null) {
                reply(request, reply);
                return true;
            }
        }
        return false;
    }

    void reply(Incoming request, Mad reply) {
        MadStatus status = reply.status();
        counters.count(
                status.isOk()
                        ? RequestOutcome.ANSWERED
                        : status.equals(Sa.NO_RECORDS) ? RequestOutcome.NO_RECORDS : RequestOutcome.REFUSED);
        transport.reply(request, reply);
    }
}
