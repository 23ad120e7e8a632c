package dev.heddle.manager.event;

import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** The events that are kept, each class within its limits. Readers take no lock, and writers hold their log's. */
final class KeptEvents {
    /** @param arrival counts the events as this process learnt of them, which in a pair is not the order of their ids */
    record Entry(Event event, long arrival) {}

    private static final Comparator<Entry> BY_ID = Comparator.<Entry>comparingLong(
                    entry -> entry.event().sequence())
            .thenComparing(entry -> entry.event().manager());

    private static final class Share {
        final Queue<Entry> oldestFirst = new PriorityQueue<>(BY_ID);
        long bytes;
    }

    private final NavigableSet<Entry> byId = new ConcurrentSkipListSet<>(BY_ID);
    private final NavigableMap<Long, Entry> byArrival = new ConcurrentSkipListMap<>();
    private final Map<Retention, Share> shares = new EnumMap<>(Retention.class);
    private final Map<Retention, Long> droppedThrough = new ConcurrentHashMap<>();

    /** Two managers may both log an audit entry, each under an id of its own, if one took the other for dead. */
    private final Set<Long> changeIds = new HashSet<>();

    private volatile long lastArrival;
    private volatile long lastDroppedArrival;

    boolean hasChange(long changeId) {
        return changeIds.contains(changeId);
    }

    void add(Event event) {
        Entry entry = new Entry(event, lastArrival + 1);
        if (hasChange(event.changeId()) || !byId.add(entry)) {
            return;
        }
        if (event.changeId() != 0) {
            changeIds.add(event.changeId());
        }
        byArrival.put(entry.arrival(), entry);
        lastArrival = entry.arrival();
        Share share = shares.computeIfAbsent(event.retention(), retention -> new Share());
        share.oldestFirst.add(entry);
        share.bytes += event.bytes();
        while (share.bytes > event.retention().maxBytes()) {
            dropOldest(share);
        }
    }

    void dropOutdated(Instant now) {
        shares.forEach((retention, share) -> {
            Instant oldest = now.minus(retention.maxAge());
            while (!share.oldestFirst.isEmpty()
                    && share.oldestFirst.element().event().time().isBefore(oldest)) {
                dropOldest(share);
            }
        });
    }

    private void dropOldest(Share share) {
        Entry entry = share.oldestFirst.remove();
        lastDroppedArrival = Math.max(lastDroppedArrival, entry.arrival());
        byId.remove(entry);
        changeIds.remove(entry.event().changeId());
        byArrival.remove(entry.arrival());
        share.bytes -= entry.event().bytes();
        droppedThrough.merge(entry.event().retention(), entry.event().sequence(), Math::max);
    }

    void clear() {
        byId.clear();
        changeIds.clear();
        byArrival.clear();
        shares.clear();
        droppedThrough.clear();
    }

    /** Oldest first, from the first whose id is above this one. */
    Stream<Entry> after(long id) {
        return byId.stream().dropWhile(entry -> entry.event().sequence() <= id);
    }

    Stream<Entry> newestFirst() {
        return byId.descendingSet().stream();
    }

    Stream<Entry> arrivedAfter(long arrival) {
        return byArrival.tailMap(arrival, false).values().stream();
    }

    long lastArrival() {
        return lastArrival;
    }

    long lastDroppedArrival() {
        return lastDroppedArrival;
    }

    /** By class, the highest id that is no longer kept. */
    Map<Retention, Long> droppedThrough() {
        return Map.copyOf(droppedThrough);
    }
}
