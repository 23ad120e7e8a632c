package dev.heddle.manager.counters;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.heddle.manager.counters.Symptom.Kind;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.port.ForcedRates;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the links that need attention: by their ports, by their holds, and by what an earlier manager recorded. */
public final class HealthSurvey {
    /** As long as a port's own errors count as recent. */
    private static final Duration RECENT = Duration.ofMinutes(10);

    /** Fewer links than this may well have failed alike. */
    private static final int MIN_USUAL = 4;

    private final Readings readings;
    private final History history;
    private final Map<Link, LinkHold> holds;
    private final ForcedRates forced;
    private final Instant recent;

    public HealthSurvey(Readings readings, History history, List<LinkHold> holds, ForcedRates forced, Instant now) {
        this.readings = readings;
        this.history = history;
        this.holds = Maps.uniqueIndex(holds, LinkHold::link);
        this.forced = forced;
        recent = now.minus(RECENT);
    }

    /** Worst first. */
    public List<LinkHealth> of(Snapshot snapshot) {
        Topology topology = snapshot.topology();
        return topology.links().stream().collect(Collectors.partitioningBy(topology::joinsSwitches)).values().stream()
                .flatMap(sort -> markingUsual(sort.stream()
                        .map(link -> examine(link, snapshot.fabric()))
                        .toList()))
                .filter(health -> !health.symptoms().isEmpty())
                .sorted(LinkHealth.WORST_FIRST.thenComparing(LinkHealth::link))
                .toList();
    }

    /** A rate that most links have is that of the site's cables or settings, and must not bury the link that has failed. */
    private static Stream<LinkHealth> markingUsual(List<LinkHealth> ofOneSort) {
        Predicate<Symptom> alwaysSlow = symptom -> symptom.kind() == Kind.DEGRADED && symptom.start() == null;
        Multiset<String> rates = ofOneSort.stream()
                .flatMap(health -> health.symptoms().stream().filter(alwaysSlow))
                .map(Symptom::detail)
                .collect(ImmutableMultiset.toImmutableMultiset());
        int most = Math.max(MIN_USUAL, ofOneSort.size() / 2 + 1);
        return ofOneSort.stream()
                .map(health -> new LinkHealth(
                        health.link(),
                        health.symptoms().stream()
                                .map(symptom -> alwaysSlow.test(symptom) && rates.count(symptom.detail()) >= most
                                        ? symptom.asUsual()
                                        : symptom)
                                .sorted(Symptom.WORST_FIRST)
                                .toList(),
                        health.hold()));
    }

    private LinkHealth examine(Link link, Fabric fabric) {
        List<Symptom> symptoms = LinkHealth.examine(link, fabric, readings);
        symptoms.removeIf(symptom -> symptom.kind() == Kind.DEGRADED && forced.slows(link, fabric));
        List<Episode> episodes =
                history.linkRecord(link).map(LinkHistory::episodes).orElse(List.of());
        LinkHold hold = holds.get(link);
        if (symptoms.isEmpty() && episodes.isEmpty() && hold == null) {
            return new LinkHealth(link, List.of(), null);
        }
        Optional<Episode> errors = latest(episodes, Episode.Kind.ERRORS);
        errors.filter(episode -> episode.last().isAfter(recent))
                .ifPresent(episode -> addIfNew(symptoms, Kind.ERRORS, link, episode.amount(), symptomOf(episode)));
        if (hold != null && hold.cause() == LinkHold.Cause.ERRORS) {
            addIfNew(
                    symptoms,
                    Kind.ERRORS,
                    link,
                    0,
                    "earlier " + errors.map(HealthSurvey::symptomOf).orElse("errors"));
        } else if (hold != null && hold.cause() == LinkHold.Cause.FLAPPING) {
            addIfNew(
                    symptoms,
                    Kind.FLAPPING,
                    link,
                    (double) recentDowns(episodes).count(),
                    hold.detail());
        }
        return new LinkHealth(
                link,
                symptoms.stream()
                        .map(symptom -> symptom.since(start(symptom.kind(), episodes, hold)))
                        .sorted(Symptom.WORST_FIRST)
                        .toList(),
                hold);
    }

    private static String symptomOf(Episode episode) {
        return episode.detail().split(LinkMonitor.AT, 2)[0];
    }

    /** A record has the end only in words, but a port's totals reach back before this manager's start. */
    private void addIfNew(List<Symptom> symptoms, Kind kind, Link link, double amount, String detail) {
        if (symptoms.stream().noneMatch(symptom -> symptom.kind() == kind)) {
            PortId end = totalErrors(link.b()) > totalErrors(link.a()) ? link.b() : link.a();
            symptoms.add(new Symptom(kind, end, amount, detail));
        }
    }

    private double totalErrors(PortId end) {
        return readings.of(end).stream()
                .flatMapToDouble(reading -> LinkHealth.LINK_ERRORS.stream().mapToDouble(reading::total))
                .sum();
    }

    private @Nullable Instant start(Kind kind, List<Episode> episodes, @Nullable LinkHold hold) {
        Optional<Episode> episode =
                switch (kind) {
                    case FLAPPING -> recentDowns(episodes).findFirst();
                    case ERRORS ->
                        latest(episodes, Episode.Kind.ERRORS)
                                .filter(errors -> hold != null || errors.lastedUntil(recent));
                    case DEGRADED -> latest(episodes, Episode.Kind.SLOW).filter(slow -> !slow.over());
                    case CONGESTED -> latest(episodes, Episode.Kind.CONGESTED).filter(waiting -> !waiting.over());
                };
        Stream<Instant> held = Stream.ofNullable(hold)
                .filter(known -> known.cause().name().equals(kind.name()))
                .map(LinkHold::start);
        return Stream.concat(episode.map(Episode::start).stream(), held)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private Stream<Episode> recentDowns(List<Episode> episodes) {
        return episodes.stream().filter(episode -> episode.kind() == Episode.Kind.DOWN && episode.lastedUntil(recent));
    }

    private static Optional<Episode> latest(List<Episode> episodes, Episode.Kind kind) {
        return Lists.reverse(episodes).stream()
                .filter(episode -> episode.kind() == kind)
                .findFirst();
    }
}
