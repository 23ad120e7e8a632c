package dev.heddle.plan.multicast;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.MulticastTree;
import dev.heddle.model.forwarding.PortSet;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.multicast.PlannedTree.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Spells out one MLID's tree in GUIDs and ports, which outlive the indexes of a routing. */
final class TreeWriter {
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final TreeRequest request;
    private final SortedMap<Integer, BitSet> ports = new TreeMap<>();
    private final Set<Guid> receivers = new LinkedHashSet<>();
    private final Set<Guid> sendOnly = new LinkedHashSet<>();

    TreeWriter(MulticastTopology topology, TreeRequest request) {
        this.request = request;
        graph = topology.graph();
        destinations = topology.destinations();
    }

    GroupTree write(int sl, List<TreeSetBuilder.Choice> choices) {
        List<RootedTree> components = choices.stream().map(this::writeComponent).toList();
        Map<Guid, PortSet> entries = new LinkedHashMap<>();
        ports.forEach((sw, set) -> entries.put(graph.node(sw).guid(), PortSet.of(set)));
        List<Guid> unserved = Stream.concat(request.receivers().stream(), request.sendOnly().stream())
                .filter(member -> !receivers.contains(member) && !sendOnly.contains(member) && !isBackToBack(member))
                .distinct()
                .sorted()
                .toList();
        return new GroupTree(new MulticastTree(request.mlid(), sl, entries, receivers, sendOnly), components, unserved);
    }

    /** A member that is cabled straight to another adapter needs no switch to hear it. */
    private boolean isBackToBack(Guid member) {
        return destinations.indexOf(member) == Destinations.NONE
                && graph.topology()
                        .endPort(member)
                        .map(endPort -> endPort.port().peer())
                        .isPresent();
    }

    private RootedTree writeComponent(TreeSetBuilder.Choice choice) {
        Shape shape = choice.shape();
        Map<Integer, Integer> depths = new HashMap<>(Map.of(shape.root(), 0));
        List<RootedTree.Edge> edges = new ArrayList<>();
        for (int i = 1; i < shape.switches().length; i++) {
            int up = shape.towardsRoot()[i];
            int down = graph.reverse(up);
            forward(graph.source(up), graph.port(up));
            forward(graph.source(down), graph.port(down));
            edges.add(new RootedTree.Edge(graph.sourcePort(down), graph.sourcePort(up)));
            depths.put(graph.source(up), Objects.requireNonNull(depths.get(graph.target(up))) + 1);
        }
        int depth = 0;
        for (TreeMembers.OnSwitch group : choice.members().switches()) {
            Integer hops = depths.get(group.sw());
            if (hops != null) {
                depth = Math.max(depth, hops + group.reach());
                serve(group);
            }
        }
        Guid root = graph.node(shape.root()).guid();
        return new RootedTree(
                root, choice.reason(), choice.measure(), choice.score(), choice.betterRoots(), depth, edges);
    }

    private void serve(TreeMembers.OnSwitch group) {
        for (int member : group.ports()) {
            Guid guid = destinations.endPort(member).guid();
            if (request.receivers().contains(guid)) {
                receivers.add(guid);
                forward(group.sw(), destinations.portOf(member));
            } else {
                sendOnly.add(guid);
            }
        }
    }

    private void forward(int sw, int port) {
        ports.computeIfAbsent(sw, key -> new BitSet()).set(port);
    }
}
