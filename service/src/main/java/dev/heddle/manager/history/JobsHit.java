package dev.heddle.manager.history;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.Guid;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.policy.job.Job;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the jobs that crossed a link when an episode began. Routes move off a bad link, so it cannot be told later;
 * and it can take long, so the sweep leaves it to the history's thread.
 */
final class JobsHit {
    private static final int MAX_NAMED = 32;

    /** Each holds a whole snapshot. */
    private static final int MAX_WAITING = 4;

    private record Begun(Link link, Kind kind, Instant time) {}

    private record Moment(Snapshot snapshot, List<Job> jobs, List<Begun> episodes) {}

    @GuardedBy("this")
    private final Deque<Moment> waiting = new ArrayDeque<>();

    /** @param snapshot the last before the episode */
    synchronized void note(Link link, Kind kind, Instant time, Snapshot snapshot, List<Job> jobs) {
        if (jobs.isEmpty()) {
            return;
        }
        Moment last = waiting.peekLast();
        if (last == null || !last.snapshot().equals(snapshot)) {
            if (waiting.size() == MAX_WAITING) {
                return;
            }
            last = new Moment(snapshot, jobs, new ArrayList<>());
            waiting.add(last);
        }
        if (last.episodes().size() < LinkRecords.MAX_EPISODES) {
            last.episodes().add(new Begun(link, kind, time));
        }
    }

    private synchronized @Nullable Moment take() {
        return waiting.poll();
    }

    void enterInto(FabricRecord fabric) {
        for (Moment moment = take(); moment != null; moment = take()) {
            JobReport report = moment.snapshot().jobReport(moment.jobs());
            List<Set<Guid>> ports =
                    moment.jobs().stream().map(job -> job.traffic().ports()).toList();
            for (Begun begun : moment.episodes()) {
                List<String> ids = jobsOn(begun.link(), report, ports);
                fabric.update(
                        begun.link(),
                        record -> record.changing(episode -> episode.kind() == begun.kind()
                                        && episode.start().equals(begun.time())
                                ? episode.hitting(ids)
                                : episode));
            }
        }
    }

    private static List<String> jobsOn(Link link, JobReport report, List<Set<Guid>> ports) {
        return Stream.of(link.a(), link.b())
                .flatMapToInt(end -> jobsSendingFrom(end, report, ports))
                .sorted()
                .distinct()
                .limit(MAX_NAMED)
                .mapToObj(job -> report.jobs().get(job).id())
                .toList();
    }

    private static IntStream jobsSendingFrom(PortId end, JobReport report, List<Set<Guid>> ports) {
        SwitchGraph graph = report.graph();
        int sw = graph.indexOf(end.node());
        if (sw == SwitchGraph.NONE) {
            return graph.topology().port(end).stream()
                    .flatMapToInt(port -> IntStream.range(0, report.jobs().size())
                            .filter(job -> ports.get(job).contains(port.guid())));
        }
        int channel = graph.channel(sw, end.number());
        return channel == SwitchGraph.NONE
                ? IntStream.empty()
                : Arrays.stream(report.speeds().jobsOn(channel));
    }
}
