package dev.heddle.manager.sa;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.Lid;
import dev.heddle.ib.transport.Incoming;
import dev.heddle.manager.sa.SaCounters.RequestOutcome;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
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
    private final Map<Lid, Set<Incoming>> bySender = new HashMap<>();

    @GuardedBy("this")
    private final Queue<Set<Incoming>> turns = new ArrayDeque<>();

    @GuardedBy("this")
    private int size;

    /** Returns why the request was dropped, if it was. */
    synchronized Optional<RequestOutcome> offer(Incoming request) {
        Set<Incoming> own = bySender.get(request.from().lid());
        if (own != null && own.contains(request)) {
            return Optional.of(RequestOutcome.DROPPED_DUPLICATE);
        }
        if (size == MAX || (own != null && own.size() == MAX_PER_PORT)) {
            return Optional.of(RequestOutcome.DROPPED_OVERLOAD);
        }
        if (own == null) {
            own = new LinkedHashSet<>(2);
            bySender.put(request.from().lid(), own);
            turns.add(own);
        }
        size++;
        own.add(request);
        return Optional.empty();
    }

    synchronized @Nullable Incoming poll() {
        Set<Incoming> own = turns.poll();
        if (own == null) {
            return null;
        }
        Iterator<Incoming> oldest = own.iterator();
        Incoming request = oldest.next();
        oldest.remove();
        size--;
        if (own.isEmpty()) {
            bySender.remove(request.from().lid());
        } else {
            turns.add(own);
        }
        return request;
    }

    synchronized int size() {
        return size;
    }
}
