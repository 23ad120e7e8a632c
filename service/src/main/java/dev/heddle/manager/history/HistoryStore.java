package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.Retention;
import dev.heddle.model.topology.Node;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Keeps one subnet's history. Each manager writes its own events, and one at a time the links and nodes. Any method
 * may throw a {@code StoreException}, and leaves out rows that it cannot read.
 */
public interface HistoryStore {
    /**
     * A manager that has written to this history.
     *
     * @param fabricWrites how often it has written links or nodes
     */
    record Writer(Guid manager, long lastEventId, long fabricWrites) {}

    /**
     * The writes of one transaction.
     *
     * @param events each takes the place of the pending audit entry of its change
     * @param droppedThrough by class, the highest id of the events to delete
     * @param links an empty one is deleted
     */
    record Batch(
            Guid manager,
            List<Event> events,
            Map<Retention, Long> droppedThrough,
            List<LinkHistory> links,
            List<SeenNode> nodes,
            List<Guid> forgotten,
            List<Event> pending) {
        public boolean writesFabric() {
            return !links.isEmpty() || !nodes.isEmpty() || !forgotten.isEmpty();
        }

        public long lastEventId() {
            return events.isEmpty() ? 0 : events.get(events.size() - 1).sequence();
        }
    }

    List<Writer> writers();

    /** Oldest first. */
    List<Event> events(Guid manager, long afterId);

    /** The audit entries that were stored with their changes, and have yet to be given an id. */
    List<Event> pending();

    /** Part of the transaction of a change. */
    void savePending(Event entry);

    List<LinkHistory> links();

    List<SeenNode> nodes(boolean missing);

    /** The missing nodes, and then those that are there. */
    default List<Node> allNodes() {
        return Stream.concat(nodes(true).stream(), nodes(false).stream())
                .map(SeenNode::node)
                .toList();
    }

    void write(Batch batch);

    /** For subnets whose history ends with the process. */
    static HistoryStore inMemory() {
        return new MemoryHistoryStore();
    }
}
