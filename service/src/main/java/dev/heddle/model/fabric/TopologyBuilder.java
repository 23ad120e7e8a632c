package dev.heddle.model.fabric;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.topology.Hardware;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.SwitchTraits;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives what planning needs to know of one fabric as it changes. A node that is as it was stays the same object. */
public final class TopologyBuilder {
    private Fabric last = Fabric.EMPTY;
    private Topology described = Topology.EMPTY;

    public Topology topologyOf(Fabric fabric) {
        Map<Guid, Node> changed = new HashMap<>();
        boolean sameNodes = fabric.nodes().size() == last.nodes().size();
        for (FabricNode read : fabric.changedSince(last)) {
            Node node = describe(read);
            Optional<Node> earlier = described.node(node.guid());
            sameNodes &= earlier.isPresent();
            if (earlier.filter(node::equals).isEmpty()) {
                changed.put(node.guid(), node);
            }
        }
        if (!sameNodes) {
            described = Topology.of(fabric.nodes().keySet().stream()
                    .map(guid -> changed.containsKey(guid)
                            ? changed.get(guid)
                            : described.node(guid).orElseThrow())
                    .toList());
        } else if (!changed.isEmpty()) {
            described = described.replacing(changed);
        }
        last = fabric;
        return described;
    }

    private static Node describe(FabricNode node) {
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

    /** A link in use keeps the MTU and VLs that it runs with, since changing either would restart it. */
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
