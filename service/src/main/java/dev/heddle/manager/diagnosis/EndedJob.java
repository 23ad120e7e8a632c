package dev.heddle.manager.diagnosis;

import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.Episode;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.job.Job;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the history still tells of the last job that had some id. A time that it does not tell is absent. */
record EndedJob(
        List<Node> nodes, @Nullable Instant start, @Nullable Instant end) {
    static Optional<EndedJob> find(String id, Evidence evidence) {
        List<Event> events = evidence.events()
                .get()
                .filter(event -> event.subject().job().equals(id))
                .toList();
        if (events.isEmpty()) {
            return evidence.records().values().stream()
                    .flatMap(record -> record.episodes().stream())
                    .filter(episode -> episode.jobs().contains(id))
                    .map(Episode::start)
                    .min(Comparator.naturalOrder())
                    .map(first -> new EndedJob(List.of(), first, null));
        }
        Event last = events.get(0);
        boolean isEnd = last.type() == EventType.JOB_EXPIRED || last.message().startsWith(Job.DELETED);
        return Optional.of(new EndedJob(
                events.stream()
                        .map(Event::ports)
                        .filter(ports -> !ports.isEmpty())
                        .findFirst()
                        .orElse(List.of())
                        .stream()
                        .map(PortId::node)
                        .distinct()
                        .flatMap(node -> evidence.whole().node(node).stream())
                        .toList(),
                events.stream()
                        .filter(event -> event.message().startsWith(Job.CREATED))
                        .findFirst()
                        .map(Event::time)
                        .orElse(null),
                isEnd ? last.time() : null));
    }
}
