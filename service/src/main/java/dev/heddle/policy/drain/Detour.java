package dev.heddle.policy.drain;

import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toSet;

import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which drained links routing avoids. It keeps just enough of them that every switch stays reachable: a drained
 * switch hangs on one link, so nothing can pass through it. A drain that is not forced also yields where it has become
 * the only way to a host.
 */
public final class Detour {
    private final Topology topology;
    private final SwitchGraph graph;
    private final Map<Link, List<Drain>> drained = new HashMap<>();

    private final DisjointSets components;

    /** By the root of each component. */
    private final int[] hosts;

    private Detour(Topology topology, Collection<Drain> drains) {
        this.topology = topology;
        graph = SwitchGraph.of(topology);
        for (Drain drain : drains) {
            covered(drain, topology)
                    .forEach(link -> drained.computeIfAbsent(link, key -> new ArrayList<>())
                            .add(drain));
        }
        components = new DisjointSets(graph.switchCount());
        hosts = new int[graph.switchCount()];
    }

    public static Set<Link> avoidedLinks(Topology topology, Collection<Drain> drains) {
        return drains.isEmpty() ? Set.of() : new Detour(topology, drains).decide();
    }

    /** The links that a drain is about. That of a switch's own aggregation node is inside the switch. */
    static List<Link> covered(Drain drain, Topology topology) {
        Node node = topology.node(drain.place().node()).orElse(null);
        if (node == null) {
            return List.of();
        }
        return node.ports().stream()
                .filter(port ->
                        drain.isSwitch() || port.number() == drain.place().number())
                .flatMap(port -> Stream.ofNullable(port.peer())
                        .filter(peer -> !drain.isSwitch()
                                || !topology.node(peer.node()).orElseThrow().isAggregationNode())
                        .map(peer -> new Link(new PortId(node.guid(), port.number()), peer)))
                .distinct()
                .toList();
    }

    private Set<Link> decide() {
        Set<Link> avoided = new HashSet<>(drained.keySet());
        topology.endPorts().forEach(port -> keepHost(port, avoided));
        Map<Boolean, List<Integer>> cables = IntStream.range(0, graph.channelCount())
                .filter(channel -> channel < graph.reverse(channel))
                .boxed()
                .collect(partitioningBy(channel -> drained.containsKey(graph.link(channel))));
        cables.getOrDefault(false, List.of()).forEach(this::join);
        List<Integer> candidates = cables.getOrDefault(true, List.of()).stream()
                .sorted(leastHarmFirst())
                .toList();
        Set<Integer> unyielding = unyielding(candidates);
        for (int channel : candidates) {
            int near = components.root(graph.source(channel));
            int far = components.root(graph.target(channel));
            boolean wouldCarryTraffic = hosts[near] > 0 && hosts[far] > 0;
            if (near != far && !(wouldCarryTraffic && unyielding.contains(channel))) {
                join(channel);
                avoided.remove(graph.link(channel));
            }
        }
        return avoided;
    }

    private void keepHost(EndPort port, Set<Link> avoided) {
        PortId peer = port.port().peer();
        if (peer != null && port.node().isHost() && !isForced(new Link(port.id(), peer))) {
            avoided.remove(new Link(port.id(), peer));
            int sw = graph.indexOf(peer.node());
            if (sw != SwitchGraph.NONE) {
                hosts[sw]++;
            }
        }
    }

    /** Hosts that a forced drain cuts off were given up knowingly, so their other drained cables do not yield either. */
    private Set<Integer> unyielding(List<Integer> cables) {
        int main = IntStream.range(0, hosts.length)
                .map(components::root)
                .boxed()
                .max(Comparator.comparingInt(component -> hosts[component]))
                .orElse(SwitchGraph.NONE);
        Set<Integer> givenUp = cables.stream()
                .filter(channel -> isForced(graph.link(channel)))
                .flatMap(this::componentsAt)
                .filter(component -> component != main && hosts[component] > 0)
                .collect(toSet());
        return cables.stream()
                .filter(channel ->
                        isForced(graph.link(channel)) || componentsAt(channel).anyMatch(givenUp::contains))
                .collect(toSet());
    }

    private Stream<Integer> componentsAt(int channel) {
        return Stream.of(components.root(graph.source(channel)), components.root(graph.target(channel)));
    }

    /** A cable that is itself drained is about to be pulled, so it is kept last; one to the main component is kept first. */
    private Comparator<Integer> leastHarmFirst() {
        return Comparator.<Integer, Boolean>comparing(
                        channel -> drainsOn(graph.link(channel)).stream().anyMatch(drain -> !drain.isSwitch()))
                .thenComparingInt(channel -> -Math.max(
                        hosts[components.root(graph.source(channel))], hosts[components.root(graph.target(channel))]))
                .thenComparingInt(channel -> channel);
    }

    private List<Drain> drainsOn(Link link) {
        return drained.getOrDefault(link, List.of());
    }

    private boolean isForced(Link link) {
        return drainsOn(link).stream().anyMatch(Drain::forced);
    }

    private void join(int channel) {
        int near = components.root(graph.source(channel));
        int far = components.root(graph.target(channel));
        if (components.join(near, far)) {
            hosts[far] += hosts[near];
        }
    }
}
