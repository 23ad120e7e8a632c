package dev.heddle.manager.history;

import com.google.common.collect.Maps;
import dev.heddle.manager.event.Retention;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The records of all links. Readers take no lock, and writers hold that of their {@link FabricRecord}. */
final class LinkRecords {
    /** More than the links of the largest subnet, all of which may be missing at once. */
    static final int MAX_EPISODES = 200_000;

    private static final Duration QUIET = Duration.ofMinutes(10);
    private static final Duration MAX_AGE = Retention.CABLING.maxAge();

    private final Map<Link, LinkHistory> records = new ConcurrentHashMap<>();
    private final Set<Link> missing = ConcurrentHashMap.newKeySet();
    private final AtomicLong missingRevision = new AtomicLong();
    private final Set<Link> unsaved = ConcurrentHashMap.newKeySet();

    /** The links whose latest counts wait for the next minute to be stored, with the minute in which they were read. */
    private final Map<Link, Instant> deferred = new HashMap<>();

    Optional<LinkHistory> find(Link link) {
        return Optional.ofNullable(records.get(link));
    }

    LinkHistory of(Link link) {
        return find(link).orElseGet(() -> LinkHistory.of(link));
    }

    Collection<LinkHistory> all() {
        return Collections.unmodifiableCollection(records.values());
    }

    Set<Link> missing() {
        return Collections.unmodifiableSet(missing);
    }

    /** Rises after each change to the record of a link that is or was missing. */
    long missingRevision() {
        return missingRevision.get();
    }

    Set<Link> unsaved() {
        return unsaved;
    }

    /** An empty record is deleted. */
    void put(LinkHistory record) {
        if (!record.equals(of(record.link()))) {
            unsaved.add(record.link());
            deferred.remove(record.link());
            hold(record);
        }
    }

    /** Returns whether an episode began. One that goes on is stored once a minute, as a poll may report thousands. */
    boolean note(Link link, Kind kind, Instant now, double amount, String detail) {
        LinkHistory before = of(link).changing(episode -> endIfQuiet(episode, now));
        Optional<Episode> current = before.current(kind);
        LinkHistory after = before.noting(kind, now, amount, detail);
        if (kind.endsWhenQuiet()
                && current.filter(episode -> minute(episode.last()).equals(minute(now)))
                        .isPresent()) {
            hold(after);
        } else {
            put(after);
        }
        return current.isEmpty();
    }

    /** While errors go on, the counts are stored as seldom as their episode. */
    void count(Link link, ErrorCounts counts, Instant now) {
        LinkHistory before = of(link);
        if (before.counts().known()
                && before.current(Kind.ERRORS)
                        .filter(episode -> minute(episode.last()).equals(minute(now)))
                        .isPresent()) {
            hold(before.counting(counts));
            deferred.put(link, minute(now));
        } else {
            put(before.counting(counts));
        }
    }

    private void hold(LinkHistory record) {
        Link link = record.link();
        var unused = record.isEmpty() ? records.remove(link) : records.put(link, record);
        boolean changed = record.isMissing() ? missing.add(link) : missing.remove(link);
        if (changed || record.isMissing()) {
            missingRevision.incrementAndGet();
        }
    }

    void dropUnsaved() {
        unsaved.clear();
        deferred.clear();
    }

    /** Takes the stored records in place of those in memory, and joins them with those that are not yet stored. */
    void replaceBy(List<LinkHistory> stored) {
        Set<Link> kept = new HashSet<>(unsaved);
        for (LinkHistory record : stored) {
            boolean changedHere = !kept.add(record.link());
            hold(
                    changedHere
                            ? find(record.link()).map(own -> own.after(record)).orElse(LinkHistory.of(record.link()))
                            : record);
        }
        records.keySet().stream().filter(link -> !kept.contains(link)).forEach(link -> hold(LinkHistory.of(link)));
    }

    /** Ends what has been quiet, and drops what is too old or too much. */
    void age(Instant now) {
        Set<Link> due = Maps.filterValues(deferred, minute(now)::isAfter).keySet();
        unsaved.addAll(due);
        due.clear();
        Instant oldest = now.minus(MAX_AGE);
        int count = 0;
        for (LinkHistory record : records.values()) {
            LinkHistory aged = record.changing(episode -> endIfQuiet(episode, now))
                    .without(episode -> !episode.lastedUntil(oldest));
            put(aged);
            count += aged.episodes().size();
        }
        if (count <= MAX_EPISODES) {
            return;
        }
        for (LinkHistory record : records.values().stream()
                .sorted(Comparator.comparing(LinkHistory::lastTrouble))
                .toList()) {
            if (count > MAX_EPISODES) {
                count -= record.episodes().size();
                put(LinkHistory.of(record.link()).counting(record.counts()));
            }
        }
    }

    private static Episode endIfQuiet(Episode episode, Instant now) {
        return episode.kind().endsWhenQuiet()
                        && !episode.over()
                        && episode.last().plus(QUIET).isBefore(now)
                ? episode.endedAt(episode.last())
                : episode;
    }

    private static Instant minute(Instant time) {
        return time.truncatedTo(ChronoUnit.MINUTES);
    }
}
