package dev.heddle.manager.counters;

import dev.heddle.ib.perf.PortCounter;
import java.time.Duration;

/** The rise of the error counters in this period and the one before. A healthy port needs no memory for either. */
record RecentErrors(long periodStart, long[] current, long[] previous) {
    private static final long PERIOD = Duration.ofMinutes(5).toNanos();
    private static final long[] NONE = new long[PortCounter.ALL.size()];

    static RecentErrors since(long nanos) {
        return new RecentErrors(nanos, NONE, NONE);
    }

    RecentErrors plus(long[] rises, long nanos) {
        long periods = (nanos - periodStart) / PERIOD;
        RecentErrors aged = periods == 0
                ? this
                : new RecentErrors(periodStart + periods * PERIOD, NONE, periods == 1 ? current : NONE);
        for (PortCounter counter : PortCounter.ALL) {
            if (counter.countsErrors() && rises[counter.index()] != 0) {
                long[] sums = aged.current.clone();
                sums[counter.index()] += rises[counter.index()];
                aged = new RecentErrors(aged.periodStart, sums, aged.previous);
            }
        }
        return aged;
    }

    long of(PortCounter counter) {
        return current[counter.index()] + previous[counter.index()];
    }
}
