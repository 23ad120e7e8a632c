package dev.heddle.manager.sweep;

import com.google.common.collect.Comparators;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The links between switches that flap, or whose ports cannot be configured. The sweep's thread owns it. */
final class UnreliableLinks {
    private static final int FAILURES_BEFORE_HOLD = 3;
    private static final Duration FIRST_HOLD = Duration.ofSeconds(30);
    private static final Duration MAX_HOLD = Duration.ofHours(1);

    /** A link that has behaved for this long after its last failure or hold starts with a clean record. */
    private static final Duration PROBATION = Duration.ofMinutes(5);

    private record Flaps(int count, long heldUntil) {}

    private final Ticker ticker;
    private final Map<Link, Flaps> flaps = new HashMap<>();
    private Map<PortId, Integer> failedSweeps = Map.of();

    UnreliableLinks(Ticker ticker) {
        this.ticker = ticker;
    }

    void noteInterruptions(Collection<Link> links) {
        long now = ticker.nanos();
        flaps.values().removeIf(record -> now - record.heldUntil() > PROBATION.toNanos());
        for (Link link : links) {
            int count = downs(link) + 1;
            flaps.put(link, new Flaps(count, now + holdAfter(count).toNanos()));
        }
    }

    /** Notes the ports whose writes failed in a sweep; number 0 stands for all ports of a switch. */
    void noteFailures(Collection<PortId> ports) {
        Map<PortId, Integer> inARow = new HashMap<>();
        ports.forEach(port -> inARow.put(port, failedSweeps.getOrDefault(port, 0) + 1));
        failedSweeps = inARow;
    }

    /** Takes over the hold that an earlier master began this long ago, for this many downs. */
    void restore(Link link, int downs, Duration ago) {
        if (downs > downs(link)) {
            flaps.put(
                    link,
                    new Flaps(
                            downs, ticker.nanos() + holdAfter(downs).minus(ago).toNanos()));
        }
    }

    Set<Link> in(Topology topology) {
        return flaps.keySet().stream().noneMatch(this::isFlapping) && failedSweeps.isEmpty()
                ? Set.of()
                : topology.links().stream()
                        .filter(link -> (isFlapping(link) || isStubborn(link)) && topology.joinsSwitches(link))
                        .collect(Collectors.toSet());
    }

    int downs(Link link) {
        Flaps record = flaps.get(link);
        return record == null ? 0 : record.count();
    }

    /** Zero or less for a link that does not flap. */
    long nanosUntilSteady(Link link) {
        Flaps record = flaps.get(link);
        return record == null ? 0 : record.heldUntil() - ticker.nanos();
    }

    boolean isStubborn(Link link) {
        return !failedSweeps.isEmpty() && (isStubborn(link.a()) || isStubborn(link.b()));
    }

    static Duration holdAfter(int failures) {
        if (failures < FAILURES_BEFORE_HOLD) {
            return Duration.ZERO;
        }
        Duration doubled = FIRST_HOLD.multipliedBy(1L << Math.min(failures - FAILURES_BEFORE_HOLD, Short.SIZE));
        return Comparators.min(doubled, MAX_HOLD);
    }

    private boolean isFlapping(Link link) {
        return nanosUntilSteady(link) > 0;
    }

    private boolean isStubborn(PortId port) {
        return Math.max(failedSweeps.getOrDefault(port, 0), failedSweeps.getOrDefault(new PortId(port.node(), 0), 0))
                >= FAILURES_BEFORE_HOLD;
    }
}
