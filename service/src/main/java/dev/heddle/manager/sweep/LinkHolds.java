package dev.heddle.manager.sweep;

import com.google.common.collect.Comparators;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sweep.schedule.Batching;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.HeldLinks;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps routes off links between switches that flap, or whose ports cannot be configured, unless they are the only way. */
final class LinkHolds {
    private static final int FAILURES_BEFORE_HOLD = 3;
    private static final Duration FIRST_HOLD = Duration.ofSeconds(30);
    private static final Duration MAX_HOLD = Duration.ofHours(1);

    /** A link that has behaved for this long after its last failure or hold starts with a clean record. */
    private static final Duration PROBATION = Duration.ofMinutes(5);

    private record Flaps(int count, long heldUntil) {}

    private final EventLog events;
    private final Ticker ticker;
    private final Map<Link, Flaps> flaps = new HashMap<>();
    private Map<PortId, Integer> failedSweeps = Map.of();
    private Set<Link> held = Set.of();

    LinkHolds(EventLog events, Ticker ticker) {
        this.events = events;
        this.ticker = ticker;
    }

    void noteInterruptions(Collection<Link> links) {
        long now = ticker.nanos();
        flaps.values().removeIf(record -> now - record.heldUntil() > PROBATION.toNanos());
        for (Link link : links) {
            Flaps earlier = flaps.get(link);
            int count = earlier == null ? 1 : earlier.count() + 1;
            flaps.put(link, new Flaps(count, now + holdAfter(count).toNanos()));
        }
    }

    private static Duration holdAfter(int failures) {
        if (failures < FAILURES_BEFORE_HOLD) {
            return Duration.ZERO;
        }
        Duration doubled = FIRST_HOLD.multipliedBy(1L << Math.min(failures - FAILURES_BEFORE_HOLD, Short.SIZE));
        return Comparators.min(doubled, MAX_HOLD);
    }

    /** Notes the ports whose writes failed in a sweep; number 0 stands for all ports of a switch. */
    void noteFailures(Collection<PortId> ports) {
        Map<PortId, Integer> inARow = new HashMap<>();
        ports.forEach(port -> inARow.put(port, failedSweeps.getOrDefault(port, 0) + 1));
        failedSweeps = inARow;
    }

    /** The time until the first hold on a flapping link runs out. */
    long nanosUntilRelease() {
        long now = ticker.nanos();
        return held.stream()
                .filter(link -> !isStubborn(link))
                .map(flaps::get)
                .mapToLong(record -> record == null ? 0 : record.heldUntil() - now)
                .min()
                .orElse(Batching.NEVER);
    }

    /** The links that flap or cannot be configured. It announces those that routing now avoids, or uses again. */
Set<Link> review(Topology topology) {
 Set<Link> unreliable = flaps.keySet().stream().noneMatch(this::isFlapping) && failedSweeps.isEmpty()
   ? Set.of()
   : topology.links().stream().filter(link -> isFlapping(link) || isStubborn(link)).collect(Collectors.toSet());
 Set<Link> chosen = HeldLinks.among(unreliable, topology);
chosen.stream().filter(link -> !held.contains(link)).forEach(this::announceHold);
        held.stream()
                .filter(link -> !chosen.contains(link) && link.b().equals(topology.peerOf(link.a())))
                .forEach(link -> events.add(
                        EventType.LINK_RELEASED, "link " + link + " carries routes again", link.a(), link.b()));
        held = chosen;
return unreliable;
}

Set<Link> held() {
return held;
}

    private void announceHold(Link link) {
        Flaps record = flaps.get(link);
        String reason = isStubborn(link) || record == null
                ? "until its ports can be configured"
                : "for " + holdAfter(record.count()).toSeconds() + " s, as it has gone down " + record.count()
                        + " times";
        events.add(EventType.LINK_HELD, "link " + link + " is kept out of routing " + reason, link.a(), link.b());
    }

    private boolean isFlapping(Link link) {
        Flaps record = flaps.get(link);
        return record != null && record.heldUntil() - ticker.nanos() > 0;
    }

    private boolean isStubborn(Link link) {
        return !failedSweeps.isEmpty() && (isStubborn(link.a()) || isStubborn(link.b()));
    }

    private boolean isStubborn(PortId port) {
        return Math.max(failedSweeps.getOrDefault(port, 0), failedSweeps.getOrDefault(new PortId(port.node(), 0), 0))
                >= FAILURES_BEFORE_HOLD;
    }
}
