package dev.heddle.manager.event;

import com.google.common.collect.RangeSet;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.event.EventType.Severity;
import dev.heddle.model.topology.PortId;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which events are wanted. Every part must fit, and an empty set fits all.
 *
 * @param start inclusive
 * @param end exclusive
 * @param linkEnds ports at either end of the wanted links
 * @param partitions by P_Key in its limited form, the ids of the time in which that key is meant
 */
public record EventFilter(
        Set<EventType> types,
        Severity least,
        Instant start,
        Instant end,
        Set<String> actors,
        Set<Guid> nodes,
        Set<PortId> linkEnds,
        Map<PKey, RangeSet<Long>> partitions,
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
                && (partitions.isEmpty() || isOfPartitions(event))
                && (nodes.isEmpty() || event.ports().stream().anyMatch(port -> nodes.contains(port.node())))
                && (linkEnds.isEmpty() || event.ports().stream().anyMatch(linkEnds::contains));
    }

    private boolean isOfPartitions(Event event) {
        return event.subject().partitions().stream()
                .map(partitions::get)
                .anyMatch(ids -> ids != null && ids.contains(event.sequence()));
    }
}
