package dev.heddle.manager.counters;

import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.history.ErrorCounts;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Finds what a link counted between one manager's last reading and the next one's first. */
final class UnwatchedErrors {
    private static final List<PortCounter> COUNTERS = Stream.concat(
                    LinkHealth.LINK_ERRORS.stream(), Stream.of(PortCounter.LINK_DOWNED))
            .toList();

    private UnwatchedErrors() {}

    /** What the next manager compares with. */
    static ErrorCounts counts(Reading a, Reading b) {
        return new ErrorCounts(true, aboveZero(a::shown), aboveZero(b::shown));
    }

    /** Nothing for a link that has been down, as when a node restarted, since a link counts errors while it trains. */
    static List<Symptom> since(ErrorCounts last, Link link, Reading a, Reading b) {
        if (rise(last.a(), a, PortCounter.LINK_DOWNED) > 0 || rise(last.b(), b, PortCounter.LINK_DOWNED) > 0) {
            return List.of();
        }
        return Stream.concat(at(link.a(), last.a(), a), at(link.b(), last.b(), b))
                .sorted(Symptom.WORST_FIRST)
                .toList();
    }

    /** A counter that has fallen was cleared, and then nothing tells what the port's counts are worth. */
    private static Stream<Symptom> at(PortId end, Map<PortCounter, Long> last, Reading first) {
        return COUNTERS.stream().anyMatch(counter -> rise(last, first, counter) < 0)
                ? Stream.empty()
                : LinkHealth.errorsOf(end, counter -> rise(last, first, counter)).stream();
    }

    private static long rise(Map<PortCounter, Long> last, Reading first, PortCounter counter) {
        return first.sampled(counter) - last.getOrDefault(counter, 0L);
    }

    private static Map<PortCounter, Long> aboveZero(ToLongFunction<PortCounter> values) {
        Map<PortCounter, Long> counts = new EnumMap<>(PortCounter.class);
        for (PortCounter counter : COUNTERS) {
            if (values.applyAsLong(counter) != 0) {
                counts.put(counter, values.applyAsLong(counter));
            }
        }
        return Map.copyOf(counts);
    }
}
