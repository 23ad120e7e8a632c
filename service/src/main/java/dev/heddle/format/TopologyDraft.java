package dev.heddle.format;

import dev.heddle.format.NodeDraft.Address;
import dev.heddle.format.NodeDraft.Cable;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a file, checked against each other. Nearly every format lists a cable at both its ends, and that is what
 * shows a file to be whole.
 */
final class TopologyDraft {
    /** Files do not say how many VLs a port has, except with {@code ibnetdiscover -f}. */
    static final int USUAL_VLS = 8;

    private static final int MAX_NODES = 1 << 16;
    private static final String CUT_SHORT = "; is the file cut short?";

    private record Origin(Place place, Guid node, Guid port) {}

    private final Map<String, NodeDraft> nodes = new LinkedHashMap<>();
    private final Map<Guid, Place> nodeGuids = new HashMap<>();
    private final Map<Guid, Place> portGuids = new HashMap<>();
    private @Nullable Origin origin;

    void add(NodeDraft node) {
        NodeDraft earlier = nodes.putIfAbsent(node.name, node);
        if (earlier != null) {
            throw node.place.error(node + " is already described on line " + earlier.place.line());
        }
        if (nodes.size() > MAX_NODES) {
            throw node.place.error("a topology can have at most " + MAX_NODES + " nodes");
        }
    }

    /** For the formats that know a node by its GUID alone. It is described when it is first met. */
    NodeDraft nodeWith(Guid guid, NodeType type, Place place, Consumer<NodeDraft> describe) {
        NodeDraft node = nodes.get(guid.toString());
        if (node == null) {
            node = new NodeDraft(place, guid.toString(), type);
            node.guid = guid;
            describe.accept(node);
            add(node);
        } else if (node.type != type) {
            throw place.error(guid + " is another kind of node on line " + node.place.line());
        }
        return node;
    }

    boolean isEmpty() {
        return nodes.isEmpty();
    }

    void initiatedFrom(Place place, Guid node, Guid port) {
        origin = new Origin(place, node, port);
    }

    RootedTopology finish(Place file) {
        List<Node> built = nodes.values().stream().map(this::build).toList();
        Topology topology = Topology.of(built);
        return new RootedTopology(topology, origin == null ? firstEndPort(file, built) : locate(origin, topology));
    }

    private Node build(NodeDraft node) {
        claim(nodeGuids, node.guid, node.place, "node");
        boolean isSwitch = node.type == NodeType.SWITCH;
        List<Port> ports = new ArrayList<>();
        node.cables.forEach((number, cable) -> ports.add(build(node, number, cable)));
        if (isSwitch) {
            ports.add(portZero(node, ports));
        }
        SwitchTraits traits = isSwitch ? SwitchTraits.typical(node.enhancedPortZero) : null;
        return new Node(node.guid, node.type, node.description, node.hardware, node.portCount, ports, traits);
    }

    /** Files give no rate for a switch's own port; it must not be what limits a path. */
    private Port portZero(NodeDraft node, List<Port> cabled) {
        LinkRate rate = cabled.stream()
                .max(Comparator.comparing(Port::rate))
                .map(port -> new LinkRate(port.width(), port.speed()))
                .orElse(LinkRate.UNSTATED);
        Guid guid = switchPortGuid(node);
        claim(portGuids, guid, node.place, "port");
        Address own = node.portZero;
        return new Port(0, guid, own.lid(), own.lmc(), Mtu.BYTES_4096, USUAL_VLS, rate.width(), rate.speed(), null);
    }

    private static Guid switchPortGuid(NodeDraft node) {
        return node.portZero.guid().isZero() ? node.guid : node.portZero.guid();
    }

    private Port build(NodeDraft node, int number, Cable cable) {
        NodeDraft peer = nodes.get(cable.peerName());
        if (peer == null) {
            throw cable.place().error(Place.quote(cable.peerName()) + " is not described anywhere" + CUT_SHORT);
        }
        Cable back = wayBack(node, number, cable, peer);
        Address address = node.type == NodeType.SWITCH
                ? new Address(switchPortGuid(node), Lid.UNASSIGNED, 0)
                : endPortAddress(node, number, cable, back);
        LinkRate rate =
                cable.rate() != null ? cable.rate() : Objects.requireNonNullElse(back.rate(), LinkRate.UNSTATED);
        return new Port(
                number,
                address.guid(),
                address.lid(),
                address.lmc(),
                Mtu.BYTES_4096,
                cable.virtualLanes(),
                rate.width(),
                rate.speed(),
                new PortId(peer.guid, cable.peerPort()));
    }

    private static Cable wayBack(NodeDraft node, int number, Cable cable, NodeDraft peer) {
        Cable back = peer.cables.get(cable.peerPort());
        if (back == null) {
            throw cable.place()
                    .error("the cable leads to port " + cable.peerPort() + " of " + peer + ", but that node (line "
                            + peer.place.line() + ") lists no such cable" + CUT_SHORT);
        }
        if (!back.peerName().equals(node.name) || back.peerPort() != number) {
            throw cable.place()
                    .error("the cable leads to port " + cable.peerPort() + " of " + peer + ", which line "
                            + back.place().line() + " cables to port " + back.peerPort() + " of "
                            + Place.quote(back.peerName()));
        }
        if (peer.name.equals(node.name) && cable.peerPort() == number) {
            throw cable.place().error("a port cannot be cabled to itself");
        }
        return back;
    }

    private Address endPortAddress(NodeDraft node, int number, Cable cable, Cable back) {
        Address stated = cable.address();
        Guid guid = stated.guid().isZero() ? back.peerGuid() : stated.guid();
        if (!back.peerGuid().isZero() && !back.peerGuid().equals(guid)) {
            throw cable.place()
                    .error("the port has the GUID " + guid + " here, but " + back.peerGuid() + " on line "
                            + back.place().line());
        }
        if (guid.isZero()) {
            guid = new Guid(node.guid.value() + number);
        }
        claim(portGuids, guid, cable.place(), "port");
        return new Address(guid, stated.lid(), stated.lmc());
    }

    private static void claim(Map<Guid, Place> taken, Guid guid, Place place, String kind) {
        Place earlier = taken.putIfAbsent(guid, place);
        if (earlier != null) {
            throw place.error("the " + kind + " on line " + earlier.line() + " already has the GUID " + guid);
        }
    }

    private static PortId firstEndPort(Place file, List<Node> inFileOrder) {
        return inFileOrder.stream()
                .flatMap(node -> node.endPorts().stream().map(port -> new PortId(node.guid(), port.number())))
                .findFirst()
                .orElseThrow(() -> file.error("there is no switch and no cable" + CUT_SHORT));
    }

    private static PortId locate(Origin origin, Topology topology) {
        Node node = topology.node(origin.node())
                .orElseThrow(() -> origin.place()
                        .error("discovery began at node " + origin.node() + ", which is not described" + CUT_SHORT));
        return topology.endPort(origin.port())
                .map(EndPort::id)
                .filter(port -> port.node().equals(node.guid()))
                .orElseGet(() -> firstEndPort(origin.place(), List.of(node)));
    }
}
