package dev.heddle.manager.counters;

import com.google.common.collect.Lists;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.BadLinks;
import dev.heddle.util.text.TimeSpans;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the links between switches whose errors pass the threshold, and keeps each on probation until it has been clean
 * for long enough. It lasts for one term as master. The tick thread brings it the polls, and the sweep's thread asks.
 */
public final class ErrorWatch {
    /** A link that is away for this long is taken to come back with another cable. */
    private static final long REPLACEMENT = Duration.ofMinutes(1).toNanos();

    /** How much worse a link must be to take the place of one that is held, so that two never take turns. */
    private static final double DISPLACEMENT = 2;

    /**
     * A link on probation.
     *
     * @param errorRate the worst that it has shown, for each bit. A link without traffic shows less than it would.
     * @param release when its probation ends, if it counts no more errors
     */
    public record Suspect(double errorRate, String detail, Instant start, Instant release) {}

    private static final class Probation {
        final Instant start;
        String detail;
        double errorRate;

        /** This one included. */
        int holds;

        boolean held;
        boolean wasHeld;
        long cleanNanos;
        long absentNanos;

        Probation(Instant start, String detail, int holds) {
            this.start = start;
            this.detail = detail;
            this.holds = holds;
        }
    }

    private record Release(int holds, long nanos) {}

    private final Ticker ticker;
    private final InstantSource clock;
    private final Supplier<BadLinkSettings> settings;
    private final CableErrors errors = new CableErrors();
    private final Map<Link, Probation> probations = new TreeMap<>();
    private final Map<Link, Release> releases = new HashMap<>();
    private BadLinks bad = BadLinks.NONE;
    private long lastStep;
    private Instant lastStepTime;

    public ErrorWatch(Ticker ticker, InstantSource clock, Supplier<BadLinkSettings> settings) {
        this.ticker = ticker;
        this.clock = clock;
        this.settings = settings;
        lastStep = ticker.nanos();
        lastStepTime = clock.instant();
    }

    /** It changes only together with an order for a sweep, so that a forecast sees what the next sweep will. */
    public synchronized BadLinks badLinks() {
        return bad;
    }

    public synchronized Optional<Suspect> suspect(Link link) {
        return Optional.ofNullable(probations.get(link)).map(probation -> {
            Duration clean = settings.get().probation(probation.holds);
            Instant release = lastStepTime.plus(clean).minusNanos(probation.cleanNanos);
            return new Suspect(probation.errorRate, probation.detail, probation.start, release);
        });
    }

    public synchronized void noteTraining(Link link) {
        errors.noteTraining(link, ticker.nanos());
    }

    /** Takes the links that routing now avoids. */
    public synchronized void noteHeld(Set<Link> held) {
        probations.forEach((link, probation) -> {
            probation.held = held.contains(link);
            probation.wasHeld |= probation.held;
        });
    }

    /** Takes over the holds of an earlier master. Nobody watched in between, so their probations begin anew. */
    public synchronized void restore(Collection<LinkHistory> records) {
        BadLinkSettings now = settings.get();
        for (LinkHistory record : now.hold() ? records : List.<LinkHistory>of()) {
            List<Episode> holds = recentHolds(record, now.maxProbation());
            if (!holds.isEmpty() && holds.get(0).over()) {
                long ago =
                        Duration.between(holds.get(0).last(), clock.instant()).toNanos();
                releases.put(record.link(), new Release(holds.size(), ticker.nanos() - ago));
            } else if (!holds.isEmpty()) {
                Probation probation =
                        new Probation(holds.get(0).start(), holds.get(0).detail(), holds.size());
                probation.errorRate = holds.get(0).amount();
                probation.held = true;
                probation.wasHeld = true;
                probations.put(record.link(), probation);
            }
        }
        var unused = rank(now);
    }

    /** Newest first, back to where the link had been in use for long enough to be forgiven. */
    private List<Episode> recentHolds(LinkHistory record, Duration memory) {
        List<Episode> holds = new ArrayList<>();
        Instant next = clock.instant();
        for (Episode episode : Lists.reverse(record.episodes())) {
            if (episode.kind() == Episode.Kind.HELD_FOR_ERRORS && episode.lastedUntil(next.minus(memory))) {
                holds.add(episode);
                next = episode.start();
            }
        }
        return holds;
    }

    /**
     * @param rises of links between switches
     * @param taken when they were taken from the readings
     * @return whether the bad links have changed
     */
    synchronized boolean step(Map<Link, List<ErrorRise>> rises, long taken, Topology topology, Readings readings) {
        BadLinkSettings now = settings.get();
        long elapsed = Math.max(0, taken - lastStep);
        lastStep = taken;
        lastStepTime = clock.instant();
        long window = now.window().toNanos();
        if (now.hold()) {
            probations.forEach((link, probation) -> serve(link, probation, elapsed, topology, readings));
            errors.add(rises, window).forEach((link, count) -> judge(link, count, topology, now));
            probations.entrySet().removeIf(entry -> release(entry.getKey(), entry.getValue(), now));
        } else {
            probations.clear();
        }
        errors.age(taken, window, topology, readings);
        releases.values()
                .removeIf(
                        release -> taken - release.nanos() > now.maxProbation().toNanos());
        return rank(now);
    }

    /** Time counts as clean only while the link is up and its counters are read. */
    private static void serve(Link link, Probation probation, long elapsed, Topology topology, Readings readings) {
        if (!topology.has(link)) {
            probation.absentNanos += elapsed;
            probation.holds = probation.absentNanos >= REPLACEMENT ? 1 : probation.holds;
            return;
        }
        probation.absentNanos = 0;
        List<Reading> ends = Stream.of(link.a(), link.b())
                .flatMap(end -> readings.of(end).stream())
                .toList();
        if (!ends.isEmpty() && ends.stream().noneMatch(Reading::isOutdated)) {
            probation.cleanNanos += elapsed;
        }
    }

    /** A link without traffic shows fewer errors, so on probation a single one is too many. */
    private void judge(Link link, CableErrors.Count count, Topology topology, BadLinkSettings now) {
        double gbps = topology.port(link.a()).orElseThrow().dataGbps();
        Probation probation = probations.get(link);
        if (probation == null && count.errors() >= now.threshold(gbps)) {
            Release earlier = releases.get(link);
            String detail = String.format(
                    Locale.ROOT,
                    "%s counted %,d %s within %s, and the threshold is %,d",
                    topology.labels().of(count.end()),
                    count.errors(),
                    LinkHealth.words(count.counter()),
                    TimeSpans.of(now.window()),
                    now.threshold(gbps));
            probation = new Probation(lastStepTime, detail, earlier == null ? 1 : earlier.holds() + 1);
            probations.put(link, probation);
        }
        if (probation != null) {
            probation.cleanNanos = 0;
            // Gb/s are bits a nanosecond.
            probation.errorRate =
                    Math.max(probation.errorRate, (double) count.errors() / (gbps * (double) count.nanos()));
        }
    }

    private boolean release(Link link, Probation probation, BadLinkSettings now) {
        boolean over = probation.cleanNanos >= now.probation(probation.holds).toNanos()
                || probation.absentNanos >= now.maxProbation().toNanos();
        if (over) {
            errors.forget(link);
            if (probation.wasHeld) {
                releases.put(link, new Release(probation.holds, lastStep));
            }
        }
        return over;
    }

    /** The order among links that are all held, or all in use, is not worth a sweep. */
    private boolean rank(BadLinkSettings now) {
        List<Link> order = probations.entrySet().stream()
                .sorted(Comparator.comparingDouble(entry -> -weight(entry.getValue())))
                .map(Map.Entry::getKey)
                .toList();
        BadLinks next =
                order.isEmpty() ? BadLinks.NONE : new BadLinks(order, now.maxUplinkShare(), now.maxFabricShare());
        boolean changed = !probations.keySet().equals(Set.copyOf(bad.worstFirst()))
                || next.maxUplinkShare() != bad.maxUplinkShare()
                || next.maxFabricShare() != bad.maxFabricShare()
                || hasOvertaken(order, bad.worstFirst());
        if (changed) {
            bad = next;
        }
        return changed;
    }

    /** Whether some link that is in use now has fewer held links before it. */
    private boolean hasOvertaken(List<Link> order, List<Link> earlier) {
        Map<Link, Integer> before = heldAhead(earlier);
        return heldAhead(order).entrySet().stream()
                .anyMatch(link -> link.getValue() < before.getOrDefault(link.getKey(), 0));
    }

    private Map<Link, Integer> heldAhead(List<Link> order) {
        Map<Link, Integer> ahead = new HashMap<>();
        int held = 0;
        for (Link link : order) {
            if (Objects.requireNonNull(probations.get(link)).held) {
                held++;
            } else {
                ahead.put(link, held);
            }
        }
        return ahead;
    }

    private static double weight(Probation probation) {
        return probation.errorRate * (probation.held ? DISPLACEMENT : 1);
    }
}
