package dev.heddle.ib.transport;

import java.time.Duration;

/**
 * The transport's limits and timeouts. Each window is a number of requests in flight.
 *
 * @param smpWindow small by default, because switches drop management packets that they have no buffer for
 * @param timeout the wait for each attempt
 * @param retries the attempts after the first
 */
public record TransportSettings(
        int smpWindow, int performanceWindow, int administrationWindow, Duration timeout, int retries) {
    public static final int MAX_WINDOW = 1024;
    public static final int MAX_RETRIES = 100;
    private static final Duration MAX_TIMEOUT = Duration.ofMinutes(1);

    public static final TransportSettings DEFAULT = new TransportSettings(4, 16, 16, Duration.ofMillis(200), 3);

    public TransportSettings {
        for (int window : new int[] {smpWindow, performanceWindow, administrationWindow}) {
            if (window < 1 || window > MAX_WINDOW) {
                throw new IllegalArgumentException("a window holds 1 to " + MAX_WINDOW + " MADs, not " + window);
            }
        }
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(MAX_TIMEOUT) > 0) {
            throw new IllegalArgumentException("the MAD timeout must be between 1 ms and 1 minute");
        }
        if (retries < 0 || retries > MAX_RETRIES) {
            throw new IllegalArgumentException("MAD retries run from 0 to " + MAX_RETRIES + ", not " + retries);
        }
    }

    public TransportSettings withSmpWindow(int window) {
        return new TransportSettings(window, performanceWindow, administrationWindow, timeout, retries);
    }

    public TransportSettings withTimeout(Duration wait, int retryCount) {
        return new TransportSettings(smpWindow, performanceWindow, administrationWindow, wait, retryCount);
    }
}
