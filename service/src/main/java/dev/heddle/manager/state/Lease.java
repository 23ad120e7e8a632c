package dev.heddle.manager.state;

import dev.heddle.ib.port.Ticker;
import java.time.Duration;

/**
 * The time for which a master knows that no other has changed the partitions. It runs from a moment at which no other
 * held the epoch, and whoever takes the epoch lets it run out before changing any. Any thread may use it.
 */
final class Lease {
    static final Duration LENGTH = Duration.ofSeconds(2);

    /** A standby's word may have waited in a queue for as long as a lease before it extended one. */
    private static final Duration WAIT_FOR_OTHERS = LENGTH.multipliedBy(2);

    private final Ticker ticker;
    private long end;
    private long othersEnd;

    Lease(Ticker ticker) {
        this.ticker = ticker;
        end = ticker.nanos();
        othersEnd = end;
    }

    synchronized boolean isValid() {
        return ticker.nanos() - end < 0;
    }

    /** The database has shown that this manager held the epoch at that time. */
    synchronized void renew(long from) {
        end += Math.max(0, from + LENGTH.toNanos() - end);
    }

    /** No other manager was master at that time. After a gap that proves nothing: one may have come and gone. */
    synchronized void extend(long from) {
        if (isValid()) {
            renew(from);
        }
    }

    synchronized void revoke() {
        end = ticker.nanos();
    }

    /** This manager has just taken the epoch, and another may still hold a lease. */
    synchronized void outwaitOthers() {
        othersEnd = ticker.nanos() + WAIT_FOR_OTHERS.toNanos();
    }

    synchronized Duration untilExclusive() {
        return Duration.ofNanos(Math.max(0, othersEnd - ticker.nanos()));
    }
}
