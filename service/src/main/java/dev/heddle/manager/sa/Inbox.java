package dev.heddle.manager.sa;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.Lid;
import dev.heddle.ib.transport.Incoming;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The SA requests that wait, from the transport's thread to the SA's. Ports take turns, so one that floods the SA
 * delays and loses only its own.
 */
final class Inbox {
    static final int MAX = 65_536;
    static final int MAX_PER_PORT = 2048;

    @GuardedBy("this")
    private final Map<Lid, Queue<Incoming>> bySender = new HashMap<>();

    @GuardedBy("this")
    private final Queue<Queue<Incoming>> turns = new ArrayDeque<>();

    @GuardedBy("this")
    private int size;

    synchronized boolean offer(Incoming request) {
        Queue<Incoming> own = bySender.get(request.from().lid());
        if (size == MAX || (own != null && own.size() == MAX_PER_PORT)) {
            return false;
        }
        if (own == null) {
            own = new ArrayDeque<>(2);
            bySender.put(request.from().lid(), own);
            turns.add(own);
        }
        size++;
        return own.add(request);
    }

    synchronized @Nullable Incoming poll() {
        Queue<Incoming> own = turns.poll();
        if (own == null) {
            return null;
        }
        Incoming request = own.remove();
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
