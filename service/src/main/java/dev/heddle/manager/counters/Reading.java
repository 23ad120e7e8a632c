package dev.heddle.manager.counters;

import dev.heddle.ib.perf.PortCounter;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A port's counters as of one poll. Totals only rise, whoever clears the port; data is in bytes. Immutable. */
public final class Reading {
    private static final int COUNTERS = PortCounter.ALL.size();

    /** A link discards packets while it is down and while it trains, which goes on for a moment after it is seen. */
    private static final long SETTLING = Duration.ofSeconds(5).toNanos();

    private final Instant time;
    private final long nanos;
    private final long[] totals;
    /** What the port itself showed, or 0 where this manager has cleared it since. */
    private final long[] shown;

    /** What the port showed before any such clearing. */
    private final long[] sampled;

    private final float[] rates;
    private final RecentErrors recent;
    // Sets of counters, by index.
    private final int wide;
    private final int offered;
    private final int stuck;
    private final boolean outdated;

    /** A poll that begins before this time overlaps the link's outage or training. */
    private final long settledAt;

    /** The first reading of a port starts from what the port has counted so far. */
    Reading(@Nullable Reading last, Sample sample, Instant time, long nanos) {
        this.time = time;
        this.nanos = nanos;
        this.totals = last == null ? new long[COUNTERS] : last.totals.clone();
        this.shown = last == null ? new long[COUNTERS] : last.shown.clone();
        this.sampled = shown;
        this.rates = new float[COUNTERS];
        this.wide = select(sample::isWide);
        this.offered = select(sample::has);
        this.outdated = false;
        Arrays.fill(rates, Float.NaN);
        long[] rises = new long[COUNTERS];
        for (PortCounter counter : PortCounter.ALL) {
            if (sample.has(counter)) {
                rises[counter.index()] = account(counter, sample, last);
            }
        }
        this.stuck = select(counter -> last != null && sample.isFull(counter) && rises[counter.index()] == 0);
        boolean wentDown = last != null && rises[PortCounter.LINK_DOWNED.index()] > 0;
        this.settledAt = last == null ? nanos : wentDown ? nanos + SETTLING : last.settledAt;
        if (last != null && !isSettledSince(last)) {
            rises[PortCounter.TRANSMIT_DISCARDS.index()] = 0;
        }
        this.recent = last == null ? RecentErrors.since(nanos) : last.recent.plus(rises, nanos);
    }

    private Reading(Reading other, long[] shown, boolean outdated, long settledAt) {
        this.time = other.time;
        this.nanos = other.nanos;
        this.totals = other.totals;
        this.shown = shown;
        this.sampled = other.sampled;
        this.settledAt = settledAt;
        this.rates = other.rates;
        this.recent = other.recent;
        this.wide = other.wide;
        this.offered = other.offered;
        this.stuck = other.stuck;
        this.outdated = outdated;
    }

    private long account(PortCounter counter, Sample sample, @Nullable Reading last) {
        int i = counter.index();
        long value = sample.value(counter);
        boolean clearedByOthers = Long.compareUnsigned(value, shown[i]) < 0;
        boolean comparable =
                last == null || (last.offers(counter) && contains(last.wide, counter) == sample.isWide(counter));
        long steps = !comparable ? 0 : clearedByOthers ? value : value - shown[i];
        long rise = counter.countsWords() ? steps * PortCounter.BYTES_PER_WORD : steps;
        shown[i] = value;
        totals[i] += rise;
        // A rate needs a complete count, which the port has only in this case.
        if (last != null && comparable && !clearedByOthers && !sample.isFull(counter) && nanos > last.nanos) {
            rates[i] = (float) (rise * 1e9 / (nanos - last.nanos));
        }
        return rise;
    }

    Reading cleared(Set<PortCounter> counters) {
        long[] zeroed = shown.clone();
        counters.forEach(counter -> zeroed[counter.index()] = 0);
        return new Reading(this, zeroed, outdated, settledAt);
    }

    Reading outdated() {
        return outdated ? this : new Reading(this, shown, true, settledAt);
    }

    /** For a port whose link was not Active at this time. */
    Reading inactiveAt(long when) {
        return new Reading(this, shown, outdated, when + SETTLING);
    }

    /** Whether the link has been up and trained ever since an earlier reading. */
    boolean isSettledSince(Reading earlier) {
        return earlier.nanos - settledAt >= 0;
    }

    long shown(PortCounter counter) {
        return shown[counter.index()];
    }

    long sampled(PortCounter counter) {
        return sampled[counter.index()];
    }

    long nanos() {
        return nanos;
    }

    public Instant time() {
        return time;
    }

    /** Whether the port has failed to answer a poll, or has left the fabric, since this reading. */
    public boolean isOutdated() {
        return outdated;
    }

    public boolean offers(PortCounter counter) {
        return contains(offered, counter);
    }

    /** Whether the counter is full and has not been cleared, so that nothing is known of what it misses. */
    public boolean isStuck(PortCounter counter) {
        return contains(stuck, counter);
    }

    /** Unsigned. */
    public long total(PortCounter counter) {
        return totals[counter.index()];
    }

    /** Per second between the last two polls; empty if the counter was full, or somebody else cleared it. */
    public OptionalDouble rate(PortCounter counter) {
        float rate = rates[counter.index()];
        return outdated || Float.isNaN(rate) ? OptionalDouble.empty() : OptionalDouble.of(rate);
    }

    /** How far an error counter has risen in the last five to ten minutes, without the discards of an outage. */
    public long recentRise(PortCounter counter) {
        return recent.of(counter);
    }

    private static int select(Predicate<PortCounter> test) {
        int set = 0;
        for (PortCounter counter : PortCounter.ALL) {
            set |= test.test(counter) ? 1 << counter.index() : 0;
        }
        return set;
    }

    private static boolean contains(int set, PortCounter counter) {
        return (set >>> counter.index() & 1) != 0;
    }
}
