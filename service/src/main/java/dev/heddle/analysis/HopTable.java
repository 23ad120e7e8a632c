package dev.heddle.analysis;

import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Collections;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/** One switch's distances to destinations, in cables. They are derived on demand from the hop matrix. */
public final class HopTable {
    /**
     * @param least absent if the destination is not connected to the switch
     * @param throughPorts by the switch's own port numbers, for each port through which the destination can be reached
     */
    public record Entry(OptionalInt least, SortedMap<Integer, Integer> throughPorts) {}

    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final Node node;

    public HopTable(SwitchGraph graph, HopMatrix hops, Node switchNode) {
        if (!switchNode.isSwitch()) {
            throw new IllegalArgumentException(switchNode.guid() + " is not a switch");
        }

        this.hops = hops;
        this.graph = graph;
        node = switchNode;
    }

    public Entry to(EndPort destination) {
        PortId cabledTo = destination.port().peer();
        PortId delivery = cabledTo == null ? destination.id() : cabledTo;
        int last = graph.indexOf(delivery.node());
        int beyond = destination.node().isSwitch() ? 0 : 1;
        SortedMap<Integer, Integer> throughPorts = new TreeMap<>();
        for (Port port : node.ports()) {
            int next = port.peer() == null
                    ? SwitchGraph.NONE
                    : graph.indexOf(port.peer().node());
            if (delivery.equals(new PortId(node.guid(), port.number()))) {
                throughPorts.put(port.number(), beyond);
            } else if (next != SwitchGraph.NONE && last != SwitchGraph.NONE && hops.connected(next, last)) {
                throughPorts.put(port.number(), 1 + hops.between(next, last) + beyond);
            }
        }
        return new Entry(
                throughPorts.values().stream().mapToInt(Integer::intValue).min(),
                Collections.unmodifiableSortedMap(throughPorts));
    }
}
