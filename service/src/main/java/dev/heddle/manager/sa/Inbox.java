package dev.heddle.manager.sa;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The SA requests that wait, from the transport's thread to the SA's. Ports take turns, so one that floods the SA
 * delays and loses only its own. A host repeats an unanswered request byte for byte, and such a copy is not queued.
 */
final class Inbox {
    static final int MAX = 65_536;
    static final int MAX_PER_PORT = 2048;

    @GuardedBy("this")
    private final Map<Lid, Backlog> bySender = new HashMap<>();

    @GuardedBy("this")
    private final Queue<Backlog> turns = new ArrayDeque<>();

    @GuardedBy("this")
    private int size;

    /** Returns why the request was dropped, if it was. */
    synchronized Optional<RequestOutcome> offer(Incoming request) {
        Backlog own = bySender.get(request.from().lid());
        if (own != null && own.hasTwinOf(request)) {
            return Optional.of(RequestOutcome.DROPPED_DUPLICATE);
        }
        if (size == MAX || (own != null && own.requests.size() == MAX_PER_PORT)) {
            return Optional.of(RequestOutcome.DROPPED_OVERLOAD);
        }
        if (own == null) {
            own = new Backlog();
            bySender.put(request.from().lid(), own);
            turns.add(own);
        }
        size++;
        own.add(request);
        return Optional.empty();
    }

    synchronized @Nullable Incoming poll() {
        Backlog own = turns.poll();
        if (own == null) {
            return null;
        }
        Incoming request = own.remove();
        size--;
        if (own.requests.isEmpty()) {
            bySender.remove(request.from().lid());
        } else {
            turns.add(own);
        }
        return request;
    }

    synchronized int size() {
        return size;
    }

    /** One port's requests. A Set or Delete is a copy only of the last one, since a later one may undo any other. */
    private static final class Backlog {
        private final Queue<Incoming> requests = new ArrayDeque<>(2);
        private final Set<Incoming> queries = new HashSet<>(2);
        private @Nullable Incoming lastChange;

        boolean hasTwinOf(Incoming request) {
            if (isChange(request)) {
                return requests.size() > queries.size() && request.equals(lastChange);
            }
            return queries.contains(request);
        }

        void add(Incoming request) {
            requests.add(request);
            if (isChange(request)) {
                lastChange = request;
            } else {
                queries.add(request);
            }
        }

        Incoming remove() {
            Incoming oldest = requests.remove();
            queries.remove(oldest);
            return oldest;
        }

        private static boolean isChange(Incoming request) {
            // The code is compared, since a request may have one that names no method.
            int method = request.mad().get(Mad.METHOD);
            return method == Method.SET.code() || method == Method.DELETE.code();
        }
    }
}
