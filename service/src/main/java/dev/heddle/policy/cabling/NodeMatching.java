package dev.heddle.policy.cabling;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which node of a fabric each node of a plan is. A GUID decides; failing that, a name that only one of the remaining
 * nodes has on either side, since plans are written before GUIDs are known and parts get replaced.
 */
final class NodeMatching {
    private record Name(boolean isSwitch, String text) {}

    private final Topology expected;
    private final Topology actual;
    private final Map<Guid, Guid> actualOfExpected = new HashMap<>();
    private final Set<Guid> taken = new HashSet<>();

    private NodeMatching(Topology expected, Topology actual) {
        this.expected = expected;
        this.actual = actual;
    }

    /** Node GUIDs in the fabric by node GUID in the plan. */
    static Map<Guid, Guid> of(Topology expected, Topology actual) {
        NodeMatching matching = new NodeMatching(expected, actual);
        for (EndPort port : expected.endPorts()) {
            actual.endPort(port.guid()).ifPresent(found -> matching.pair(port.node(), found.node()));
        }
        for (Node node : expected.nodes()) {
            actual.node(node.guid()).ifPresent(found -> matching.pair(node, found));
        }
        matching.pairBy(Node::description);
        matching.pairBy(Node::shortName);
        return matching.actualOfExpected;
    }

    private void pair(Node planned, Node found) {
        if (planned.isSwitch() == found.isSwitch()
                && !actualOfExpected.containsKey(planned.guid())
                && taken.add(found.guid())) {
            actualOfExpected.put(planned.guid(), found.guid());
        }
    }

    private void pairBy(Function<Node, String> name) {
        Map<Name, List<Node>> found =
                byName(actual.nodes().stream().filter(node -> !taken.contains(node.guid())), name);
        byName(expected.nodes().stream().filter(node -> !actualOfExpected.containsKey(node.guid())), name)
                .forEach((key, planned) -> {
                    List<Node> candidates = found.getOrDefault(key, List.of());
                    if (!key.text.isEmpty() && planned.size() == 1 && candidates.size() == 1) {
                        pair(planned.get(0), candidates.get(0));
                    }
                });
    }

    private static Map<Name, List<Node>> byName(Stream<Node> nodes, Function<Node, String> name) {
        return nodes.collect(Collectors.groupingBy(
                node -> new Name(node.isSwitch(), name.apply(node).strip().toLowerCase(Locale.ROOT))));
    }
}
