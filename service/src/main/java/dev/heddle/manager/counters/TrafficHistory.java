package dev.heddle.manager.counters;

import dev.heddle.ib.port.Ticker;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A day of each link's traffic, waiting and errors, as five 16-bit figures for each quarter of an hour. Where that would
 * pass {@link #MAX_BYTES}, the intervals double until it does not. Any thread may read it.
 */
public final class TrafficHistory {
    /** For the intervals that have ended. */
    static final long MAX_BYTES = 32L << 20;

    private static final long DAY = Duration.ofDays(1).toNanos();
    private static final long SHORTEST_INTERVAL = Duration.ofMinutes(15).toNanos();

    // A link's figures are its rates, in the order of LinkRates, and then its errors.
    private static final int RATES = 4;
    private static final int FIGURES = RATES + 1;

    /**
     * @param rates the means of the polls that could measure them
     * @param errors the rise of {@link LinkHealth#LINK_ERRORS} at both ends
     */
    public record Interval(Instant start, Instant end, LinkRates rates, OptionalDouble errors) {}

    /** An interval that has ended, with the figures of every link by its row. */
    private record Slice(Instant start, Instant end, long endNanos, char[] figures) {}

    private final Ticker ticker;
    private final InstantSource clock;
    private final Deque<Slice> slices = new ArrayDeque<>();
    private final Map<Link, Integer> rows = new HashMap<>();
    private final BitSet rowsInUse = new BitSet();

    // The running interval, by row and figure.
    private double[] sums = new double[0];
    private int[] samples = new int[0];

    /** By row, when the link was last sampled. */
    private long[] lastSeen = new long[0];

    private Instant start;
    private long startNanos;

    TrafficHistory(Ticker ticker, InstantSource clock) {
        this.ticker = ticker;
        this.clock = clock;
        start = clock.instant();
        startNanos = ticker.nanos();
    }

    /** Oldest first, and without the intervals in which nothing was measured. The last may still be running. */
    public synchronized List<Interval> of(Link link) {
        Integer row = rows.get(link);
        if (row == null) {
            return List.of();
        }
        int first = row * FIGURES;
        List<Interval> intervals = new ArrayList<>();
        for (Slice slice : slices) {
            if (first < slice.figures().length) {
                add(intervals, slice.start(), slice.end(), figure -> expand(slice.figures()[first + figure]));
            }
        }
        add(intervals, start, clock.instant(), figure -> running(first + figure));
        return intervals;
    }

    /**
     * Takes in the last poll. Calls should be evenly spaced, since each has the same weight in the means.
     *
     * @param errors since the last call, of the links that have any
     */
    synchronized void sample(List<Link> links, Readings readings, Map<Link, Double> errors) {
        long now = ticker.nanos();
        for (Link link : links) {
            int row = rows.computeIfAbsent(link, key -> newRow());
            lastSeen[row] = now;
            LinkRates rates = LinkRates.of(link, readings);
            int index = row * FIGURES;
            for (OptionalDouble rate : List.of(rates.aToBGbps(), rates.bToAGbps(), rates.aWait(), rates.bWait())) {
                if (rate.isPresent()) {
                    note(index, rate.getAsDouble());
                }
                index++;
            }
            Double count = errors.get(link);
            if (count != null || rates.gbps().isPresent()) {
                note(index, count == null ? 0 : count);
            }
        }
        if (now - startNanos >= intervalNanos(rowsInUse.length())) {
            endInterval(now);
        }
    }

    static long intervalNanos(int links) {
        long interval = SHORTEST_INTERVAL;
        while (interval < DAY && (long) links * FIGURES * Character.BYTES * Math.max(1, DAY / interval) > MAX_BYTES) {
            interval *= 2;
        }
        return interval;
    }

    private int newRow() {
        int row = rowsInUse.nextClearBit(0);
        rowsInUse.set(row);
        if (row == lastSeen.length) {
            int capacity = row + row / 4 + 16;
            sums = Arrays.copyOf(sums, capacity * FIGURES);
            samples = Arrays.copyOf(samples, capacity * FIGURES);
            lastSeen = Arrays.copyOf(lastSeen, capacity);
        }
        return row;
    }

    private void note(int index, double value) {
        sums[index] += value;
        samples[index]++;
    }

    private double running(int index) {
        if (samples[index] == 0) {
            return Double.NaN;
        }
        return index % FIGURES == RATES ? sums[index] : sums[index] / samples[index];
    }

    private void endInterval(long now) {
        char[] figures = new char[rowsInUse.length() * FIGURES];
        for (int index = 0; index < figures.length; index++) {
            figures[index] = compress(running(index));
        }
        Instant end = clock.instant();
        slices.add(new Slice(start, end, now, figures));
        slices.removeIf(slice -> now - slice.endNanos() >= DAY);
        Arrays.fill(sums, 0);
        Arrays.fill(samples, 0);
        start = end;
        startNanos = now;
        freeRows(now);
    }

    /** A row may go to another link once no slice has a figure in it. */
    private void freeRows(long now) {
        rows.values().removeIf(row -> {
            int index = row * FIGURES;
            boolean free = now - lastSeen[row] >= DAY && slices.stream().noneMatch(slice -> hasFigures(slice, index));
            rowsInUse.set(row, !free);
            return free;
        });
    }

    private static boolean hasFigures(Slice slice, int first) {
        return first < slice.figures().length
                && IntStream.range(first, first + FIGURES).anyMatch(i -> !Double.isNaN(expand(slice.figures()[i])));
    }

    private static void add(List<Interval> intervals, Instant start, Instant end, IntToDoubleFunction figure) {
        List<OptionalDouble> figures = IntStream.range(0, FIGURES)
                .mapToDouble(figure)
                .mapToObj(value -> Double.isNaN(value) ? OptionalDouble.empty() : OptionalDouble.of(value))
                .toList();
        if (figures.stream().anyMatch(OptionalDouble::isPresent)) {
            LinkRates rates = new LinkRates(figures.get(0), figures.get(1), figures.get(2), figures.get(3));
            intervals.add(new Interval(start, end, rates, figures.get(RATES)));
        }
    }

    /** The upper half of a float, rounded: its whole range, to within 0.4%, and whole numbers up to 256 exactly. */
    private static char compress(double value) {
        return (char) ((Float.floatToIntBits((float) value) + Short.MAX_VALUE) >>> Short.SIZE);
    }

    private static double expand(char figure) {
        return Float.intBitsToFloat(figure << Short.SIZE);
    }
}
