package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The ports that have gone down while another port of their adapter stayed up. Discovery sees only cabled ports, so
 * nothing else ties their GUIDs to a name. They are stored with their node, as ports without a peer. Readers take no
 * lock, and writers hold that of their {@link FabricRecord}.
 */
final class DownPorts {
    private final Map<Guid, List<Port>> byNode = new ConcurrentHashMap<>();
    private final Map<Guid, Guid> nodeByPort = new ConcurrentHashMap<>();
    private final AtomicLong revision = new AtomicLong();

    /** Rises after each change. */
    long revision() {
        return revision.get();
    }

    Set<Guid> nodes() {
        return Collections.unmodifiableSet(byNode.keySet());
    }

    Optional<Guid> nodeOf(Guid port) {
        return Optional.ofNullable(nodeByPort.get(port));
    }

    /** The node with its down ports beside the others. */
    Node addTo(Node node) {
        List<Port> down = absentFrom(node, byNode.getOrDefault(node.guid(), List.of()));
        return down.isEmpty()
                ? node
                : node.withPorts(
                        Stream.concat(node.ports().stream(), down.stream()).toList());
    }

    /** Notes which ports of a node have gone down or come back. */
    void follow(Node was, Node is) {
        if (!was.isSwitch()) {
            put(is.guid(), absentFrom(is, addTo(was).ports()));
        }
    }

    /** Notes the down ports of a stored node, and returns it as it was seen. */
    SeenNode takeFrom(SeenNode stored) {
        Node node = stored.node();
        List<Port> cabled =
                node.ports().stream().filter(port -> port.peer() != null).toList();
        if (node.isSwitch() || cabled.isEmpty() || cabled.size() == node.ports().size()) {
            return stored;
        }
        Node seen = node.withPorts(cabled);
        follow(node, seen);
        return new SeenNode(seen, stored.missingSince(), stored.countedPorts());
    }

    /** Returns whether it was known. */
    boolean forget(PortId port) {
        List<Port> known = byNode.getOrDefault(port.node(), List.of());
        return put(
                port.node(),
                known.stream().filter(down -> down.number() != port.number()).toList());
    }

    void forget(Guid node) {
        put(node, List.of());
    }

    private boolean put(Guid node, List<Port> down) {
        List<Port> before = byNode.getOrDefault(node, List.of());
        if (before.equals(down)) {
            return false;
        }
        before.forEach(port -> nodeByPort.remove(port.guid(), node));
        down.forEach(port -> nodeByPort.put(port.guid(), node));
        var unused = down.isEmpty() ? byNode.remove(node) : byNode.put(node, down);
        revision.incrementAndGet();
        return true;
    }

    /** A node that has come back as another kind of device may have no room for its old ports. */
    private static List<Port> absentFrom(Node node, List<Port> ports) {
        return ports.stream()
                .filter(port -> !node.isSwitch() && port.number() <= node.portCount())
                .filter(port -> node.ports().stream()
                        .noneMatch(
                                up -> up.number() == port.number() || up.guid().equals(port.guid())))
                .map(port -> port.withPeer(null))
                .toList();
    }
}
