package dev.heddle.manager.subnet;

import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.ReopenablePort;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.sweep.schedule.Batching;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Opens the subnet's port again after a reset of its adapter. It runs between sweeps, so that none spans two openings. */
final class PortRecovery {
    private static final Logger LOG = System.getLogger(PortRecovery.class.getName());
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final String subnet;
    private final ReopenablePort port;
    private final Ticker ticker;
    private final Runnable rejoin;
    private @Nullable String reported;
    private long nextAttempt;

    /** @param rejoin does what a start does once the port is open */
    PortRecovery(String subnet, ReopenablePort port, Ticker ticker, Runnable rejoin) {
        this.subnet = subnet;
        this.port = port;
        this.ticker = ticker;
        this.rejoin = rejoin;
    }

    /** Makes an attempt if one is due, and returns the nanoseconds until the next. */
    long step() {
        String failure = port.failure();
        if (failure == null) {
            return Batching.NEVER;
        }
        // The pause before the first attempt lets a sweep withdraw what was known of the fabric.
        if (reported == null) {
            nextAttempt = ticker.nanos() + PAUSE.toNanos();
        }
        if (!failure.equals(reported)) {
            reported = failure;
            LOG.log(Level.ERROR, subnet + ": " + failure + ". The port is tried again every second.");
        }
        if (nextAttempt - ticker.nanos() <= 0) {
            attempt();
            nextAttempt = ticker.nanos() + PAUSE.toNanos();
        }
        return nextAttempt - ticker.nanos();
    }

    private void attempt() {
        if (!port.reopen()) {
            return;
        }
        try {
            rejoin.run();
        } catch (PortException e) {
            port.giveUp(e);
            return;
        }
        reported = null;
        LOG.log(Level.INFO, subnet + ": attached again to " + port.local());
    }
}
