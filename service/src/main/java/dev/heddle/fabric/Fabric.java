package dev.heddle.fabric;

import dev.heddle.forwarding.LinearTable;
import dev.heddle.forwarding.MulticastTable;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.topology.Hardware;
import dev.heddle.topology.Node;
import dev.heddle.topology.Port;
import dev.heddle.topology.PortId;
import dev.heddle.topology.SwitchTraits;
import dev.heddle.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Every node that the manager can reach, by node GUID.
 *
 * @param local the manager's own port; absent before the first discovery
 * @param deadEnds the ports that are up and yet have no peer, each with the reason, longest untried first
 */
public record Fabric(@Nullable PortId local, Map<Guid, FabricNode> nodes, Map<PortId, Problem> deadEnds) {
    public static final Fabric EMPTY = new Fabric(null, Map.of(), Map.of());

    public Optional<FabricNode> node(Guid guid) {
        return Optional.ofNullable(nodes.get(guid));
    }

    public Optional<FabricPort> port(PortId id) {
        return node(id.node()).flatMap(node -> node.port(id.number()));
    }

    /** The linear table that a switch acknowledged; empty for any other GUID. */
    public LinearTable lft(Guid sw) {
        return node(sw).map(FabricNode::forwarding).map(FabricSwitch::lft).orElse(LinearTable.EMPTY);
    }

    /** The multicast table that a switch acknowledged; empty for any other GUID. */
    public MulticastTable mft(Guid sw) {
        return node(sw).map(FabricNode::forwarding).map(FabricSwitch::mft).orElse(MulticastTable.EMPTY);
    }

    /** What planning needs to know of this fabric. It is made on each call. */
    public Topology topology() {
        return Topology.of(nodes.values().stream().map(Fabric::describe).toList());
    }

    static Node describe(FabricNode node) {
        List<Port> ports = new ArrayList<>();
        for (FabricPort port : node.ports()) {
            if (port.peer() != null || node.isEndPort(port)) {
                ports.add(describe(node, port));
            }
        }
        NodeInfo info = node.info();
        Hardware hardware =
                new Hardware(info.get(NodeInfo.VENDOR_ID), info.get(NodeInfo.DEVICE_ID), info.systemImageGuid());
        SwitchTraits traits = node.isSwitch() ? traits(node.asSwitch().info()) : null;
        return new Node(node.guid(), info.nodeType(), node.description(), hardware, info.numPorts(), ports, traits);
    }

    /** A link in use keeps the MTU and lanes that it runs with, since changing either would restart it. */
    private static Port describe(FabricNode node, FabricPort port) {
        PortInfo info = port.info();
        boolean inUse = port.number() != 0 && port.state().compareTo(PortState.ARMED) >= 0;
        boolean addressed = node.isEndPort(port) && info.lid().isUnicast();
        return new Port(
                port.number(),
                port.guid(),
                addressed ? info.lid() : Lid.UNASSIGNED,
                addressed ? info.lmc() : 0,
                inUse ? info.neighborMtu().min(info.mtuCap()) : info.mtuCap(),
                inUse ? Math.min(info.operationalVls(), info.vlCap()) : info.vlCap(),
                info.width(),
                node.speed(port),
                port.peer());
    }

    private static SwitchTraits traits(SwitchInfo info) {
        return new SwitchTraits(
                info.hasEnhancedPort0(), info.get(SwitchInfo.LINEAR_FDB_CAP), info.get(SwitchInfo.MULTICAST_FDB_CAP));
    }
}
