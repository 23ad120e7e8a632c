package dev.heddle.ib.transport;

import java.util.Iterator;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A caller's stream of requests, and the count of those that have not ended yet. Guarded by the transport's lock. */
final class Batch<T> {
    private final Iterator<T> items;
    private final Function<T, Request> toRequest;
    private final BiConsumer<T, Outcome> callback;
    private final CountDownLatch done = new CountDownLatch(1);
    private int outstanding;
    private volatile @Nullable Throwable failure;

    Batch(Iterator<T> items, Function<T, Request> toRequest, BiConsumer<T, Outcome> callback) {
        this.items = items;
        this.toRequest = toRequest;
        this.callback = callback;
    }

    /** Null if there is no request now. There may be one later, unless the batch is done. */
    @Nullable
    Call next() {
        try {
            if (failure == null && items.hasNext()) {
                T item = items.next();
                Call call = new Call(toRequest.apply(item), outcome -> end(item, outcome));
                outstanding++;
                return call;
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        if (outstanding == 0) {
            done.countDown();
        }
        return null;
    }

    private void end(T item, Outcome outcome) {
        outstanding--;
        try {
            if (failure == null) {
                callback.accept(item, outcome);
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    /** Ends the batch at once. Its iterator and callback are not called again. */
    void cancel(String reason) {
        failure = new CancellationException(reason);
        done.countDown();
    }

    boolean isDone() {
        return done.getCount() == 0;
    }

    void await() throws InterruptedException {
        done.await();
    }

    /** Throws what the iterator or callback threw, on the thread of the caller that they belong to. */
    void rethrowFailure() {
        Throwable thrown = failure;
        if (thrown instanceof RuntimeException exception) {
            throw exception;
        }
        if (thrown instanceof Error error) {
            throw error;
        }
    }
}
