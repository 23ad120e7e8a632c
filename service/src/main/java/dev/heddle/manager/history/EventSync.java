package dev.heddle.manager.history;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.heddle.ib.Guid;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.Retention;
import dev.heddle.manager.history.HistoryStore.Writer;
import dev.heddle.util.change.RisingIds;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Keeps the event log and the database in step, in both directions. The history's thread owns it. */
final class EventSync {
    private final EventLog events;
    private final RisingIds sweepIds;
    private final HistoryStore store;
    private final Instant start;

    /** By manager, the highest id that is known to be both here and there. */
    private final Map<Guid, Long> inStep = new HashMap<>();

    private Map<Retention, Long> deletedThrough = Map.of();
    private boolean loaded;
    private volatile long examinedThrough;
    private long storedThrough;

    EventSync(EventLog events, RisingIds sweepIds, HistoryStore store, Instant start) {
        this.events = events;
        this.sweepIds = sweepIds;
        this.store = store;
        this.start = start;
    }

    /** Any thread may ask. */
    boolean hasUnsaved() {
        return events.lastToStore() > examinedThrough;
    }

    /** Whether the database has lost events that this manager stored. They are then written again. */
    boolean wereLostBy(List<Writer> writers) {
        long own = ownLastId(writers);
        boolean lost = own < storedThrough;
        if (own != storedThrough && own != inStep.getOrDefault(events.manager(), 0L)) {
            // This may be another database than the one that was read, with events that this manager has never seen.
            inStep.clear();
        }
        storedThrough = Math.min(own, storedThrough);
        return lost;
    }

    private long ownLastId(List<Writer> writers) {
        return writers.stream()
                .filter(writer -> writer.manager().equals(events.manager()))
                .mapToLong(Writer::lastEventId)
                .sum();
    }

    /** Reads the events that are new here. */
    void read(List<Writer> writers) {
        Guid self = events.manager();
        List<Guid> seats = Stream.concat(Stream.of(self), writers.stream().map(Writer::manager))
                .distinct()
                .sorted()
                .toList();
        List.of(events.ids(), sweepIds).forEach(ids -> ids.share(seats.indexOf(self), seats.size()));
        List<Writer> ahead = writers.stream()
                .filter(writer -> !inStep.containsKey(self) || !writer.manager().equals(self))
                .filter(writer -> writer.lastEventId() > inStep.getOrDefault(writer.manager(), 0L))
                .toList();
        List<Event> news = ahead.stream()
                .flatMap(writer -> store.events(writer.manager(), inStep.getOrDefault(writer.manager(), 0L)).stream())
                .sorted(Comparator.comparingLong(Event::sequence))
                .toList();
        if (!loaded) {
            storedThrough = ownLastId(writers);
            continueEarlierRuns(news, storedThrough);
        }
        ahead.forEach(writer -> inStep.put(writer.manager(), writer.lastEventId()));
        inStep.putIfAbsent(self, 0L);
        news.stream().map(Event::sweep).filter(Objects::nonNull).forEach(sweep -> sweepIds.pass(sweep.id()));
        events.merge(news);
        loaded = true;
    }

    /** A manager without a local record, or whose clock has gone back, has begun with ids that were in use. */
    private void continueEarlierRuns(List<Event> stored, long own) {
        long earlier = stored.stream()
                .filter(event -> event.time().isBefore(start))
                .mapToLong(Event::sequence)
                .reduce(own, Math::max);
        if (earlier > 0) {
            events.continueAfter(earlier);
            sweepIds.followEarlierRun();
        }
    }

    /** @param deletes whether this manager is the one that keeps the database within its limits */
    void write(int batchSize, boolean deletes) {
        long through = events.lastToStore();
        List<Event> unsaved = events.after(storedThrough, Integer.MAX_VALUE).stream()
                .filter(event -> event.manager().equals(events.manager())
                        && event.retention().isStored())
                .toList();
        for (List<Event> batch : Lists.partition(unsaved, batchSize)) {
            save(batch, Map.of());
            storedThrough = batch.get(batch.size() - 1).sequence();
        }
        examinedThrough = through;
        Map<Retention, Long> dropped = Maps.filterKeys(events.droppedThrough(), Retention::isStored);
        if (deletes && !dropped.equals(deletedThrough)) {
            save(List.of(), dropped);
            deletedThrough = dropped;
        }
    }

    private void save(List<Event> batch, Map<Retention, Long> dropped) {
        store.write(
                new HistoryStore.Batch(events.manager(), batch, dropped, List.of(), List.of(), List.of(), List.of()));
    }
}
