package dev.heddle.model.topology;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nodes and the cables between them, in GUID order whatever the order in which they were found. */
public final class Topology {
    public static final Topology EMPTY = of(List.of());

    private final List<Node> nodes;
    private final List<EndPort> endPorts;
    private final Map<Guid, Node> nodesByGuid = new HashMap<>();
    private final Map<Guid, EndPort> endPortsByGuid = new HashMap<>();
    private final Labels labels;

    private Topology(List<Node> nodes) {
        this(nodes, new Labels(nodes));
    }

    private Topology(List<Node> nodes, Labels labels) {
        this.nodes = nodes;
        this.labels = labels;
        List<EndPort> found = new ArrayList<>();
        for (Node node : nodes) {
            if (nodesByGuid.put(node.guid(), node) != null) {
                throw new IllegalArgumentException("two nodes have the GUID " + node.guid());
            }
            for (Port port : node.endPorts()) {
                EndPort endPort = new EndPort(node, port);
                found.add(endPort);
                if (endPortsByGuid.put(port.guid(), endPort) != null) {
                    throw new IllegalArgumentException("two ports have the GUID " + port.guid());
                }
            }
        }
        this.endPorts = List.copyOf(found);
    }

    /** @throws IllegalArgumentException if a GUID is used twice, or the ends of a cable disagree */
    public static Topology of(Collection<Node> nodes) {
        Topology topology = new Topology(
                nodes.stream().sorted(Comparator.comparing(Node::guid)).toList());
        topology.nodes.forEach(topology::checkCables);
        return topology;
    }

    /**
     * With these nodes in place of those that have their GUIDs. Only cables that have changed are checked again.
     *
     * @throws IllegalArgumentException as {@link #of} does
     */
    public Topology replacing(Map<Guid, Node> replacements) {
        List<Node> replaced = nodes.stream()
                .map(node -> replacements.getOrDefault(node.guid(), node))
                .toList();
        boolean sameNames = replacements.values().stream()
                .allMatch(now -> node(now.guid()).orElseThrow().description().equals(now.description()));
        Topology topology = new Topology(replaced, sameNames ? labels : new Labels(replaced));
        Set<Guid> touched = new HashSet<>();
        replacements.forEach((guid, now) -> noteRecabling(node(guid).orElseThrow(), now, touched));
        touched.forEach(guid -> topology.checkCables(topology.node(guid).orElseThrow()));
        return topology;
    }

    private static void noteRecabling(Node was, Node now, Set<Guid> touched) {
        if (!allMatch(
                was.ports(), now.ports(), (a, b) -> a.number() == b.number() && Objects.equals(a.peer(), b.peer()))) {
            touched.add(now.guid());
            was.ports().stream().map(Port::peer).filter(Objects::nonNull).forEach(peer -> touched.add(peer.node()));
        }
    }

    private void checkCables(Node node) {
        for (Port port : node.ports()) {
            PortId peer = port.peer();
            if (peer == null) {
                continue;
            }
            PortId self = new PortId(node.guid(), port.number());
            if (port.number() == 0 || peer.equals(self) || !self.equals(peerOf(peer))) {
                throw new IllegalArgumentException(self + " is cabled to " + peer + ", which does not lead back");
            }
        }
    }

    public List<Node> nodes() {
        return nodes;
    }

    /** The nodes that the other lacks, or has otherwise. Those that both share at the same place are not even read. */
    public List<Node> nodesUnlike(Topology other) {
        List<Node> unlike = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            if (!(i < other.nodes.size() && Objects.equals(node, other.nodes.get(i)))
                    && !node.equals(other.nodesByGuid.get(node.guid()))) {
                unlike.add(node);
            }
        }
        return unlike;
    }

    public int count(NodeType type) {
        return (int) nodes().stream().filter(node -> node.type() == type).count();
    }

    public List<Node> switches() {
        return nodes.stream().filter(Node::isSwitch).toList();
    }

    /** By node GUID, then port number. */
    public List<EndPort> endPorts() {
        return endPorts;
    }

    public Labels labels() {
        return labels;
    }

    /** A node or port GUID for a message, after the description of its node if that is known. */
    public String name(Guid guid) {
        return node(guid)
                        .or(() -> endPort(guid).map(EndPort::node))
                        .map(node -> "'" + node.description() + "' ")
                        .orElse("")
                + guid;
    }

    public Optional<Node> node(Guid guid) {
        return Optional.ofNullable(nodesByGuid.get(guid));
    }

    public Optional<EndPort> endPort(Guid portGuid) {
        return Optional.ofNullable(endPortsByGuid.get(portGuid));
    }

    public Optional<Port> port(PortId id) {
        Node node = nodesByGuid.get(id.node());
        return node == null ? Optional.empty() : node.port(id.number());
    }

    public @Nullable PortId peerOf(PortId id) {
        Port port = port(id).orElse(null);
        return port == null ? null : port.peer();
    }

    /** Every cable once, in order. The list is made on each call. */
    public List<Link> links() {
        List<Link> links = new ArrayList<>();
        for (Node node : nodes) {
            for (Port port : node.ports()) {
                PortId self = new PortId(node.guid(), port.number());
                if (port.peer() != null && self.compareTo(port.peer()) < 0) {
                    links.add(new Link(self, port.peer()));
                }
            }
        }
        return links;
    }

    public boolean has(Link link) {
        return link.b().equals(peerOf(link.a()));
    }

    public boolean joinsSwitches(Link link) {
        return node(link.a().node()).filter(Node::isSwitch).isPresent()
                && node(link.b().node()).filter(Node::isSwitch).isPresent();
    }

    /** False for the link inside a switch to its aggregation node. */
    public boolean isCable(Link link) {
        return node(link.a().node()).filter(Node::isAggregationNode).isEmpty()
                && node(link.b().node()).filter(Node::isAggregationNode).isEmpty();
    }

    /** With other descriptions, by node GUID. An aggregation node keeps its own, which is how it is known. */
    public Topology renamed(Map<Guid, String> names) {
        if (names.isEmpty()) {
            return this;
        }
        return new Topology(nodes.stream()
                .map(node -> node.isAggregationNode()
                        ? node
                        : node.withDescription(names.getOrDefault(node.guid(), node.description())))
                .toList());
    }

    /** This topology less some cables and some nodes. The ports at the loose ends stay, without a peer. */
    public Topology without(Set<Link> cables, Set<Guid> removedNodes) {
        if (cables.isEmpty() && removedNodes.isEmpty()) {
            return this;
        }
        Set<Guid> ends = cables.stream()
                .flatMap(cable -> Stream.of(cable.a().node(), cable.b().node()))
                .collect(Collectors.toSet());
        List<Node> kept = new ArrayList<>();
        for (Node node : nodes) {
            if (!removedNodes.contains(node.guid())) {
                kept.add(
                        !removedNodes.isEmpty() || ends.contains(node.guid())
                                ? node.withPorts(node.ports().stream()
                                        .map(port ->
                                                isCut(node, port, cables, removedNodes) ? port.withPeer(null) : port)
                                        .toList())
                                : node);
            }
        }
        return new Topology(List.copyOf(kept));
    }

    private static boolean isCut(Node node, Port port, Set<Link> cables, Set<Guid> removedNodes) {
        PortId peer = port.peer();
        return peer != null
                && (removedNodes.contains(peer.node())
                        || cables.contains(new Link(new PortId(node.guid(), port.number()), peer)));
    }

    /** Whether routes for one are routes for the other: they may differ only in names, LIDs, MTUs and the
     * rates of links to adapters. */
    public boolean isCabledLike(Topology other) {
        return allMatch(
                nodes,
                other.nodes,
                (one, two) -> one.guid().equals(two.guid())
                        && Objects.equals(one.switchTraits(), two.switchTraits())
                        && allMatch(one.ports(), two.ports(), (mine, theirs) -> isCabledLike(mine, other, theirs)));
    }

    private boolean isCabledLike(Port mine, Topology other, Port theirs) {
        return mine.number() == theirs.number()
                && mine.guid().equals(theirs.guid())
                && Objects.equals(mine.peer(), theirs.peer())
                && (mine.virtualLanes() == theirs.virtualLanes() || vlsOfLink(mine) == other.vlsOfLink(theirs))
                && (mine.dataGbps() == theirs.dataGbps() || !isBetweenSwitches(mine));
    }

    private boolean isBetweenSwitches(Port end) {
        Optional<PortId> far = Optional.ofNullable(end.peer());
        Optional<PortId> near = far.map(this::peerOf);
        return Stream.of(far, near)
                .allMatch(port -> port.flatMap(id -> node(id.node()))
                        .filter(Node::isSwitch)
                        .isPresent());
    }

    private int vlsOfLink(Port end) {
        int atPeer =
                Optional.ofNullable(end.peer()).flatMap(this::port).orElse(end).virtualLanes();
        return Math.min(end.virtualLanes(), atPeer);
    }

    private static <T> boolean allMatch(List<T> ones, List<T> others, BiPredicate<T, T> alike) {
        boolean match = ones.size() == others.size();
        for (int i = 0; match && i < ones.size(); i++) {
            match = alike.test(ones.get(i), others.get(i));
        }
        return match;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Topology topology && nodes.equals(topology.nodes);
    }

    @Override
    public int hashCode() {
        return nodes.hashCode();
    }
}
