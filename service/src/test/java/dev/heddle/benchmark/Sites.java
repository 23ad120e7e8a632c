package dev.heddle.benchmark;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.List;
import java.util.stream.IntStream;

/** Places in a fabric, as ibsim spells them. */
final class Sites {
    private Sites() {}

    /** A host for a second program, away from the manager on the first. */
    static String lastHost(Topology topology) {
        List<Node> hosts =
                topology.nodes().stream().filter(node -> !node.isSwitch()).toList();
        return id("H-", hosts.get(hosts.size() - 1).guid());
    }

    /** A host on the leaf or in the pod before {@link #lastHost}'s, which a manager there reaches among the last. */
    static String lateHost(Topology topology) {
        List<Node> hosts =
                topology.nodes().stream().filter(node -> !node.isSwitch()).toList();
        return id(
                "H-",
                hosts.get(Math.min(hosts.size() * 97 / 100, hosts.size() - 2)).guid());
    }

    /** Console commands that each cut an uplink of another leaf, sparing the manager's. */
    static List<String> uplinkCuts(Topology topology, int count) {
        SwitchGraph graph = SwitchGraph.of(topology);
        Destinations destinations = Destinations.of(graph, 0);
        return IntStream.range(0, graph.switchCount())
                .filter(sw -> destinations.adapterCount(sw) > 0)
                .skip(1)
                .limit(count)
                .mapToObj(leaf -> graph.sourcePort(graph.firstChannel(leaf)))
                .map(port -> "Unlink \"" + id("S-", port.node()) + "\"[" + port.number() + "]")
                .toList();
    }

    private static String id(String kind, Guid node) {
        return kind + node.toString().substring("0x".length());
    }
}
