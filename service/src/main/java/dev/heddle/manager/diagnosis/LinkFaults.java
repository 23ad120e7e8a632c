package dev.heddle.manager.diagnosis;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.heddle.analysis.JobSpeeds;
import dev.heddle.manager.counters.LinkHealth;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.diagnosis.Fault.Handling;
import dev.heddle.manager.diagnosis.Fault.Kind;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.snapshot.JobReport;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.util.text.Counted;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins all that is known against each link into one fault: its record, its counters now, and the load of jobs. */
final class LinkFaults {
    /** A host that restarts takes its link down twice. */
    static final int FLAPS = 3;

    private static final Duration RETRAINING = Duration.ofMinutes(1);

    /** One thing that is or was wrong with a link. */
    private record Part(
            Kind kind, @Nullable Instant start, @Nullable Instant end, double amount, String words) {
        boolean isNegligible() {
            return kind == Kind.ERRORS && amount < Fault.NEGLIGIBLE_ERRORS;
        }
    }

    private final Evidence evidence;
    private final Question question;
    private final Outages outages;
    private final SharedHosts sharedHosts;

    /** What holds at this moment, of which no beginning is known. */
    private final ListMultimap<Link, Part> present = ArrayListMultimap.create();

    /** @param jobs the places among the running jobs of those whose bottlenecks count */
    LinkFaults(Evidence evidence, Question question, Outages outages, int[] jobs) {
        this.evidence = evidence;
        this.question = question;
        this.outages = outages;
        this.sharedHosts = new SharedHosts(evidence, question);
        for (LinkHealth health : evidence.health()) {
            health.symptoms().stream()
                    .filter(symptom -> !symptom.usual())
                    .forEach(symptom -> present.put(health.link(), part(symptom)));
        }
        evidence.snapshot()
                .assessment()
                .heldLinks()
                .forEach(link -> present.put(link, now(Kind.HELD, 0, "held out of routing")));
        addBottlenecks(jobs);
        // A link is slow until somebody mends it, so it may have been so then. The rest is about this moment alone.
        present.values().removeIf(part -> question.isPast() && part.kind() != Kind.SLOW);
    }

    Stream<Fault> all() {
        return Stream.concat(
                Sets.union(evidence.records().keySet(), present.keySet()).stream()
                        .flatMap(link -> fault(link).stream()),
                Stream.concat(usuallySlow(), sharedHosts.faults()));
    }

    /** One fault for all the links that run at one usual rate. */
    private Stream<Fault> usuallySlow() {
        ListMultimap<String, Link> byRate = ArrayListMultimap.create();
        evidence.health()
                .forEach(health -> health.symptoms().stream()
                        .filter(Symptom::usual)
                        .forEach(symptom -> byRate.put(symptom.detail(), health.link())));
        return byRate.asMap().entrySet().stream()
                .map(rate -> new Fault(
                        Kind.SLOW,
                        Counted.of(rate.getValue().size(), "link"),
                        "each " + rate.getKey(),
                        null,
                        null,
                        0,
                        List.copyOf(rate.getValue()),
                        List.of(),
                        List.of(),
                        Set.of(),
                        Handling.NONE));
    }

    /** A link goes down for a moment when it changes its rate. */
    static boolean isRetraining(Episode down, List<Episode> episodes) {
        return down.kind() == Episode.Kind.DOWN
                && down.over()
                && !down.start().plus(RETRAINING).isBefore(down.last())
                && episodes.stream()
                        .filter(episode -> episode.kind() == Episode.Kind.SLOW)
                        .anyMatch(slow -> slow.start().equals(down.last())
                                || (slow.over() && slow.last().equals(down.last())));
    }

    private void addBottlenecks(int[] jobs) {
        if (jobs.length == 0) {
            return;
        }
        JobReport report = evidence.jobReport();
        JobSpeeds speeds = report.speeds();
        ListMultimap<Integer, String> slowed = ArrayListMultimap.create();
        for (int job : jobs) {
            int channel = speeds.bottleneck(job);
            if (channel != SwitchGraph.NONE && speeds.load(channel) > JobSpeeds.FULL) {
                slowed.put(channel, report.jobs().get(job).id());
            }
        }
        slowed.asMap().forEach((channel, ids) -> {
            double load = speeds.load(channel);
            String words = String.format(
                    Locale.ROOT,
                    "jobs offer it %.1f times its rate, which holds %s to %.0f%% of line rate",
                    load,
                    Wording.jobs(ids),
                    100 * JobSpeeds.speedAt(load));
            present.put(report.graph().link(channel), now(Kind.SHARED, load, words));
        });
    }

    private Optional<Fault> fault(Link link) {
        LinkHistory record = evidence.records().get(link);
        List<Episode> episodes = record == null ? List.of() : record.episodes();
        List<Part> parts = recorded(link, episodes);
        for (Part part : present.get(link)) {
            // A slow link's record tells when it began, even if that was after the time in question.
            boolean isRecorded = parts.stream().anyMatch(other -> other.kind() == part.kind() && other.end() == null)
                    || (part.kind() == Kind.SLOW
                            && episodes.stream().anyMatch(old -> old.kind() == Episode.Kind.SLOW && !old.over()));
            if (!isRecorded) {
                parts.add(part);
            }
        }
        parts.removeIf(part -> part.kind() == Kind.CONGESTED && sharedHosts.explains(link, part.end()));
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        boolean held = parts.stream().anyMatch(part -> part.kind() == Kind.HELD && part.end() == null);
        parts.sort(Comparator.comparing((Part part) -> part.isNegligible() && !held)
                .thenComparing(part -> !lasts(part, held) && !question.isPast())
                .thenComparing(Part::kind));
        Part worst = parts.get(0);
        return Optional.of(new Fault(
                worst.kind(),
                evidence.whole().labels().of(link),
                parts.stream().map(Part::words).collect(joining("; ")),
                worst.start(),
                lasts(worst, held) ? null : worst.end(),
                worst.amount(),
                List.of(link),
                List.of(),
                List.of(),
                // Routes may have left a link while it retrained, before it was seen to be slow.
                counted(episodes)
                        .filter(episode -> worst.kind().isLoad() == (episode.kind() == Episode.Kind.CONGESTED))
                        .flatMap(episode -> episode.jobs().stream())
                        .collect(Collectors.toSet()),
                new Handling(held, evidence.isDrained(link), evidence.acknowledgement(link))));
    }

    /** A link that is held carries nothing that could go wrong, so what it is held for is not over. */
    private static boolean lasts(Part part, boolean held) {
        return part.end() == null || (held && (part.kind() == Kind.ERRORS || part.kind() == Kind.FLAPPING));
    }

    private Stream<Episode> counted(List<Episode> episodes) {
        return episodes.stream().filter(episode -> question.overlaps(episode) && !outages.explains(episode));
    }

    private List<Part> recorded(Link link, List<Episode> episodes) {
        List<Part> parts = new ArrayList<>();
        counted(episodes)
                .collect(Collectors.groupingBy(episode -> kindOf(episode.kind())))
                .forEach((kind, ofKind) -> {
                    if (ofKind.size() >= FLAPS || !ofKind.stream().allMatch(down -> isRetraining(down, episodes))) {
                        parts.add(part(link, kind, ofKind));
                    }
                });
        return parts;
    }

    /** @param episodes oldest first */
    private Part part(Link link, Kind kind, List<Episode> episodes) {
        Episode last = episodes.get(episodes.size() - 1);
        Instant start = episodes.get(0).start();
        Instant end = episodes.stream().allMatch(Episode::over) ? last.last() : null;
        String when = Wording.when(start, end) + (episodes.size() > 1 ? ", " + episodes.size() + " times" : "");
        if (kind == Kind.MISSING_LINK && episodes.size() >= FLAPS) {
            // It still flaps for as long as the list of unhealthy links says so.
            boolean goesOn = present.get(link).stream().anyMatch(part -> part.kind() == Kind.FLAPPING);
            String words = "went down" + when + (end == null ? ", and is down now" : "");
            return new Part(Kind.FLAPPING, start, goesOn ? null : end, episodes.size(), words);
        }
        if (kind == Kind.ERRORS) {
            double count = episodes.stream().mapToDouble(Episode::amount).sum();
            String words = String.format(
                    Locale.ROOT,
                    "%,.0f %s%s (%s)",
                    count,
                    count == 1 ? "error" : "errors",
                    Wording.when(start, last.last()),
                    last.detail());
            return new Part(kind, start, end, count, words);
        }
        String words =
                switch (kind) {
                    case MISSING_LINK -> "down" + when;
                    case SLOW -> "slow" + when + " (" + last.detail() + ")";
                    case HELD -> "held out of routing" + when + " (" + last.detail() + ")";
                    default -> "congested" + when + " (" + last.detail() + ")";
                };
        return new Part(kind, start, end, last.amount(), words);
    }

    private Part part(Symptom symptom) {
        Kind kind =
                switch (symptom.kind()) {
                    case FLAPPING -> Kind.FLAPPING;
                    case ERRORS -> Kind.ERRORS;
                    case DEGRADED -> Kind.SLOW;
                    case CONGESTED -> Kind.CONGESTED;
                };
        String where =
                kind == Kind.SLOW ? "" : " at " + evidence.whole().labels().of(symptom.port());
        return now(kind, symptom.amount(), symptom.detail() + where);
    }

    private static Part now(Kind kind, double amount, String words) {
        return new Part(kind, null, null, amount, words);
    }

    private static Kind kindOf(Episode.Kind kind) {
        return switch (kind) {
            case DOWN -> Kind.MISSING_LINK;
            case SLOW -> Kind.SLOW;
            case ERRORS -> Kind.ERRORS;
            case CONGESTED -> Kind.CONGESTED;
            case HELD, HELD_FOR_ERRORS -> Kind.HELD;
        };
    }
}
