package dev.heddle.ib.transport;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The requests in flight for one kind of traffic. Single requests go first and batches take turns, so that nothing
 * short waits for something long. Guarded by the transport's lock, apart from {@link #offer}.
 */
final class Window {
    static final int MAX_WAITING = 16_384;

    private final int size;
    private final Queue<Call> singles = new LinkedBlockingQueue<>(MAX_WAITING);
    private final Deque<Batch<?>> batches = new ArrayDeque<>();
    private int inFlight;

    Window(int size) {
        this.size = size;
    }

    boolean offer(Call call) {
        return singles.offer(call);
    }

    void add(Batch<?> batch) {
        batches.add(batch);
    }

    /** Admits the next request, if one waits and the window has room. */
    @Nullable
    Call admit() {
        if (inFlight == size) {
            return null;
        }
        Call call = singles.poll();
        for (int turns = batches.size(); call == null && turns > 0; turns--) {
            Batch<?> batch = batches.remove();
            call = batch.next();
            if (!batch.isDone()) {
                batches.add(batch);
            }
        }
        if (call != null) {
            inFlight++;
        }
        return call;
    }

    void release() {
        inFlight--;
    }

    void cancelBatches(String reason) {
        batches.forEach(batch -> batch.cancel(reason));
        batches.clear();
    }
}
