package dev.heddle.plan.routing;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What OpenSM's three files say of single ports, to the engines in which each switch deals destinations over its ports.
 *
 * @param order the port or node GUIDs that are dealt first, in this order
 * @param ignored the ports whose routes do not count as load; number 0 stands for the end ports that the GUID names
 * @param weights what leaving by a switch's port costs, where that is not 1
 */
public record PortPreferences(List<Guid> order, List<PortId> ignored, Map<PortId, Integer> weights) {
    public static final PortPreferences NONE = new PortPreferences(List.of(), List.of(), Map.of());

    public PortPreferences {
        order = List.copyOf(order);
        ignored = List.copyOf(ignored);
        weights = Collections.unmodifiableMap(new LinkedHashMap<>(weights));
    }

    public boolean isEmpty() {
        return !changesDealing() && weights.isEmpty();
    }

    public boolean changesDealing() {
        return !order.isEmpty() || !ignored.isEmpty();
    }

    /**
     * The base destinations of all adapters.
     *
     * @param others switch by switch, and then the ignored ones, which so move no other route
     */
    record Order(int[] listed, int[] others) {}

    Order dealingOrder(Destinations destinations) {
        Topology topology = destinations.graph().topology();
        BitSet last = new BitSet();
        for (PortId port : ignored) {
            adapters(destinations, port.number() == 0 ? portsNamed(topology, port.node()) : endsOf(topology, port))
                    .forEach(last::set);
        }
        int[] listed = adapters(destinations, order.stream().flatMap(guid -> portsNamed(topology, guid)))
                .filter(base -> !last.get(base))
                .distinct()
                .toArray();
        BitSet placed = (BitSet) last.clone();
        Arrays.stream(listed).forEach(placed::set);
        IntStream others = Arrays.stream(destinations.adapters()).filter(base -> !placed.get(base));
        return new Order(listed, IntStream.concat(others, last.stream()).toArray());
    }

    private static IntStream adapters(Destinations destinations, Stream<Guid> ports) {
        return ports.mapToInt(destinations::indexOf)
                .filter(base -> base != Destinations.NONE && !destinations.isSwitch(base));
    }

    private static Stream<Guid> portsNamed(Topology topology, Guid guid) {
        return topology.endPort(guid).isPresent()
                ? Stream.of(guid)
                : topology.node(guid).stream()
                        .flatMap(node -> node.endPorts().stream())
                        .map(Port::guid);
    }

    /** The port GUIDs at both ends of a port's cable. */
    private static Stream<Guid> endsOf(Topology topology, PortId listed) {
        return find(topology, listed).stream()
                .flatMap(id -> Stream.concat(Stream.of(id), topology.port(id).map(Port::peer).stream()))
                .flatMap(id -> topology.port(id).stream())
                .map(Port::guid);
    }

    /** The cabled port that a file means, which may name its node by a port GUID. */
    public static Optional<PortId> find(Topology topology, PortId listed) {
        Optional<Node> node = topology.node(listed.node())
                .or(() -> topology.endPort(listed.node()).map(EndPort::node));
        return node.filter(found -> listed.number() == 0
                        || found.port(listed.number()).map(Port::peer).isPresent())
                .map(found -> new PortId(found.guid(), listed.number()));
    }

    BitSet ignoredChannels(SwitchGraph graph) {
        BitSet channels = new BitSet();
        ignored.forEach(port -> channel(graph, port).forEach(channels::set));
        return channels;
    }

    /** By channel. */
    public int[] weightsIn(SwitchGraph graph) {
        int[] byChannel = new int[graph.channelCount()];
        Arrays.fill(byChannel, 1);
        weights.forEach((port, weight) -> channel(graph, port).forEach(channel -> byChannel[channel] = weight));
        return byChannel;
    }

    /** The channels that weigh more than 1. */
    public BitSet weightedChannels(SwitchGraph graph) {
        BitSet channels = new BitSet();
        weights.forEach((port, weight) -> channel(graph, port).forEach(channel -> channels.set(channel, weight > 1)));
        return channels;
    }

    private static IntStream channel(SwitchGraph graph, PortId listed) {
        return find(graph.topology(), listed).stream()
                .filter(port -> graph.indexOf(port.node()) != SwitchGraph.NONE)
                .mapToInt(port -> graph.channel(graph.indexOf(port.node()), port.number()))
                .filter(channel -> channel != SwitchGraph.NONE);
    }
}
