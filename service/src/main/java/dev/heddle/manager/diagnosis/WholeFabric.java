package dev.heddle.manager.diagnosis;

import dev.heddle.ib.Guid;
import dev.heddle.manager.history.Missing.MissingLink;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A fabric with its missing links put back, wherever both their ports are still free. */
final class WholeFabric {
    private final Topology known;
    private final Map<Guid, Node> recabled = new HashMap<>();

    private WholeFabric(Topology known) {
        this.known = known;
    }

    /** @param known has the missing nodes already */
    static Topology of(Topology known, List<MissingLink> missing) {
        WholeFabric whole = new WholeFabric(known);
        missing.stream()
                .sorted(Comparator.comparing(MissingLink::since).reversed())
                .forEachOrdered(link -> whole.plug(link.link()));
        return whole.recabled.isEmpty() ? known : known.replacing(whole.recabled);
    }

    private void plug(Link link) {
        Optional<Port> a = freePort(link.a());
        Optional<Port> b = freePort(link.b());
        if (a.isPresent() && b.isPresent()) {
            put(link.a().node(), a.get().withPeer(link.b()));
            put(link.b().node(), b.get().withPeer(link.a()));
        }
    }

    /** A topology lists no port without a cable. A switch's is like its port 0, but an adapter's GUID is not known. */
    private Optional<Port> freePort(PortId id) {
        Node node = node(id.node()).orElse(null);
        if (node == null || id.number() < 1 || id.number() > node.portCount()) {
            return Optional.empty();
        }
        return node.port(id.number())
                .or(() -> node.port(0)
                        .map(own -> new Port(
                                id.number(),
                                own.guid(),
                                own.lid(),
                                own.lmc(),
                                own.mtuCap(),
                                own.virtualLanes(),
                                own.width(),
                                own.speed(),
                                null)))
                .filter(port -> port.peer() == null);
    }

    private void put(Guid guid, Port port) {
        Node node = node(guid).orElseThrow();
        Stream<Port> others = node.ports().stream().filter(old -> old.number() != port.number());
        recabled.put(guid, node.withPorts(Stream.concat(others, Stream.of(port)).toList()));
    }

    private Optional<Node> node(Guid guid) {
        return Optional.ofNullable(recabled.get(guid)).or(() -> known.node(guid));
    }
}
