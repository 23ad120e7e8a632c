package dev.heddle.policy.aliases;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Ticker;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Ports that wait for SMPs. One that fails waits twice as long each time. The registry's monitor guards it. */
final class PortBacklog {
    private static final long FIRST_RETRY = Duration.ofMillis(100).toNanos();
    private static final long MAX_RETRY = Duration.ofMinutes(1).toNanos();
    private static final int MAX_DOUBLINGS = 10;

    private record Retry(int failures, long due) {}

    private final Ticker ticker;
    private final Set<Guid> urgent = new LinkedHashSet<>();
    private final Set<Guid> untried = new LinkedHashSet<>();
    private final Map<Guid, Retry> failed = new LinkedHashMap<>();

    PortBacklog(Ticker ticker) {
        this.ticker = ticker;
    }

    void add(Guid port) {
        if (!failed.containsKey(port)) {
            untried.add(port);
        }
    }

    /** Lets a port go before the others, unless it has failed. */
    void hurry(Guid port) {
        if (untried.contains(port)) {
            urgent.add(port);
        }
    }

    boolean remove(Guid port) {
        urgent.remove(port);
        return untried.remove(port) || failed.remove(port) != null;
    }

    /** Returns how often the port has now failed in a row. */
    int fail(Guid port) {
        Retry last = failed.get(port);
        int before = last == null ? 0 : last.failures();
        if (remove(port)) {
            long pause = Math.min(FIRST_RETRY << Math.min(before, MAX_DOUBLINGS), MAX_RETRY);
            failed.put(port, new Retry(before + 1, ticker.nanos() + pause));
        }
        return before + 1;
    }

    boolean contains(Guid port) {
        return untried.contains(port) || failed.containsKey(port);
    }

    boolean isEmpty() {
        return untried.isEmpty() && failed.isEmpty();
    }

    /** Whether any port has failed less than so many times. */
    boolean anyBelow(int failures) {
        return !untried.isEmpty() || failed.values().stream().anyMatch(retry -> retry.failures() < failures);
    }

    List<Guid> due(int most) {
        long now = ticker.nanos();
        Set<Guid> ports = new LinkedHashSet<>();
        Stream<Guid> again = failed.entrySet().stream()
                .filter(entry -> entry.getValue().due() - now <= 0)
                .map(Map.Entry::getKey);
        for (Stream<Guid> next : List.of(urgent.stream(), again, untried.stream())) {
            next.limit(most - ports.size()).forEach(ports::add);
        }
        return List.copyOf(ports);
    }

    /** {@link Long#MAX_VALUE} if none waits. */
    long nanosUntilDue() {
        long now = ticker.nanos();
        return !untried.isEmpty()
                ? 0
                : failed.values().stream()
                        .mapToLong(retry -> retry.due() - now)
                        .min()
                        .orElse(Long.MAX_VALUE);
    }
}
