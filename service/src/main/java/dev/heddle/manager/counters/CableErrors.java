package dev.heddle.manager.counters;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The recent errors at each end of the links between switches, as far as they speak of the cable. Its owner guards it.
 * A healthy link takes no memory.
 */
final class CableErrors {
    /**
     * Left out are discards and overruns, which congestion and settings cause; remote physical errors, which count
     * packets that an earlier link spoiled; and corrected FEC blocks, which every fast link has.
     */
    private static final List<PortCounter> COUNTERS = List.of(
            PortCounter.SYMBOL_ERRORS,
            PortCounter.LINK_ERROR_RECOVERIES,
            PortCounter.RECEIVE_ERRORS,
            PortCounter.LINK_INTEGRITY_ERRORS,
            PortCounter.FEC_UNCORRECTABLE_BLOCKS);

    /** A link counts errors while it trains, and for a moment after. */
    private static final long SETTLING = Duration.ofSeconds(5).toNanos();

    private static final int SLICES = 24;

    /**
     * What one end has counted within the window. One fault raises several counters, so only the highest is taken.
     *
     * @param nanos the time in which it did, which is less than the window if the errors have just begun
     */
    record Count(PortId end, PortCounter counter, long errors, long nanos) {}

    /** The polls that ended within a short time of this one's first. */
    private record Slice(long firstNanos, ErrorRise rise) {}

    private final Map<PortId, Deque<Slice>> windows = new HashMap<>();

    /** Polls that began before these times do not count. */
    private final Map<Link, Long> settledAt = new HashMap<>();

    void noteTraining(Link link, long nanos) {
        settledAt.put(link, nanos + SETTLING);
    }

    /** Returns, for each link that has new errors, the count of the end that has more. */
    Map<Link, Count> add(Map<Link, List<ErrorRise>> rises, long window) {
        Map<Link, Count> counts = new TreeMap<>();
        rises.forEach((link, ofLink) -> {
            ofLink.stream()
                    .filter(rise -> rise.of(PortCounter.LINK_DOWNED) > 0)
                    .forEach(rise -> noteTraining(link, rise.toNanos()));
            Long settled = settledAt.get(link);
            ofLink.stream()
                    .filter(rise -> rise.sum(COUNTERS) > 0 && (settled == null || rise.fromNanos() - settled >= 0))
                    .map(rise -> add(rise, window))
                    .max(Comparator.comparingLong(Count::errors))
                    .ifPresent(count -> counts.put(link, count));
        });
        return counts;
    }

    private Count add(ErrorRise rise, long window) {
        Deque<Slice> slices = windows.computeIfAbsent(rise.port(), port -> new ArrayDeque<>());
        long now = rise.toNanos();
        slices.removeIf(slice -> now - slice.rise().toNanos() >= window);
        Slice last = slices.peekLast();
        if (last != null && now - last.firstNanos() < window / SLICES) {
            slices.removeLast();
            slices.add(new Slice(last.firstNanos(), last.rise().plus(rise)));
        } else {
            slices.add(new Slice(now, rise));
        }
        long nanos = Math.min(window, now - slices.getFirst().rise().fromNanos());
        return COUNTERS.stream()
                .map(counter -> new Count(rise.port(), counter, sum(slices, counter, window), Math.max(1, nanos)))
                .max(Comparator.comparingLong(Count::errors))
                .orElseThrow();
    }

    /** Of a port that was not read for longer than the window, only the window's share counts. */
    private static long sum(Deque<Slice> slices, PortCounter counter, long window) {
        return (long) slices.stream()
                .map(Slice::rise)
                .mapToDouble(rise -> (double) rise.of(counter)
                        * Math.min(1, (double) window / (double) Math.max(1, rise.toNanos() - rise.fromNanos())))
                .sum();
    }

    /** A link that returns starts afresh. */
    void forget(Link link) {
        windows.remove(link.a());
        windows.remove(link.b());
    }

    /** @param taken when the rises that have been added were taken */
    void age(long taken, long window, Topology topology, Readings readings) {
        windows.entrySet()
                .removeIf(port -> taken - port.getValue().getLast().rise().toNanos() >= window);
        settledAt
                .entrySet()
                .removeIf(link -> topology.has(link.getKey())
                        ? isReadBetween(link.getKey(), link.getValue(), taken, readings)
                        : taken - link.getValue() >= window);
    }

    private static boolean isReadBetween(Link link, long from, long to, Readings readings) {
        return Stream.of(link.a(), link.b())
                .allMatch(end -> readings.of(end)
                        .filter(last -> last.nanos() - from >= 0 && last.nanos() - to < 0)
                        .isPresent());
    }
}
