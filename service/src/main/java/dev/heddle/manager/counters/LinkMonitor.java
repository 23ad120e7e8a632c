package dev.heddle.manager.counters;

import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.snapshot.Snapshot;
import java.time.Duration;
import java.time.InstantSource;

/** Goes over every link's last poll at an even pace. The tick thread owns it. */
public final class LinkMonitor {
    private final Readings readings;
    private final Ticker ticker;
    private final TrafficHistory traffic;
    private long lastPass;

    public LinkMonitor(Readings readings, Ticker ticker, InstantSource clock) {
        this.readings = readings;
        this.ticker = ticker;
        traffic = new TrafficHistory(ticker, clock);
        lastPass = ticker.nanos();
    }

    public TrafficHistory trafficHistory() {
        return traffic;
    }

    /** Two passes to a poll see every reading, however the two drift. */
    public void step(Snapshot snapshot, Duration pollInterval) {
        long now = ticker.nanos();
        if (!pollInterval.isZero() && now - lastPass >= pollInterval.toNanos() / 2) {
            lastPass = now;
            traffic.sample(snapshot.topology().links(), readings);
        }
    }
}
