package dev.heddle.manager.diagnosis;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.heddle.ib.Guid;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.history.Episode;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.job.Job;
import dev.heddle.util.text.Counted;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hosts on which several jobs run. Those of the same jobs are one fault, with the congestion of their links. */
final class SharedHosts {
    private record Sharing(Set<String> jobs, Instant start) {}

    private final Evidence evidence;
    private final Question question;
    private final Map<Sharing, Map<Link, EndPort>> ports = new HashMap<>();
    private final Map<Link, Instant> starts = new HashMap<>();
    private final Set<Link> congestedNow;

    SharedHosts(Evidence evidence, Question question) {
        this.evidence = evidence;
        this.question = question;
        congestedNow = evidence.health().stream()
                .filter(health -> !question.isPast()
                        && health.symptoms().stream().anyMatch(symptom -> symptom.kind() == Symptom.Kind.CONGESTED))
                .map(LinkHealth::link)
                .collect(Collectors.toSet());
        ListMultimap<Guid, Job> jobsByPort = ArrayListMultimap.create();
        for (Job job : evidence.jobs()) {
            if (question.overlaps(job.createTime(), null)) {
                job.traffic().ports().forEach(port -> jobsByPort.put(port, job));
            }
        }
        Multimaps.asMap(jobsByPort).forEach((guid, jobs) -> {
            if (jobs.size() > 1) {
                evidence.snapshot().topology().endPort(guid).ifPresent(port -> add(port, jobs));
            }
        });
    }

    /** Whether a link's congestion, which ended at this time or lasts, is told with its host. */
    boolean explains(Link link, @Nullable Instant end) {
        Instant start = starts.get(link);
        return start != null && (end == null || end.isAfter(start));
    }

    Stream<Fault> faults() {
        return ports.entrySet().stream().map(shared -> fault(shared.getKey(), shared.getValue()));
    }

    private void add(EndPort port, List<Job> jobs) {
        PortId peer = port.port().peer();
        if (peer == null) {
            return;
        }
        Instant second =
                jobs.stream().map(Job::createTime).sorted().skip(1).findFirst().orElseThrow();
        Link link = new Link(port.id(), peer);
        starts.put(link, second);
        ports.computeIfAbsent(
                        new Sharing(jobs.stream().map(Job::id).collect(Collectors.toSet()), second),
                        first -> new TreeMap<>())
                .put(link, port);
    }

    private Fault fault(Sharing sharing, Map<Link, EndPort> shared) {
        long congested = shared.keySet().stream().filter(this::wasCongested).count();
        return new Fault(
                Fault.Kind.SHARED,
                Wording.hosts(shared.values().stream().map(EndPort::node).toList()),
                Wording.jobs(sharing.jobs()) + " run on the same hosts" + Wording.when(sharing.start(), null)
                        + ", and share " + Counted.of(shared.size(), "link") + " to them, of which "
                        + (congested == 0 ? "none" : congested) + (congested > 1 ? " have" : " has")
                        + " been congested",
                sharing.start(),
                null,
                (double) congested,
                List.copyOf(shared.keySet()),
                List.of(),
                List.of(),
                sharing.jobs(),
                Fault.Handling.NONE);
    }

    private boolean wasCongested(Link link) {
        return congestedNow.contains(link)
                || Stream.ofNullable(evidence.records().get(link))
                        .flatMap(record -> record.episodes().stream())
                        .filter(episode -> episode.kind() == Episode.Kind.CONGESTED && question.overlaps(episode))
                        .anyMatch(episode -> explains(link, episode.over() ? episode.last() : null));
    }
}
