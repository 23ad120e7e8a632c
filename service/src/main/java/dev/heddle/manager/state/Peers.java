package dev.heddle.manager.state;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.election.StoreTag;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The other Heddles on the subnet, as they last spoke in SMInfo. Its monitor guards it, and is never held for long. */
final class Peers {
    private static final int MAX_PEERS = 64;

    /** A manager polls nobody while it discovers, which takes long on a large fabric. */
    private static final Duration DISCOVERY = Duration.ofMinutes(1);

    /** @param revisedAt when the peer first named its present revision */
private record Word(SmState state, long at, long revisedAt) {}

    private final Guid self;
    private final Ticker ticker;
    private final Map<Guid, StoreTag> tags = new TreeMap<>();
    private final Map<Guid, Word> words = new HashMap<>();

    /** Those that may have been master since they last spoke. */
    private final Set<Guid> unheard = new HashSet<>();

    private final Set<Guid> awaitedBeforeRestart;

    Peers(Guid self, Ticker ticker, LocalRecord record) {
        this.self = self;
        this.ticker = ticker;
        tags.putAll(record.otherStores());
        unheard.addAll(tags.keySet());
        awaitedBeforeRestart = record.awaited();
    }

    synchronized void heard(Guid manager, SmState state, StoreTag tag) {
        if (tag.storeId() == 0 || manager.equals(self) || (tags.size() >= MAX_PEERS && !tags.containsKey(manager))) {
            return;
        }
        StoreTag before = tags.put(manager, tag);
Word last = words.get(manager);
long now = ticker.nanos();
boolean same = last != null && before != null && before.storeId() == tag.storeId() && before.partitionsRevision() == tag.partitionsRevision();
words.put(manager, new Word(state, now, same ? Objects.requireNonNull(last).revisedAt() : now));
        if (state == SmState.MASTER) {
            unheard.add(manager);
        } else {
            unheard.remove(manager);
        }
    }

    /** The fabric shows that this manager was its last master, so no other has been since this one stopped. */
    synchronized void noteUndisturbed() {
        unheard.removeIf(manager -> !words.containsKey(manager) && !awaitedBeforeRestart.contains(manager));
    }

    /** The operator has declared this manager's policy right. A peer that is still there will speak again. */
    synchronized void forgetOtherStores(LocalRecord own) {
        Set<Guid> forgotten = otherStores(own).keySet();
        tags.keySet().removeAll(forgotten);
        words.keySet().removeAll(forgotten);
        unheard.removeAll(forgotten);
    }

    synchronized Map<Guid, StoreTag> otherStores(LocalRecord own) {
        return new TreeMap<>(Maps.filterValues(tags, tag -> own.storeId() != 0 && tag.storeId() != own.storeId()));
    }

    /** The last revision of the partitions that a peer had seen in this database before that time, or 0. */
synchronized long revisionSeenIn(long storeId, long before) {
 return words.entrySet().stream().filter(word -> word.getValue().revisedAt() - before < 0)
   .map(word -> Objects.requireNonNull(tags.get(word.getKey())))
   .filter(tag -> tag.storeId() == storeId).mapToLong(StoreTag::partitionsRevision).max().orElse(0);
}

synchronized long highestRevision() {
 return tags.values().stream().mapToLong(StoreTag::partitionsRevision).max().orElse(0);
}

/** Those with another database that may have changed it since they last spoke. */
    synchronized Set<Guid> awaited(LocalRecord own) {
        return new TreeSet<>(Sets.intersection(otherStores(own).keySet(), unheard));
    }

    /** The others that can change this manager's database. */
    synchronized Set<Guid> sharing(LocalRecord own) {
        Set<Guid> sharing = new HashSet<>(own.managers());
        sharing.addAll(tags.keySet());
        sharing.removeIf(manager -> manager.equals(self)
                || (tags.containsKey(manager) && tags.get(manager).storeId() != own.storeId()));
        return sharing;
    }

    /** The last time at which all of those are known to have been standby. */
    synchronized OptionalLong allStandingBy(LocalRecord own) {
        long now = ticker.nanos();
        long age = 0;
        for (Guid manager : sharing(own)) {
            Word word = words.get(manager);
            if (word == null || word.state() != SmState.STANDBY) {
                return OptionalLong.empty();
            }
            age = Math.max(age, now - word.at());
        }
        return OptionalLong.of(now - age);
    }

    /** Whoever made the first partition knows of it, so there is none if all who could have made it say so now. */
    synchronized boolean allSayOpen(LocalRecord own) {
        return tags.values().stream().allMatch(StoreTag::open)
                && sharing(own).stream().map(words::get).allMatch(word -> word != null && isFresh(word));
    }

    private boolean isFresh(Word word) {
        Duration life = word.state() == SmState.STANDBY ? Lease.LENGTH : DISCOVERY;
        return word.state() != SmState.MASTER && ticker.nanos() - word.at() < life.toNanos();
    }
}
