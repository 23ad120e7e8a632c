package dev.heddle.manager.counters;

import com.google.common.math.LongMath;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.model.topology.PortId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The errors that a port has counted between two polls.
 *
 * @param counts of the counters that rose
 */
record ErrorRise(PortId port, long fromNanos, long toNanos, Map<PortCounter, Long> counts) {

    /** Empty for a healthy port. A total can only be compared with an earlier one, so a first reading shows nothing. */
    static Optional<ErrorRise> between(PortId port, Reading earlier, Reading later) {
        Map<PortCounter, Long> counts = new EnumMap<>(PortCounter.class);
        for (PortCounter counter : PortCounter.ALL) {
            long rise = later.total(counter) - earlier.total(counter);
            boolean ofAnOutage = counter == PortCounter.TRANSMIT_DISCARDS && !later.isSettledSince(earlier);
            if (counter.countsErrors() && rise > 0 && !ofAnOutage) {
                counts.put(counter, rise);
            }
        }
        return counts.isEmpty()
                ? Optional.empty()
                : Optional.of(new ErrorRise(port, earlier.nanos(), later.nanos(), counts));
    }

    long of(PortCounter counter) {
        return counts.getOrDefault(counter, 0L);
    }

    double sum(List<PortCounter> counters) {
        return counters.stream().mapToDouble(this::of).sum();
    }

    /** With a later one of the same port. */
    ErrorRise plus(ErrorRise later) {
        Map<PortCounter, Long> sums = new EnumMap<>(counts);
        later.counts.forEach((counter, rise) -> sums.merge(counter, rise, LongMath::saturatedAdd));
        return new ErrorRise(port, fromNanos, later.toNanos, sums);
    }
}
