package dev.heddle.format.generate;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Hardware;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Cables a fabric by name: {@code new FabricBuilder().switches("a", "b").link("a", "b").host("h", "a").build()}.
 *
 * <p>A name is also the node's description. GUIDs ascend in the order in which nodes are added, switches first. Ports
 * have no LID, and unless told otherwise are 4x EDR with 8 VLs and an MTU of 4096.
 */
public final class FabricBuilder {
    private static final int VENDOR = 0x2C9;
    private static final int SWITCH_DEVICE = 0xD2F0;
    private static final int ADAPTER_DEVICE = 0x101B;
    private static final long SWITCH_GUIDS = 0x0002_C902_0000_0000L;
    private static final long ADAPTER_GUIDS = 0x0002_C903_0000_0000L;

    /** Leaves room after an adapter's GUID for those of its ports. */
    private static final int GUID_STEP = 16;

    private record Draft(String name, Guid guid, NodeType type, String description, SortedMap<Integer, Port> ports) {
        boolean isSwitch() {
            return type == NodeType.SWITCH;
        }
    }

    private final Map<String, Draft> nodes = new LinkedHashMap<>();
    private int switchCount;
    private int adapterCount;
    private int leastSwitchPorts = 1;
    private LinkWidth width = LinkWidth.X4;
    private LinkSpeed speed = LinkSpeed.EDR;
    Mtu mtu = Mtu.BYTES_4096;
    int vls = 8;

    /** Applies to the switches and cables that are added from now on. */
    public FabricBuilder rate(LinkWidth newWidth, LinkSpeed newSpeed) {
        width = newWidth;
        speed = newSpeed;
        return this;
    }

    /** Gives every switch at least this many ports; otherwise each ends at its last cabled one. */
    public FabricBuilder switchPorts(int count) {
        leastSwitchPorts = count;
        return this;
    }

    public FabricBuilder switches(String... names) {
        for (String name : names) {
            node(NodeType.SWITCH, name, name);
        }
        return this;
    }

    /** Adds an adapter with no cable yet. */
    public FabricBuilder adapter(String name) {
        return node(NodeType.ADAPTER, name, name);
    }

    /** Adds an adapter with a port on each of these switches. */
    public FabricBuilder host(String name, String... switches) {
        adapter(name);
        for (String sw : switches) {
            link(name, sw);
        }
        return this;
    }

    public FabricBuilder node(NodeType type, String name, String description) {
        if (nodes.containsKey(name)) {
            throw new IllegalArgumentException("there is already a node named '" + name + "'");
        }
        long guid = type == NodeType.SWITCH
                ? SWITCH_GUIDS + (long) GUID_STEP * ++switchCount
                : ADAPTER_GUIDS + (long) GUID_STEP * ++adapterCount;
        Draft node = new Draft(name, new Guid(guid), type, description, new TreeMap<>());
        nodes.put(name, node);
        if (node.isSwitch()) {
            node.ports.put(0, port(node, 0, null));
        }
        return this;
    }

    /** Cables the lowest free ports of two nodes. Call it again for a parallel link. */
    public FabricBuilder link(String a, String b) {
        int portA = freePort(draft(a), 1);
        return link(a, portA, b, freePort(draft(b), a.equals(b) ? portA + 1 : 1));
    }

    public FabricBuilder link(String a, int portA, String b, int portB) {
        plug(a, portA, portId(b, portB));
        plug(b, portB, portId(a, portA));
        return this;
    }

    private static int freePort(Draft node, int from) {
        int number = from;
        while (node.ports.containsKey(number)) {
            number++;
        }
        return number;
    }

    private void plug(String name, int number, PortId peer) {
        Draft node = draft(name);
        int most = node.isSwitch() ? Node.MAX_PORTS : GUID_STEP - 1;
        if (number < 1 || number > most || node.ports.putIfAbsent(number, port(node, number, peer)) != null) {
            throw new IllegalArgumentException("'" + name + "' has no free port " + number);
        }
    }

    private Port port(Draft node, int number, @Nullable PortId peer) {
        return new Port(number, portGuid(node.name, number), Lid.UNASSIGNED, 0, mtu, vls, width, speed, peer);
    }

    Guid portGuid(String name, int number) {
        Draft node = draft(name);
        return node.isSwitch() ? node.guid : new Guid(node.guid.value() + number);
    }

    private Draft draft(String name) {
        Draft node = nodes.get(name);
        if (node == null) {
            throw new IllegalArgumentException("there is no node named '" + name + "'");
        }
        return node;
    }

    /** A node's GUID. */
    public Guid guid(String name) {
        return draft(name).guid;
    }

    public PortId portId(String name, int number) {
        return new PortId(guid(name), number);
    }

    /** The fabric so far. The builder can go on to make a larger one with the same GUIDs. */
    public Topology build() {
        return Topology.of(nodes.values().stream().map(this::build).toList());
    }

    private Node build(Draft node) {
        boolean isSwitch = node.isSwitch();
        List<Port> ports = new ArrayList<>(node.ports.values());
        int portCount = Math.max(isSwitch ? leastSwitchPorts : 1, ports.isEmpty() ? 0 : node.ports.lastKey());
        Hardware hardware = new Hardware(VENDOR, isSwitch ? SWITCH_DEVICE : ADAPTER_DEVICE, node.guid);
        SwitchTraits traits = isSwitch ? SwitchTraits.typical(true) : null;
        return new Node(node.guid, node.type, node.description, hardware, portCount, ports, traits);
    }
}
