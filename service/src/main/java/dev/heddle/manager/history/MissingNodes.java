package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Node;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** The nodes that are gone, as they were last seen. Readers take no lock, and writers hold that of their {@link FabricRecord}. */
final class MissingNodes {
    /** More than a subnet has LIDs. A host that shows ever new GUIDs must not fill the heap. */
    static final int MAX = 65_536;

    private final Map<Guid, SeenNode> byGuid = new ConcurrentHashMap<>();
    private final Map<Guid, Guid> byPort = new ConcurrentHashMap<>();

    private final AtomicLong revision = new AtomicLong();

    /** Rises after each change. */
    long revision() {
        return revision.get();
    }

    /** By node GUID. */
    Optional<SeenNode> get(Guid node) {
        return Optional.ofNullable(byGuid.get(node));
    }

    /** By node or port GUID. */
    Optional<Node> find(Guid guid) {
        return get(guid)
                .or(() -> Optional.ofNullable(byPort.get(guid)).flatMap(this::get))
                .map(SeenNode::node);
    }

    Collection<SeenNode> all() {
        return Collections.unmodifiableCollection(byGuid.values());
    }

    void put(SeenNode seen) {
        if (seen.equals(byGuid.get(seen.node().guid()))) {
            return;
        }
        remove(seen.node().guid());
        byGuid.put(seen.node().guid(), seen);
        seen.node()
                .endPorts()
                .forEach(port -> byPort.put(port.guid(), seen.node().guid()));
        revision.incrementAndGet();
    }

    void remove(Guid node) {
        SeenNode seen = byGuid.remove(node);
        if (seen != null) {
            seen.node().endPorts().forEach(port -> byPort.remove(port.guid(), node));
            revision.incrementAndGet();
        }
    }

    /** Those that have been gone longest, beyond the limit. */
    List<Guid> excess() {
        return byGuid.size() <= MAX
                ? List.of()
                : byGuid.values().stream()
                        .sorted(Comparator.comparing(seen -> Objects.requireNonNull(seen.missingSince())))
                        .limit(byGuid.size() - MAX)
                        .map(seen -> seen.node().guid())
                        .toList();
    }
}
