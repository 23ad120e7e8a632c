package dev.heddle.manager.event;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.event.EventType.Severity;
import dev.heddle.model.topology.PortId;
import java.time.Instant;
import java.util.Collections;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which events are wanted. Every part must fit, and an empty set fits all.
 *
 * @param start inclusive
 * @param end exclusive
 * @param linkEnds ports at either end of the wanted links
 * @param partitions in their limited form
 */
public record EventFilter(
        Set<EventType> types,
        Severity least,
        Instant start,
        Instant end,
        Set<String> actors,
        Set<Guid> nodes,
        Set<PortId> linkEnds,
        Set<PKey> partitions,
        Set<String> jobs)
        implements Predicate<Event> {
    @Override
    public boolean test(Event event) {
        return (types.isEmpty() || types.contains(event.type()))
                && event.severity().compareTo(least) >= 0
                && !event.time().isBefore(start)
                && event.time().isBefore(end)
                && (actors.isEmpty() || actors.contains(event.actor()))
                && (jobs.isEmpty() || jobs.contains(event.subject().job()))
                && (partitions.isEmpty()
                        || !Collections.disjoint(partitions, event.subject().partitions()))
                && (nodes.isEmpty() || event.ports().stream().anyMatch(port -> nodes.contains(port.node())))
                && (linkEnds.isEmpty() || event.ports().stream().anyMatch(linkEnds::contains));
    }
}
