package dev.heddle.manager.diagnosis;

import com.google.common.collect.MinMaxPriorityQueue;
import dev.heddle.manager.counters.TrafficHistory.Interval;
import dev.heddle.manager.diagnosis.Diagnosis.Exposure;
import dev.heddle.manager.diagnosis.Diagnosis.Impact;
import dev.heddle.manager.diagnosis.Diagnosis.Outcome;
import dev.heddle.manager.diagnosis.Diagnosis.Severity;
import dev.heddle.manager.event.Event;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.drain.Drains;
import dev.heddle.util.text.Counted;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds all faults, keeps the worst of those that touch a question's hosts, and says what they mean. */
public final class Diagnoser {
    private static final int MAX_CHANGES = 50;
    private static final int IN_SUMMARY = 2;

    private final Evidence evidence;
    private final Question question;
    private final Paths paths;
    private final MinMaxPriorityQueue<Rating> worst;
    private Outcome outcome = Outcome.HEALTHY;
    private int count;
    private int serious;

    private Diagnoser(Evidence evidence, Question question, int maxFindings, Runnable checkpoint) {
        this.evidence = evidence;
        this.question = question;
        this.paths = question.isAboutAll()
                ? new AllPaths(evidence, question)
                : new HostPaths(evidence, question, checkpoint);
        this.worst = MinMaxPriorityQueue.orderedBy(Rating.WORST_FIRST)
                .maximumSize(maxFindings)
                .create();
    }

    /** @param checkpoint runs often, and may wait, or throw to end the work */
    public static Diagnosis diagnose(Evidence evidence, Question question, int maxFindings, Runnable checkpoint) {
        Diagnoser diagnoser = new Diagnoser(evidence, question, maxFindings, checkpoint);
        diagnoser.faults().forEach(fault -> {
            checkpoint.run();
            Rating.of(fault, diagnoser.paths, question).ifPresent(diagnoser::count);
        });
        return diagnoser.diagnosis(checkpoint);
    }

    private Stream<Fault> faults() {
        Outages outages = new Outages(evidence, question);
        LinkFaults links =
                new LinkFaults(evidence, question, outages, evidence.knowsRoutes() ? paths.jobs() : new int[0]);
        Stream<Fault> drains = evidence.drains().stream()
                .filter(drain -> question.overlaps(drain.createTime(), null))
                .flatMap(this::fault);
        return Stream.of(outages.faults().stream(), links.all(), drains, paths.unrouted().stream())
                .flatMap(faults -> faults);
    }

    /** A drain of what is missing shows with that. */
    private Stream<Fault> fault(Drain drain) {
        List<Link> links = Drains.linksOf(drain, evidence.snapshot().topology());
        if (links.isEmpty()) {
            return Stream.empty();
        }
        List<Node> cutOff = links.stream()
                .filter(evidence.avoided()::contains)
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .flatMap(end -> evidence.whole().node(end.node()).stream())
                .filter(Node::isHost)
                .toList();
        // A drain that was found in the switches has no creator and no time.
        Instant start = drain.createTime().equals(Instant.EPOCH) ? null : drain.createTime();
        return Stream.of(new Fault(
                Fault.Kind.DRAINED,
                drain.isSwitch()
                        ? evidence.whole().labels().of(drain.place())
                        : evidence.whole().labels().of(links.get(0)),
                "drained" + (drain.creator().isEmpty() ? "" : " by " + drain.creator()) + Wording.when(start, null)
                        + (drain.reason().isEmpty() ? "" : ": " + drain.reason()),
                start,
                null,
                links.size(),
                links,
                drain.isSwitch()
                        ? evidence.whole().node(drain.place().node()).stream().toList()
                        : List.of(),
                cutOff,
                Set.of(),
                new Fault.Handling(false, true, "")));
    }

    private void count(Rating rating) {
        worst.offer(rating);
        count++;
        if (rating.severity() != Severity.INFO) {
            serious++;
            outcome = rating.fault().isOver() && outcome != Outcome.IMPAIRED ? Outcome.RECOVERED : Outcome.IMPAIRED;
        }
    }

    private Diagnosis diagnosis(Runnable checkpoint) {
        List<Rating> shown = worst.stream().sorted(Rating.WORST_FIRST).toList();
        Sharers sharers = new Sharers(
                evidence, question, paths, shown.stream().map(Rating::fault).toList());
        List<Impact> findings = shown.stream()
                .map(rating -> {
                    checkpoint.run();
                    return impact(rating, sharers);
                })
                .toList();
        List<Impact> felt = findings.stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .toList();
        List<Event> changes = evidence.events()
                .get()
                .filter(new PathChanges(evidence, question, paths, felt))
                .toList();
        List<String> unknowns = Stream.of(Unknowns.ofNames(question), evidence.unknowns(), paths.unknowns())
                .flatMap(List::stream)
                .toList();
        int leftOut = question.unknownNames().size();
        return new Diagnosis(
                summary(felt, unknowns.isEmpty())
                        + (leftOut == 0 ? "" : " Left out: " + Counted.of(leftOut, "unknown host") + "."),
                outcome,
                findings,
                count,
                changes.stream().limit(MAX_CHANGES).toList(),
                changes.size(),
                unknowns,
                Wording.hosts(paths.nodes()));
    }

    private Impact impact(Rating rating, Sharers sharers) {
        Fault fault = rating.fault();
        if (fault.isUsualRate()) {
            return new Impact(
                    fault,
                    rating.severity(),
                    rating.exposure(),
                    fault.detail(),
                    Advice.on(rating, evidence),
                    List.of(),
                    "",
                    "",
                    List.of());
        }
        List<String> jobs = sharers.jobs(fault);
        List<EndPort> others = sharers.others(fault, jobs);
        return new Impact(
                fault,
                rating.severity(),
                rating.exposure(),
                fault.detail()
                        + trafficAround(fault)
                        + (rating.exposure() == Exposure.ROUTED && !rating.isLikely()
                                ? "; routes of these hosts cross it, but none that is known to carry much"
                                : ""),
                Advice.on(rating, evidence),
                jobs,
                Wording.hosts(sharers.ownHosts(fault)),
                Wording.hosts(others.stream().map(EndPort::node).toList()),
                sharers.partitions(others));
    }

    /** What a link carried in the whole intervals before and after its fault began, where both are still known. */
    private String trafficAround(Fault fault) {
        Instant start = fault.start();
        if (start == null
                || !fault.nodes().isEmpty()
                || fault.kind() == Fault.Kind.DRAINED
                || fault.kind() == Fault.Kind.SHARED) {
            return "";
        }
        List<Interval> intervals = evidence.traffic().apply(fault.links().get(0));
        Instant end = fault.end() == null ? Instant.MAX : fault.end();
        OptionalDouble before = meanGbps(intervals, interval -> !interval.end().isAfter(start));
        OptionalDouble during = meanGbps(
                intervals,
                interval -> !interval.start().isBefore(start) && !interval.end().isAfter(end));
        return before.isEmpty() || during.isEmpty() || Math.max(before.getAsDouble(), during.getAsDouble()) < 1
                ? ""
                : String.format(
                        Locale.ROOT,
                        "; it carried a mean of %.0f Gb/s before that began, and %.0f after",
                        before.getAsDouble(),
                        during.getAsDouble());
    }

    private static OptionalDouble meanGbps(List<Interval> intervals, Predicate<Interval> counts) {
        return intervals.stream()
                .filter(counts)
                .flatMapToDouble(interval -> interval.rates().gbps().stream())
                .average();
    }

    private String whom() {
        if (question.isAboutAll()) {
            return "the fabric";
        }
        if (!question.jobId().isEmpty()) {
            return "job " + question.jobId();
        }
        long hosts = Wording.hostCount(paths.nodes());
        List<String> others = paths.nodes().stream()
                .filter(node -> !node.isHost())
                .map(node -> evidence.whole().labels().of(node.guid()))
                .sorted()
                .toList();
        return others.isEmpty()
                ? Counted.of(hosts, "host")
                : (hosts == 0 ? "" : Counted.of(hosts, "host") + " and ") + "the links of "
                        + Wording.some(others, IN_SUMMARY);
    }

    private String summary(List<Impact> felt, boolean isAllKnown) {
        String whom = whom();
        if (felt.isEmpty()) {
            return "No fault was found for " + whom
                    + Wording.when(question.start(), question.isPast() ? question.end() : null)
                    + (count == 0 ? "" : ", and " + Counted.of(count, "lesser finding"))
                    + (isAllKnown ? "." : ", but not all is known.");
        }
        Set<String> jobs = felt.stream().flatMap(found -> found.jobs().stream()).collect(Collectors.toSet());
        return Counted.of(serious, "fault") + " for " + whom + ": "
                + felt.stream()
                        .limit(IN_SUMMARY)
                        .map(found -> found.fault().headline())
                        .collect(Collectors.joining("; "))
                + (serious > Math.min(IN_SUMMARY, felt.size())
                        ? "; and " + (serious - Math.min(IN_SUMMARY, felt.size())) + " more"
                        : "")
                + (jobs.isEmpty() ? "." : ". Hit: " + Wording.jobs(jobs) + ".");
    }
}
