package dev.heddle.analysis;

import com.google.common.primitives.ImmutableIntArray;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;

/** One switch's distances to destinations, in cables. They are derived on demand from the hop matrix. */
public final class HopTable {
    public static final int NO_WAY = -1;

    /** @param byPort by the switch's own port numbers, the least hops when leaving by that port, or {@link #NO_WAY} */
    public record Entry(ImmutableIntArray byPort) {
        /** Absent if the destination is not connected to the switch. */
        public OptionalInt least() {
            return byPort.stream().filter(count -> count != NO_WAY).min();
        }

        /** For each port through which the destination can be reached. */
        public SortedMap<Integer, Integer> throughPorts() {
            SortedMap<Integer, Integer> throughPorts = new TreeMap<>();
            for (int port = 0; port < byPort.length(); port++) {
                if (byPort.get(port) != NO_WAY) {
                    throughPorts.put(port, byPort.get(port));
                }
            }
            return throughPorts;
        }
    }

    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final int sw;

    /** By port, the switch behind it. */
    private final int[] neighbours;

    public HopTable(SwitchGraph graph, HopMatrix hops, Node switchNode) {
        if (!switchNode.isSwitch()) {
            throw new IllegalArgumentException(switchNode.guid() + " is not a switch");
        }
        this.hops = hops;
        this.graph = graph;
        sw = graph.indexOf(switchNode.guid());
        neighbours = new int[switchNode.portCount() + 1];
        Arrays.setAll(neighbours, port -> graph.adjacency().neighbour(sw, port));
    }

    public Entry to(EndPort destination) {
        PortId delivery = Objects.requireNonNullElse(destination.port().peer(), destination.id());
        return to(graph.indexOf(delivery.node()), delivery.number());
    }

    /**
     * To what lies behind a port of a switch. Unless that switch is this one, all ports but 0 are equally far.
     *
     * @param last may be {@link SwitchGraph#NONE}
     */
    public Entry to(int last, int lastPort) {
        int beyond = lastPort == 0 ? 0 : 1;
        int[] byPort = new int[neighbours.length];
        for (int port = 0; port < byPort.length; port++) {
            int next = neighbours[port];
            boolean leadsThere = next != SwitchGraph.NONE && last != SwitchGraph.NONE && hops.connected(next, last);
            byPort[port] = leadsThere ? 1 + hops.between(next, last) + beyond : NO_WAY;
        }
        if (last == sw) {
            byPort[lastPort] = beyond;
        }
        return new Entry(ImmutableIntArray.copyOf(byPort));
    }
}
