package dev.heddle.model.forwarding;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The columns of the forwarding tables: one dense index for each LID that a switch can deliver, whatever its value.
 * Those of one switch are consecutive: the switch itself, then its adapters and routers by port, each 2^LMC times.
 */
public final class Destinations {
    public static final int NONE = -1;

    private final SwitchGraph graph;
    private final int lmc;
    private final int[] first;
    private final List<EndPort> endPorts = new ArrayList<>();

    private final int[] switchOf;
    private final int[] portOf;

    private Destinations(SwitchGraph graph, int lmc) {
        this.graph = graph;
        this.lmc = lmc;
        first = new int[graph.switchCount() + 1];
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            addEndPorts(sw);
            first[sw + 1] = endPorts.size();
        }
        switchOf = new int[endPorts.size()];
        portOf = new int[endPorts.size()];
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            locate(sw);
        }
    }

    public static Destinations of(SwitchGraph graph, int lmc) {
        return new Destinations(graph, lmc);
    }

    private void locate(int sw) {
        for (int destination = first[sw]; destination < first[sw + 1]; destination++) {
            PortId switchPort = endPorts.get(destination).port().peer();
            switchOf[destination] = sw;
            portOf[destination] = switchPort == null ? 0 : switchPort.number();
        }
    }

    private void addEndPorts(int sw) {
        Node node = graph.node(sw);
        add(new EndPort(node, node.ports().get(0)), 1);
        for (Port port : node.ports()) {
            PortId peer = port.peer();
            if (peer != null && graph.adjacency().neighbour(sw, port.number()) == SwitchGraph.NONE) {
                Node adapter = graph.topology().node(peer.node()).orElseThrow();
                add(new EndPort(adapter, adapter.port(peer.number()).orElseThrow()), 1 << lmc);
            }
        }
    }

    private void add(EndPort endPort, int lids) {
        for (int i = 0; i < lids; i++) {
            endPorts.add(endPort);
        }
    }

    public SwitchGraph graph() {
        return graph;
    }

    /** Adapters and routers have 2^LMC LIDs; a switch always has one. */
    public int lmc() {
        return lmc;
    }

    public int count() {
        return switchOf.length;
    }

    /** Whether the same ports of as many switches have the same numbers here. */
    public boolean hasColumnsOf(Destinations other) {
        return lmc == other.lmc && Arrays.equals(first, other.first) && Arrays.equals(portOf, other.portOf);
    }

    /** The destination that is this switch itself. Its adapters follow. */
    public int ofSwitch(int sw) {
        return first[sw];
    }

    public int firstAdapter(int sw) {
        return first[sw] + 1;
    }

    /** One past the last destination on this switch. */
    public int end(int sw) {
        return first[sw + 1];
    }

    /** The adapter and router ports cabled to this switch. */
    public int adapterCount(int sw) {
        return (end(sw) - firstAdapter(sw)) >> lmc;
    }

    /** The destinations of the base LIDs of all adapters and routers, ascending. */
    public int[] adapters() {
        return adapters(0);
    }

    /** The same for the LIDs that are this far above the base LIDs. */
    public int[] adapters(int lidOffset) {
        int[] adapters = new int[(count() - graph.switchCount()) >> lmc];
        int found = 0;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            for (int base = firstAdapter(sw), end = end(sw); base < end; base += 1 << lmc) {
                adapters[found++] = base + lidOffset;
            }
        }
        return adapters;
    }

    /** The destination for a port's base LID, or {@link #NONE} if no switch delivers to it. */
    public int indexOf(Guid portGuid) {
        EndPort endPort = graph.topology().endPort(portGuid).orElse(null);
        PortId exit = endPort == null
                ? null
                : endPort.node().isSwitch() ? endPort.id() : endPort.port().peer();
        int sw = exit == null ? SwitchGraph.NONE : graph.indexOf(exit.node());
        return exit == null || sw == SwitchGraph.NONE ? NONE : at(sw, exit.number());
    }

    /** The destination for the base LID behind a port of a switch, or {@link #NONE}. */
    public int at(int sw, int portNumber) {
        for (int destination = first[sw]; destination < first[sw + 1]; destination++) {
            if (portOf[destination] == portNumber) {
                return destination;
            }
        }
        return NONE;
    }

    public EndPort endPort(int destination) {
        return endPorts.get(destination);
    }

    /** The last switch on the way to this destination. */
    public int switchOf(int destination) {
        return switchOf[destination];
    }

    /** The port by which the last switch delivers: 0 for the switch itself. */
    public int portOf(int destination) {
        return portOf[destination];
    }

    public boolean isSwitch(int destination) {
        return portOf[destination] == 0;
    }

    /** How far this destination's LID is above its port's base LID. */
    public int lidOffset(int destination) {
        return isSwitch(destination) ? 0 : (destination - firstAdapter(switchOf[destination])) & ((1 << lmc) - 1);
    }
}
