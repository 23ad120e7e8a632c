package dev.heddle.sim;

import java.time.Duration;

/**
 * How a simulated fabric is built.
 *
 * @param seed decides everything that varies: stale tables, mixed hardware and faults
 * @param simulatedTime whether waiting moves a virtual clock instead of taking time
 * @param keepLids whether end ports start with the LIDs that the topology gives them
 * @param mixed whether capabilities, quirks, MTUs, VLs, widths and speeds vary from node to node
 * @param training how long a link takes to come up
 * @param smpService how long a node works on one SMP
 * @param smpQueue how many SMPs a node holds while it works; it drops the rest
 */
public record SimSettings(
        long seed,
        boolean simulatedTime,
        boolean keepLids,
        boolean mixed,
        Duration training,
        Duration smpService,
        int smpQueue) {
    /** On the wall clock, for any number of threads. SMPs are answered at once. */
    public static final SimSettings REAL_TIME =
            new SimSettings(1, false, true, false, Duration.ofMillis(20), Duration.ZERO, 8);

    /** On a virtual clock, for one thread. The same seed and the same calls give the same run. */
    public static SimSettings simulated(long seed) {
        return new SimSettings(seed, true, true, false, Duration.ofMillis(20), Duration.ofNanos(20_000), 8);
    }

    public SimSettings withoutLids() {
        return new SimSettings(seed, simulatedTime, false, mixed, training, smpService, smpQueue);
    }

    public SimSettings withMixedHardware() {
        return new SimSettings(seed, simulatedTime, keepLids, true, training, smpService, smpQueue);
    }

    public SimSettings withTraining(Duration time) {
        return new SimSettings(seed, simulatedTime, keepLids, mixed, time, smpService, smpQueue);
    }
}
