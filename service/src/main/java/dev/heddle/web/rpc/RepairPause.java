package dev.heddle.web.rpc;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Holds readers while a subnet repairs. When repairs follow each other without end, they run half of the time. */
final class RepairPause {
    static final Duration MAX_PAUSE = Duration.ofSeconds(2);

    private static final long POLL_MILLIS = 5;

    private final BooleanSupplier repairing;
    private final Ticker ticker;

    @GuardedBy("this")
    private boolean begun;

    @GuardedBy("this")
    private long start;

    RepairPause(BooleanSupplier repairing, Ticker ticker) {
        this.repairing = repairing;
        this.ticker = ticker;
    }

    void await() throws InterruptedException {
        while (isOn()) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    synchronized boolean isOn() {
        if (!repairing.getAsBoolean()) {
            begun = false;
            return false;
        }
        long now = ticker.read();
        if (!begun || now - start >= 2 * MAX_PAUSE.toNanos()) {
            begun = true;
            start = now;
        }
        return now - start < MAX_PAUSE.toNanos();
    }
}
