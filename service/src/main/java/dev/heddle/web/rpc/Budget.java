package dev.heddle.web.rpc;

import com.google.common.util.concurrent.AtomicLongMap;
import dev.heddle.api.v1.ErrorReason;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The threads, processors and memory that one class of calls may take. A {@link Ticket} draws on it. */
public final class Budget {
    /** Why a call was ended before its answer. */
    public enum Refusal {
        CALLS("too many calls are under way; try again"),
        PROCESSORS("too many calls are waiting for a processor; try again, or ask for smaller pages"),
        MEMORY("other requests and answers hold all the memory that they may; try again, or ask for less"),
        SLOW_CLIENT("the request was sent, or its answer taken, too slowly"),
        CLIENT_GONE("the caller has closed its connection");

        private final String message;

        Refusal(String message) {
            this.message = message;
        }
    }

    /**
     * @param smallTurns how many small calls may compute at once
     * @param largeTurns likewise for large calls, which queue apart so that small ones need not wait for them
     * @param bytes for what calls hold beyond {@link Limits#MAX_SMALL_CALL_BYTES} each
     */
    record Size(int smallTurns, int largeTurns, long bytes, Duration maxQueueTime) {}

    private final Size size;
    private final Semaphore calls = new Semaphore(Limits.MAX_CALLS);
    private final Semaphore largeQueue = new Semaphore(Limits.MAX_QUEUED_LARGE_CALLS);
    private final Semaphore smallTurns;
    private final Semaphore largeTurns;
    private final AtomicLong heldBytes = new AtomicLong();
    private final AtomicLongMap<Refusal> refusals = AtomicLongMap.create();

    Budget(Size size) {
        this.size = size;
        this.smallTurns = new Semaphore(size.smallTurns(), /* fair= */ true);
        this.largeTurns = new Semaphore(size.largeTurns(), /* fair= */ true);
    }

    public int calls() {
        return Limits.MAX_CALLS - calls.availablePermits();
    }

    public int queuedCalls() {
        return smallTurns.getQueueLength() + largeTurns.getQueueLength();
    }

    public long heldBytes() {
        return heldBytes.get();
    }

    public long refusals(Refusal reason) {
        return refusals.get(reason);
    }

    /** Counts the refusal, and returns what the caller is told. */
    StatusRuntimeException refuse(Refusal reason) {
        refusals.incrementAndGet(reason);
        return Errors.of(ErrorReason.BUSY, reason.message);
    }

    void enter() {
        if (!calls.tryAcquire()) {
            throw refuse(Refusal.CALLS);
        }
    }

    void leave() {
        calls.release();
    }

    /** Each of the three ways to take a turn returns what must be released to give it back. */
    Semaphore takeSmallTurn() throws InterruptedException {
        return takeInTime(smallTurns);
    }

    Semaphore takeLargeTurn() throws InterruptedException {
        if (!largeQueue.tryAcquire()) {
            throw refuse(Refusal.PROCESSORS);
        }
        try {
            return takeInTime(largeTurns);
        } finally {
            largeQueue.release();
        }
    }

    /** An answer that has begun is not broken off for want of a processor. */
    Semaphore takeTurnToGoOn() throws InterruptedException {
        smallTurns.acquire();
        return smallTurns;
    }

    /** Past the size of an upload a call pays half of the memory at most, so that any answer fits in a small heap. */
    long chargeFor(long bytes) {
        return Math.min(
                Math.max(0, bytes - Limits.MAX_SMALL_CALL_BYTES), Math.max(Limits.MAX_REQUEST_BYTES, size.bytes() / 2));
    }

    void takeBytes(long bytes) {
        if (bytes > 0 && !fits(heldBytes.getAndUpdate(held -> fits(held, bytes) ? held + bytes : held), bytes)) {
            throw refuse(Refusal.MEMORY);
        }
    }

    void overdrawBytes(long bytes) {
        heldBytes.addAndGet(bytes);
    }

    void returnBytes(long bytes) {
        heldBytes.addAndGet(-bytes);
    }

    private boolean fits(long held, long bytes) {
        return held + bytes <= size.bytes();
    }

    private Semaphore takeInTime(Semaphore turns) throws InterruptedException {
        if (!turns.tryAcquire(size.maxQueueTime().toNanos(), TimeUnit.NANOSECONDS)) {
            throw refuse(Refusal.PROCESSORS);
        }
        return turns;
    }
}
