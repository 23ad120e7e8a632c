package dev.heddle.manager.history;

import com.google.common.collect.Lists;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.model.topology.Link;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has gone wrong with one link. A link that has always been well has no record.
 *
 * @param rate the one that it last had when it went down or retrained; absent if it has done neither
 * @param best the highest of its known rates, likewise
 * @param downs how often it has gone down, also before the episodes that are kept
 * @param episodes oldest first. Of each kind at most the last is not over.
 * @param counts they hold only for a link that {@link SeenNode#countedPorts} names
 */
public record LinkHistory(
        Link link,
        @Nullable LinkMode rate,
        @Nullable LinkMode best,
        int downs,
        List<Episode> episodes,
        ErrorCounts counts) {
    /** For each kind, so that a link that flaps still shows when it became slow. */
    private static final int MAX_EPISODES = 8;

    static LinkHistory of(Link link) {
        return new LinkHistory(link, null, null, 0, List.of(), ErrorCounts.ZERO);
    }

    /** Whether there is nothing to store. */
    public boolean isEmpty() {
        return episodes.isEmpty() && counts.isEmpty();
    }

    /** The episode of this kind that is not over. */
    public Optional<Episode> current(Kind kind) {
        return episodes.stream()
                .filter(episode -> episode.kind() == kind && !episode.over())
                .findAny();
    }

    public boolean isMissing() {
        return current(Kind.DOWN).isPresent();
    }

    /** When it was last in trouble; {@link Instant#MAX} while it is. */
    Instant lastTrouble() {
        return episodes.stream()
                .map(episode -> episode.over() ? episode.last() : Instant.MAX)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
    }

    /** Begins an episode, or continues the current one of its kind. */
    LinkHistory noting(Kind kind, Instant now, double amount, String detail) {
        if (current(kind).isPresent()) {
            return changing(episode ->
                    episode.kind() == kind && !episode.over() ? episode.continued(now, amount, detail) : episode);
        }
        Episode begun = new Episode(kind, now, now, false, amount, detail, List.of());
        return new LinkHistory(
                link,
                rate,
                best,
                downs + (kind == Kind.DOWN ? 1 : 0),
                latest(Stream.concat(episodes.stream(), Stream.of(begun))),
                counts);
    }

    LinkHistory ending(Kind kind, Instant now) {
        return changing(episode -> episode.kind() == kind && !episode.over() ? episode.endedAt(now) : episode);
    }

    LinkHistory changing(UnaryOperator<Episode> change) {
        return new LinkHistory(
                link, rate, best, downs, episodes.stream().map(change).toList(), counts);
    }

    LinkHistory without(Predicate<Episode> outdated) {
        return new LinkHistory(
                link,
                rate,
                best,
                downs,
                episodes.stream().filter(outdated.negate()).toList(),
                counts);
    }

    LinkHistory running(LinkMode now) {
        return new LinkHistory(link, now, better(best, now), downs, episodes, counts);
    }

    LinkHistory counting(ErrorCounts now) {
        return new LinkHistory(link, rate, best, downs, episodes, now);
    }

    /** With what was stored of the same link, which this manager has read only now. */
    LinkHistory after(LinkHistory stored) {
        List<Episode> all = new ArrayList<>(episodes);
        long newDowns = episodes.stream().filter(own -> own.kind() == Kind.DOWN).count();
        for (Episode old : stored.episodes) {
            Optional<Episode> same = all.stream()
                    .filter(own -> own.kind() == old.kind()
                            && (own.start().equals(old.start())
                                    || (!old.over() && own.start().isAfter(old.start()))))
                    .findFirst();
            same.ifPresent(all::remove);
            newDowns -= same.isPresent() && old.kind() == Kind.DOWN ? 1 : 0;
            all.add(same.map(own -> new Episode(
                            own.kind(),
                            old.start(),
                            own.last(),
                            own.over(),
                            own.kind().endsWhenQuiet() ? Math.max(own.amount(), old.amount()) : own.amount(),
                            own.detail(),
                            old.jobs().isEmpty() ? own.jobs() : old.jobs()))
                    .orElse(old));
        }
        return new LinkHistory(
                link,
                rate == null ? stored.rate : rate,
                better(best, stored.best),
                Math.max(downs, stored.downs + (int) newDowns),
                latest(all.stream()),
                counts.equals(ErrorCounts.ZERO) ? stored.counts : counts);
    }

    private static @Nullable LinkMode better(@Nullable LinkMode one, @Nullable LinkMode other) {
        return one == null || (other != null && other.gbps() > one.gbps()) ? other : one;
    }

    private static List<Episode> latest(Stream<Episode> episodes) {
        Map<Kind, Integer> counts = new EnumMap<>(Kind.class);
        List<Episode> kept = new ArrayList<>();
        for (Episode episode : Lists.reverse(
                episodes.sorted(Comparator.comparing(Episode::start)).toList())) {
            if (counts.merge(episode.kind(), 1, Integer::sum) <= MAX_EPISODES) {
                kept.add(episode);
            }
        }
        return List.copyOf(Lists.reverse(kept));
    }
}
