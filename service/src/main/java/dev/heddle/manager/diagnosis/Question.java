package dev.heddle.manager.diagnosis;

import dev.heddle.manager.event.Event;
import dev.heddle.manager.history.Episode;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.job.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whom a diagnosis is about, and which time.
 *
 * @param nodes the adapters and switches that were named, or those of a job that has ended
 * @param jobId empty for none
 * @param running that job, unless it has ended
 * @param isPast whether the time ends before now, so that what has ended since counts in full
 * @param unknownNames those that were given and fit nothing
 */
public record Question(
        List<Node> nodes,
        String jobId,
        @Nullable Job running,
        Instant start,
        Instant end,
        boolean isPast,
        List<String> unknownNames) {
    private static final Duration DEFAULT_SPAN = Duration.ofDays(1);

    /** About these nodes, or with none about the whole fabric. */
    public static Question about(List<Node> nodes, @Nullable Instant start, @Nullable Instant end, Instant now) {
        Instant last = end == null || end.isAfter(now) ? now : end;
        return new Question(
                nodes, "", null, start == null ? last.minus(DEFAULT_SPAN) : start, last, last.isBefore(now), List.of());
    }

    /**
     * About a job, and these nodes besides. One that has ended is known by its events, or else by the episodes that
     * name it. Empty if nothing tells of it.
     */
    public static Optional<Question> aboutJob(
            String id, List<Node> nodes, @Nullable Instant start, @Nullable Instant end, Evidence evidence) {
        Optional<Job> running =
                evidence.jobs().stream().filter(job -> job.id().equals(id)).findAny();
        if (running.isPresent()) {
            return Optional.of(
                    about(nodes, Objects.requireNonNullElse(start, running.get().createTime()), end, evidence.now())
                            .withJob(id, running.get()));
        }
        Optional<EndedJob> ended = EndedJob.find(id, evidence);
        if (ended.isEmpty() && nodes.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(about(
                        nodes.isEmpty() ? ended.get().nodes() : nodes,
                        start != null ? start : ended.map(EndedJob::start).orElse(null),
                        end != null ? end : ended.map(EndedJob::end).orElse(null),
                        evidence.now())
                .withJob(id, null));
    }

    private Question withJob(String id, @Nullable Job job) {
        return new Question(nodes, id, job, start, end, isPast, unknownNames);
    }

    public Question withUnknownNames(List<String> names) {
        return new Question(nodes, jobId, running, start, end, isPast, List.copyOf(names));
    }

    boolean isAboutAll() {
        return nodes.isEmpty() && jobId.isEmpty();
    }

    boolean isAboutEndedJob() {
        return !jobId.isEmpty() && running == null;
    }

    /** An unknown beginning counts as long ago, and no end as lasting. */
    boolean overlaps(@Nullable Instant from, @Nullable Instant to) {
        return (from == null || !isPast || !from.isAfter(end)) && (to == null || !to.isBefore(start));
    }

    boolean overlaps(Episode episode) {
        return overlaps(episode.start(), episode.over() ? episode.last() : null);
    }

    boolean includes(Event event) {
        return overlaps(event.time(), event.time());
    }
}
