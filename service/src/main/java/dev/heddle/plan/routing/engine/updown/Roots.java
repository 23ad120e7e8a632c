package dev.heddle.plan.routing.engine.updown;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Translates between the GUIDs by which operators know root switches, and switch indexes. */
public final class Roots {
    private Roots() {}

    /**
     * The switches that a root list names. As in OpenSM's lists, an adapter stands for the switch that it is cabled
     * to. A GUID that is not in the fabric is passed over, since that root may just be down.
     */
    public static BitSet named(Destinations destinations, List<Guid> guids) {
        BitSet roots = new BitSet();
        for (Guid guid : guids) {
            List<Port> ports = destinations
                    .graph()
                    .topology()
                    .node(guid)
                    .map(Node::endPorts)
                    .orElse(List.of());
            ports.forEach(port -> add(destinations, port.guid(), roots));
            add(destinations, guid, roots);
        }
        return roots;
    }

    private static void add(Destinations destinations, Guid port, BitSet roots) {
        int destination = destinations.indexOf(port);
        if (destination != NONE) {
            roots.set(destinations.switchOf(destination));
        }
    }

    public static List<Guid> guids(SwitchGraph graph, int[] roots) {
        return Arrays.stream(roots)
                .sorted()
                .mapToObj(sw -> graph.node(sw).guid())
                .toList();
    }
}
