package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.HistoryStore.Writer;
import dev.heddle.model.topology.Node;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.text.Counted;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the record of the fabric and the database in step. The history's thread owns it. */
final class FabricSync {
    private final FabricRecord fabric;
    private final HistoryStore store;
    private final EventLog events;
    private final BiConsumer<CablingChange, Instant> unwatched;
    private final InstantSource clock;

    /** By other manager, its writes as of the last reading; absent when the rows must be read in any case. */
    private volatile @Nullable Map<Guid, Long> readAt;

    private volatile boolean reconciled;

    /** @param unwatched hears what has changed while no manager recorded, and when that was found */
    FabricSync(
            FabricRecord fabric,
            HistoryStore store,
            EventLog events,
            BiConsumer<CablingChange, Instant> unwatched,
            InstantSource clock) {
        this.fabric = fabric;
        this.store = store;
        this.events = events;
        this.unwatched = unwatched;
        this.clock = clock;
    }

    /** Any thread may call it. */
    void invalidate() {
        readAt = null;
    }

    /** Any thread may ask. */
    boolean hasUnsaved() {
        return fabric.isCurrent() && (!reconciled || fabric.hasUnsaved());
    }

    /** Whether what the last manager saw has been compared with the fabric. Any thread may ask. */
    boolean isReconciled() {
        return reconciled && fabric.isCurrent();
    }

    /** For a database that has lost what it was given. */
    void storeAll() {
        fabric.markAllUnsaved();
    }

    /**
     * Reads the links and missing nodes, if another manager has changed them.
     *
     * @param isMaster whether this manager hears of changes at once. Any other's last survey may be older than the rows.
     */
    void read(List<Writer> writers, boolean isMaster) {
        Map<Guid, Long> writes = writers.stream()
                .filter(writer -> !writer.manager().equals(events.manager()) && writer.fabricWrites() > 0)
                .collect(Collectors.toMap(Writer::manager, Writer::fabricWrites));
        if (!writes.equals(readAt)) {
            if (!isMaster && readAt != null) {
                fabric.noteOutdated();
            }
            fabric.load(store.links(), store.nodes(true));
            readAt = writes;
            reconciled = false;
        }
    }

    void leaveToAnother() {
        if (fabric.hasUnsaved()) {
            fabric.dropUnsaved();
            invalidate();
        }
    }

    /** Has the fabric compared anew with what is stored, once a sweep has looked at it. Any thread may call it. */
    void pause() {
        fabric.noteOutdated();
        reconciled = false;
    }

    /** The stored nodes are the last manager's view, so none is overwritten before it has been compared with this one's. */
    void write(int batchSize) {
        if (!fabric.isCurrent()) {
            return;
        }
        if (!reconciled) {
            reconcile();
            reconciled = true;
        }
        // What a sweep adds meanwhile waits for the next step, so that events get their turn.
        for (int left = fabric.unsavedCount(); left > 0; left -= batchSize) {
            FabricRecord.Unsaved rows = fabric.takeUnsaved(batchSize);
            try {
                store.write(new HistoryStore.Batch(
                        events.manager(),
                        List.of(),
                        Map.of(),
                        rows.links(),
                        rows.nodes(),
                        rows.forgotten(),
                        List.of()));
            } catch (StoreException e) {
                fabric.markUnsaved(rows);
                throw e;
            }
        }
    }

    private void reconcile() {
        List<SeenNode> lastSeen = store.nodes(false);
        List<Node> lastPresent = lastSeen.stream().map(SeenNode::node).toList();
        if (fabric.isAnotherFabricThan(lastPresent)) {
            fabric.forget(
                    Stream.concat(
                                    lastPresent.stream(),
                                    fabric.missing().all().stream().map(SeenNode::node))
                            .map(Node::guid)
                            .toList(),
                    fabric.links().all().stream().map(LinkHistory::link).toList());
            fabric.markAllUnsaved();
            events.add(
                    EventType.FABRIC_PROBLEM,
                    "this is another fabric than the last: most of that one's links are gone, and most of these are new."
                            + " Its " + Counted.of(lastPresent.size(), "node") + " do not count as missing");
        } else {
            Instant now = History.now(clock);
            CablingChange change = fabric.reconcile(lastSeen, now);
            unwatched.accept(change, now);
        }
    }
}
