package dev.heddle.manager.sweep.schedule;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;

/** Tells when a burst of events has been quiet long enough, or has gone on too long, to be dealt with. */
public final class Batching {
    public static final long NEVER = Long.MAX_VALUE;

    private final long quietNanos;
    private final long maxAgeNanos;

    @GuardedBy("this")
    private boolean pending;

    @GuardedBy("this")
    private long first;

    @GuardedBy("this")
    private long last;

    public Batching(Duration quiet, Duration maxAge) {
        quietNanos = quiet.toNanos();
        maxAgeNanos = maxAge.toNanos();
    }

    public synchronized void note(long now) {
        first = pending ? first : now;
        last = now;
        pending = true;
    }

    /** Zero or less when the batch is due; {@link #NEVER} when there is none. */
    public synchronized long nanosUntilDue(long now) {
        return pending ? Math.min(last + quietNanos - now, first + maxAgeNanos - now) : NEVER;
    }

    public synchronized void clear() {
        pending = false;
    }
}
