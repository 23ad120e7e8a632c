package dev.heddle.manager.sweep;

import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.counters.LinkHold;
import dev.heddle.manager.history.Episode;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.LinkHistory;
import dev.heddle.model.topology.Link;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one term's holds and the link records in step. The last master's records may come in after the term has begun,
 * as it writes behind its sweeps, so the two are compared from time to time. The sweep's thread owns it.
 */
final class HoldRecords {
    private static final long COMPARE_EVERY = Duration.ofSeconds(3).toNanos();

    private final History history;
    private final Ticker ticker;

    /** The links whose record has a hold that this term knows of. */
    private final Set<Link> open = new TreeSet<>();

    private boolean taken;
    private boolean differ;
    private long lastCompared;

    HoldRecords(History history, Ticker ticker) {
        this.history = history;
        this.ticker = ticker;
        lastCompared = ticker.nanos();
    }

    Set<Link> open() {
        return open;
    }

    /** @param away passes the links that keep their hold while they are down */
    boolean differFrom(Set<Link> held, Predicate<Link> away) {
        if (!taken) {
            return history.knowsLinkRecords();
        }
        if (!differ && ticker.nanos() - lastCompared >= COMPARE_EVERY && history.recordsFabric()) {
            lastCompared = ticker.nanos();
            differ = !held.stream().allMatch(this::hasHold)
                    || history.linkRecords().stream()
                            .filter(HoldRecords::hasHold)
                            .map(LinkHistory::link)
                            .anyMatch(link -> !held.contains(link) && !away.test(link));
        }
        return differ;
    }

    /** All records when they are first known, and from then on those with a hold that this term does not know of. */
    List<LinkHistory> takeNews() {
        if (taken ? !differ : !history.knowsLinkRecords()) {
            return List.of();
        }
        List<LinkHistory> news = history.linkRecords().stream()
                .filter(record -> !open.contains(record.link()) && (!taken || hasHold(record)))
                .toList();
        news.stream().filter(HoldRecords::hasHold).forEach(record -> open.add(record.link()));
        taken = true;
        differ = false;
        return news;
    }

    /** Begins, continues or ends a link's episode of this kind. */
    void write(Link link, Kind kind, @Nullable LinkHold hold, double amount) {
        Optional<Episode> current = history.linkRecord(link).flatMap(record -> record.current(kind));
        if (hold == null || !hold.isHeld()) {
            current.ifPresent(episode -> history.end(link, kind));
        } else if (current.filter(episode -> episode.amount() == amount).isEmpty()) {
            history.note(link, kind, amount, hold.detail());
        }
        var unused = hasHold(link) ? open.add(link) : open.remove(link);
    }

    private boolean hasHold(Link link) {
        return history.linkRecord(link).filter(HoldRecords::hasHold).isPresent();
    }

    private static boolean hasHold(LinkHistory record) {
        return record.current(Kind.HELD).isPresent()
                || record.current(Kind.HELD_FOR_ERRORS).isPresent();
    }
}
