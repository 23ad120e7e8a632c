package dev.heddle.web.rpc;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.protobuf.Message;
import dev.heddle.manager.snapshot.Snapshot;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/**
 * The revisions of one subnet's collections. A revision is a fingerprint of the items in their order, so it changes
 * with them and with nothing else, and no writer has to know what a list shows.
 */
final class Fingerprints {
    private static final int MAX_REMEMBERED = 4_096;

    /** Odd, so that multiplying by it loses no bit. */
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private record Key(long unicastRevision, Object collection) {}

    private final Cache<Key, Long> known =
            CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build();

    static <T> long of(List<T> items, ToLongFunction<? super T> fingerprint) {
        Ticket ticket = Ticket.current();
        long revision = items.size();
        for (List<T> batch : Lists.partition(items, Page.ITEMS_PER_CHECKPOINT)) {
            ticket.checkpoint();
            for (T item : batch) {
                revision = combine(revision, fingerprint.applyAsLong(item));
            }
        }
        return revision;
    }

    static <T> long ofMessages(List<T> items, Function<? super T, ? extends Message> toMessage) {
        if (items.size() > Limits.MAX_PAGE_SIZE) {
            Ticket.current().startLargeWork(Page.listBytes(items.size()));
        }
        return of(items, item -> fingerprint(toMessage.apply(item)));
    }

    static long fingerprint(Message message) {
        return Hashing.farmHashFingerprint64().hashBytes(message.toByteArray()).asLong();
    }

    static long combine(long earlier, long next) {
        return Long.rotateLeft((earlier ^ next) * MULTIPLIER, 29);
    }

    /**
     * Works out the revision of a collection that multicast does not touch, once for all its pages. Callers do not
     * wait for each other, since the caller at work may lose its client or wait for a turn.
     */
    long remember(Snapshot snapshot, Object collection, LongSupplier revision) {
        Key key = new Key(snapshot.unicastRevision(), collection);
        Long found = known.getIfPresent(key);
        if (found == null) {
            found = revision.getAsLong();
            known.put(key, found);
        }
        return found;
    }
}
