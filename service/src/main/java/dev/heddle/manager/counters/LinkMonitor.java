package dev.heddle.manager.counters;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.history.ErrorCounts;
import dev.heddle.manager.history.History;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Goes over the last polls at an even pace, and brings them to the traffic history, the link records and the master's
 * watch for bad links. The tick thread owns it.
 */
public final class LinkMonitor {
    /** In an episode's detail, it comes between the symptom and the port that showed it. */
    static final String AT = " at ";

    private static final long SHORTEST_PAUSE = Duration.ofMillis(100).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofSeconds(5).toNanos();

    /** Congestion that goes on is noted this often, since a busy fabric has thousands of such links. */
    private static final Duration CONGESTION_PAUSE = Duration.ofMinutes(1);

    private final Readings readings;
    private final History history;
    private final Ticker ticker;
    private final InstantSource clock;
    private final Supplier<Optional<ErrorWatch>> errorWatch;
    private final Runnable orderSweep;
    private final TrafficHistory traffic;
    private long lastPass;

    /**
     * @param errorWatch present on a master
     * @param orderSweep is called when the bad links have changed
     */
    public LinkMonitor(
            Readings readings,
            History history,
            Ticker ticker,
            InstantSource clock,
            Supplier<Optional<ErrorWatch>> errorWatch,
            Runnable orderSweep) {
        this.readings = readings;
        this.history = history;
        this.ticker = ticker;
        this.clock = clock;
        this.errorWatch = errorWatch;
        this.orderSweep = orderSweep;
        traffic = new TrafficHistory(ticker, clock);
        lastPass = ticker.nanos();
    }

    public TrafficHistory trafficHistory() {
        return traffic;
    }

    /** Two passes to a poll see every reading, however the two drift. */
    public void step(Snapshot snapshot, Duration pollInterval) {
        if (!history.recordsFabric()) {
            readings.startOver();
        }
        long now = ticker.nanos();
        long pause = pollInterval.isZero() ? LONGEST_PAUSE : pollInterval.toNanos() / 2;
        if (now - lastPass < Longs.constrainToRange(pause, SHORTEST_PAUSE, LONGEST_PAUSE)) {
            return;
        }
        lastPass = now;
        Topology topology = snapshot.topology();
        Map<Link, List<ErrorRise>> rises = risesByLink(topology);
        Map<Link, List<ErrorRise>> betweenSwitches = Maps.filterKeys(rises, topology::joinsSwitches);
        if (errorWatch
                .get()
                .filter(watch -> watch.step(betweenSwitches, now, topology, readings))
                .isPresent()) {
            orderSweep.run();
        }
        List<Link> links = pollInterval.isZero() ? List.of() : topology.links();
        links.forEach(link -> noteErrors(link, rises.getOrDefault(link, List.of()), topology.labels()));
        links.forEach(link -> noteCongestion(link, topology));
        traffic.sample(links, readings, Maps.transformValues(rises, ofLink -> errors(ofLink.stream())));
    }

    private Map<Link, List<ErrorRise>> risesByLink(Topology topology) {
        Map<Link, List<ErrorRise>> rises = new TreeMap<>();
        for (ErrorRise rise : readings.takeRises()) {
            PortId peer = topology.peerOf(rise.port());
            if (peer != null) {
                rises.computeIfAbsent(new Link(rise.port(), peer), link -> new ArrayList<>())
                        .add(rise);
            }
        }
        return rises;
    }

    /**
     * The errors of a link that went down are part of that episode. Those up to a port's first reading are found by
     * the stored counts, since the last manager may have recorded some of them.
     */
    private void noteErrors(Link link, List<ErrorRise> rises, Labels labels) {
        Optional<ErrorCounts> counts = counts(link);
        counts.ifPresent(now -> noteUnwatched(link, now, labels));
        double errors = errors(rises.stream()
                .filter(rise -> rise.of(PortCounter.LINK_DOWNED) == 0 && readings.isAfterStart(rise.fromNanos())));
        Optional<Symptom> worst = errors > 0 ? worst(link, LinkHealth::errors) : Optional.empty();
        if (worst.isPresent()) {
            history.noteCounts(link, counts, errors, words(worst.get(), labels));
        } else if (counts.isPresent() && !counts.equals(history.errorCounts(link))) {
            history.noteCounts(link, counts, 0, "");
        }
    }

    /** Empty until the stored counts are known and both ends have been read, so that none is replaced unseen. */
    private Optional<ErrorCounts> counts(Link link) {
        Predicate<Reading> isUsable = reading -> history.knowsErrorCounts()
                && readings.isAfterStart(reading.nanos())
                && (!reading.isOutdated() || history.errorCounts(link).isPresent());
        return readings.of(link.a())
                .filter(isUsable)
                .flatMap(a -> readings.of(link.b()).filter(isUsable).map(b -> UnwatchedErrors.counts(a, b)));
    }

    private void noteUnwatched(Link link, ErrorCounts now, Labels labels) {
        Optional<Reading> a = readings.takeFirst(link.a());
        Optional<Reading> b = readings.takeFirst(link.b());
        if (a.isEmpty() || b.isEmpty()) {
            return;
        }
        List<Symptom> found = history.errorCounts(link)
                .map(last -> UnwatchedErrors.since(last, link, a.get(), b.get()))
                .orElse(List.of());
        if (!found.isEmpty()) {
            Symptom worst = found.get(0);
            history.noteUnwatched(
                    link,
                    now,
                    found.stream().mapToDouble(Symptom::amount).sum(),
                    worst.detail() + " (counted while no manager watched)" + AT + labels.of(worst.port()));
        }
    }

    private void noteCongestion(Link link, Topology topology) {
        worst(link, LinkHealth::congestion).ifPresent(symptom -> {
            boolean isNoted = history.linkRecord(link)
                    .flatMap(record -> record.current(Kind.CONGESTED))
                    .filter(episode -> episode.last().plus(CONGESTION_PAUSE).isAfter(clock.instant()))
                    .isPresent();
            if (!isNoted) {
                history.note(link, Kind.CONGESTED, symptom.amount(), words(symptom, topology.labels()));
            }
        });
    }

    private Optional<Symptom> worst(Link link, BiFunction<PortId, Reading, Optional<Symptom>> check) {
        Optional<Symptom> a = readings.of(link.a()).flatMap(reading -> check.apply(link.a(), reading));
        Optional<Symptom> b = readings.of(link.b()).flatMap(reading -> check.apply(link.b(), reading));
        return a.isEmpty() || (b.isPresent() && b.get().amount() > a.get().amount()) ? b : a;
    }

    private static String words(Symptom symptom, Labels labels) {
        return symptom.detail() + AT + labels.of(symptom.port());
    }

    private static double errors(Stream<ErrorRise> rises) {
        return rises.mapToDouble(rise -> rise.sum(LinkHealth.LINK_ERRORS)).sum();
    }
}
