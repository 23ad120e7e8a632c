package dev.heddle.web.rpc;

import dev.heddle.api.v1.Link;
import dev.heddle.api.v1.Node;
import dev.heddle.api.v1.Port;
import dev.heddle.api.v1.PortAlias;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.Switch;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.FabricSwitch;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Objects;

/** The devices of one snapshot as messages. The model has a Node, a Port and a Link of its own. */
final class InventoryMessages {
    private final View view;
    private final String subnet;
    private final Fabric fabric;
    private final Refs refs;

    InventoryMessages(View view) {
        this.view = view;
        this.subnet = view.name();
        this.fabric = view.snapshot().fabric();
        this.refs = view.refs();
    }

    Node node(dev.heddle.model.topology.Node node) {
        List<PortRef> endPorts = node.endPorts().stream()
                .map(port -> refs.port(new PortId(node.guid(), port.number())))
                .toList();
        return Node.newBuilder()
                .setName(subnet + "/nodes/" + node.guid())
                .setGuid(node.guid().toString())
                .setType(Enums.like(node.type(), Node.Type.class))
                .setDescription(node.description())
                .setHost(Names.host(node))
                .setLabel(refs.node(node.guid()).getLabel())
                .setLid(endPorts.stream()
                        .mapToInt(PortRef::getLid)
                        .filter(lid -> lid != 0)
                        .findFirst()
                        .orElse(0))
                .setPortCount(node.portCount())
                .addAllEndPorts(endPorts)
                .setSystemImageGuid(node.hardware().systemImageGuid().toString())
                .setVendorId(node.hardware().vendorId())
                .setDeviceId(node.hardware().deviceId())
                .setAggregationNode(node.isAggregationNode())
                .build();
    }

    Switch aSwitch(FabricNode node) {
        FabricSwitch tables = node.asSwitch();
        List<PortId> peers = node.ports().stream()
                .map(FabricPort::peer)
                .filter(Objects::nonNull)
                .toList();
        int toSwitches = (int) peers.stream().filter(this::isOnSwitch).count();
        return Switch.newBuilder()
                .setName(subnet + "/switches/" + node.guid())
                .setGuid(node.guid().toString())
                .setDescription(node.description())
                .setLid(refs.port(new PortId(node.guid(), 0)).getLid())
                .setPortCount(node.info().numPorts())
                .setSwitchLinkCount(toSwitches)
                .setAdapterLinkCount(peers.size() - toSwitches)
                .setLftCapacity(tables.info().get(SwitchInfo.LINEAR_FDB_CAP))
                .setLftTop(tables.info().get(SwitchInfo.LINEAR_FDB_TOP))
                .setMftCapacity(tables.info().get(SwitchInfo.MULTICAST_FDB_CAP))
                .setEnhancedPort0(tables.info().hasEnhancedPort0())
                .build();
    }

    Port port(PortId id) {
        FabricNode node = fabric.node(id.node()).orElseThrow();
        FabricPort port = node.port(id.number()).orElseThrow();
        PortInfo info = port.info();
        Port.Builder message = Port.newBuilder()
                .setName(subnet + "/ports/" + ResourceName.idOf(id))
                .setNodeGuid(node.guid().toString())
                .setDescription(node.description())
                .setPort(port.number())
                .setPortGuid(port.guid().toString())
                .setLid(refs.port(id).getLid())
                .setLmc(node.isEndPort(port) ? info.lmc() : 0)
                .setNodeType(Enums.like(node.info().nodeType(), Node.Type.class))
                .setState(Enums.like(port.state(), Port.State.class))
                .setPhysicalState(Enums.like(info.physicalState(), Port.PhysicalState.class))
                .setMaxMtu(info.mtuCap().bytes())
                .setMaxVirtualLanes(info.vlCap());
        if (port.isUp()) {
            message.setWidth(info.width().lanes())
                    .setSpeed(node.speed(port).name())
                    .setRateGbps(node.rate(port).gbps())
                    .setMtu(info.neighborMtu().bytes())
                    .setVirtualLanes(info.operationalVls());
        }
        if (port.pKeys() != null) {
            port.pKeys().forEach(key -> message.addPkeys(key.toString()));
        }
        if (node.isEndPort(port)) {
            view.aliases()
                    .of(port.guid())
                    .forEach(alias -> message.addAliases(PortAlias.newBuilder()
                            .setGuid(alias.guid().toString())
                            .setIndex(alias.index())
                            .setPending(view.subnet().aliases().isPending(alias))));
        }
        if (port.peer() != null) {
            message.setPeer(refs.port(port.peer()));
        }
        return message.build();
    }

    Link link(dev.heddle.model.topology.Link link) {
        Port a = port(link.a());
        Port b = port(link.b());
        Port slower = a.getRateGbps() <= b.getRateGbps() ? a : b;
        return Link.newBuilder()
                .setName(view.nameOf(link))
                .setA(refs.port(link.a()))
                .setB(refs.port(link.b()))
                .setState(Enums.like(view.state(link), Port.State.class))
                .setWidth(slower.getWidth())
                .setSpeed(slower.getSpeed())
                .setRateGbps(slower.getRateGbps())
                .setMtu(Math.min(a.getMtu(), b.getMtu()))
                .setVirtualLanes(Math.min(a.getVirtualLanes(), b.getVirtualLanes()))
                .build();
    }

    boolean isOnSwitch(PortId port) {
        return fabric.node(port.node()).filter(FabricNode::isSwitch).isPresent();
    }
}
