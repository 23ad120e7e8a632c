package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.Event;
import dev.heddle.model.topology.Link;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A history that ends with the process. */
final class MemoryHistoryStore implements HistoryStore {
    private final Map<Guid, Writer> writers = new TreeMap<>();
    private final Map<Guid, NavigableMap<Long, Event>> events = new HashMap<>();
    private final Map<Long, Event> pending = new LinkedHashMap<>();
    private final Map<Link, LinkHistory> links = new TreeMap<>();
    private final Map<Guid, SeenNode> nodes = new TreeMap<>();

    @Override
    public synchronized List<Writer> writers() {
        return List.copyOf(writers.values());
    }

    @Override
    public synchronized List<Event> events(Guid manager, long afterId) {
        return List.copyOf(eventsOf(manager).tailMap(afterId, false).values());
    }

    @Override
    public synchronized List<Event> pending() {
        return List.copyOf(pending.values());
    }

    @Override
    public synchronized void savePending(Event entry) {
        pending.put(entry.changeId(), entry);
    }

    @Override
    public synchronized List<LinkHistory> links() {
        return List.copyOf(links.values());
    }

    @Override
    public synchronized List<SeenNode> nodes(boolean missing) {
        return nodes.values().stream()
                .filter(seen -> missing == (seen.missingSince() != null))
                .toList();
    }

    @Override
    public synchronized void write(Batch batch) {
        for (Event event : batch.events()) {
            pending.remove(event.changeId());
            eventsOf(batch.manager()).put(event.sequence(), event);
        }
        batch.droppedThrough()
                .forEach((retention, id) -> events.values()
                        .forEach(own ->
                                own.headMap(id, true).values().removeIf(event -> event.retention() == retention)));
        batch.links().forEach(record -> links.compute(record.link(), (link, old) -> record.isEmpty() ? null : record));
        batch.nodes().forEach(seen -> nodes.put(seen.node().guid(), seen));
        batch.forgotten().forEach(nodes::remove);
        batch.pending().forEach(this::savePending);
        writers.merge(
                batch.manager(),
                new Writer(batch.manager(), batch.lastEventId(), batch.writesFabric() ? 1 : 0),
                (old, more) -> new Writer(
                        old.manager(),
                        Math.max(old.lastEventId(), more.lastEventId()),
                        old.fabricWrites() + more.fabricWrites()));
    }

    private NavigableMap<Long, Event> eventsOf(Guid manager) {
        return events.computeIfAbsent(manager, any -> new TreeMap<>());
    }
}
