package dev.heddle.manager.counters;

import com.google.common.collect.Comparators;
import java.time.Duration;

/**
 * When a link between switches is routed around for its errors.
 *
 * @param errorRate the errors for each bit of the link's rate, at one end and over the window, that make a link bad
 * @param minErrors fewer in a window never do, however slow the link
 * @param probation how long a link must then count no error; it doubles with each repeat
 * @param maxProbation where the doubling ends, and also how long a link that has returned is remembered
 * @param maxUplinkShare of one switch's uplinks, the most that is held for errors
 * @param maxFabricShare the same of all links between switches
 */
public record BadLinkSettings(
        boolean hold,
        double errorRate,
        int minErrors,
        Duration window,
        Duration probation,
        Duration maxProbation,
        double maxUplinkShare,
        double maxFabricShare) {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofDays(30);

    public static final BadLinkSettings DEFAULT = new BadLinkSettings(
            true, 1e-14, 10, Duration.ofMinutes(12), Duration.ofMinutes(30), Duration.ofDays(1), 0.25, 0.01);

    public BadLinkSettings {
        checkShare("error-rate", errorRate);
        if (minErrors < 1) {
            throw new IllegalArgumentException("bad-links.min-errors: must be at least 1, not " + minErrors);
        }
        checkSpan("window", window, SHORTEST);
        checkSpan("probation", probation, SHORTEST);
        checkSpan("max-probation", maxProbation, probation);
        checkShare("max-uplink-share", maxUplinkShare);
        checkShare("max-fabric-share", maxFabricShare);
    }

    public BadLinkSettings withoutHolds() {
        return new BadLinkSettings(
                false, errorRate, minErrors, window, probation, maxProbation, maxUplinkShare, maxFabricShare);
    }

    /** The errors within the window that make a link of this data rate bad. */
    long threshold(double gbps) {
        return Math.max(minErrors, (long) Math.ceil(errorRate * gbps * 1e9 * (double) window.toSeconds()));
    }

    /** @param holds how often the link has been held, this time included */
    Duration probation(int holds) {
        return Comparators.min(probation.multipliedBy(1L << Math.min(holds - 1, Short.SIZE)), maxProbation);
    }

    private static void checkShare(String name, double value) {
        if (!(value >= 0 && value <= 1)) {
            throw new IllegalArgumentException("bad-links." + name + ": must be from 0 to 1, not " + value);
        }
    }

    private static void checkSpan(String name, Duration value, Duration least) {
        if (value.compareTo(least) < 0 || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    "bad-links." + name + ": must be from " + least.toSeconds() + "s to " + LONGEST.toDays() + "d");
        }
    }
}
