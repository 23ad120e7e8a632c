package dev.heddle.sim;

import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MlnxExtendedPortInfo;
import dev.heddle.ib.mad.MlnxGeneralInfo;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.model.topology.Hardware;

/** Answers for the attributes that say what a node is. A Set changes only whether FDR10 is enabled. */
final class NodeIdentity {
    private NodeIdentity() {}

    static Attribute<?> get(SimPort entry, Mad request) {
        if (takesFdr10(entry, request)) {
            return vendorInfo(PortAgent.select(entry, request.modifier()));
        }
        if (VendorAgent.isVendors(request) && entry.node.isSwitch() && MlnxGeneralInfo.isOfferedBy(nodeInfo(entry))) {
            return VendorAgent.get(entry.node, request);
        }
        Attribute<?> value;
        if (request.carries(NodeInfo.TYPE)) {
            value = nodeInfo(entry);
        } else if (request.carries(NodeDescription.TYPE)) {
            value = NodeDescription.of(entry.node.description);
        } else {
            throw Refused.unsupported("the agent cannot answer " + request);
        }
        if (request.modifier() != 0) {
            throw Refused.invalid(value.type() + " has no modifier " + request.modifier());
        }
        return value;
    }

    static boolean takesFdr10(SimPort entry, Mad request) {
        return request.carries(MlnxExtendedPortInfo.TYPE) && MlnxExtendedPortInfo.isOfferedBy(nodeInfo(entry));
    }

    /** It takes effect when the link next trains. */
    static MlnxExtendedPortInfo setFdr10(SimPort entry, Mad request) {
        SimPort port = PortAgent.select(entry, request.modifier());
        MlnxExtendedPortInfo wanted = request.attribute(MlnxExtendedPortInfo.TYPE);
        if (wanted.get(MlnxExtendedPortInfo.STATE_CHANGE_ENABLE) != 1
                || !vendorInfo(port).isSet(MlnxExtendedPortInfo.FDR10_SUPPORTED)) {
            throw Refused.invalid("port " + port.number + " has no FDR10, or the Set is not for that");
        }
        port.fdr10Disabled = !wanted.isSet(MlnxExtendedPortInfo.FDR10_ENABLED);
        return vendorInfo(port);
    }

    private static NodeInfo nodeInfo(SimPort entry) {
        SimNode node = entry.node;
        Hardware hardware = node.spec.hardware();
        return NodeInfo.TYPE
                .zero()
                .edit()
                .set(NodeInfo.BASE_VERSION, 1)
                .set(NodeInfo.CLASS_VERSION, 1)
                .set(NodeInfo.NODE_TYPE, node.spec.type().code())
                .set(NodeInfo.NUM_PORTS, node.spec.portCount())
                .set(NodeInfo.SYSTEM_IMAGE_GUID, hardware.systemImageGuid().value())
                .set(NodeInfo.NODE_GUID, node.guid.value())
                .set(NodeInfo.PORT_GUID, entry.endPort().guid.value())
                .set(NodeInfo.PARTITION_CAP, node.firmware.partitionCap())
                .set(NodeInfo.DEVICE_ID, hardware.deviceId() & NodeInfo.DEVICE_ID.max())
                .set(NodeInfo.LOCAL_PORT_NUM, entry.number)
                .set(NodeInfo.VENDOR_ID, hardware.vendorId() & NodeInfo.VENDOR_ID.max())
                .build();
    }

    private static MlnxExtendedPortInfo vendorInfo(SimPort port) {
        boolean supported = port.spec.speed().compareTo(LinkSpeed.FDR10) >= 0;
        return MlnxExtendedPortInfo.TYPE
                .zero()
                .edit()
                .set(MlnxExtendedPortInfo.FDR10_SUPPORTED, supported)
                .set(MlnxExtendedPortInfo.FDR10_ENABLED, supported && !port.fdr10Disabled)
                .set(MlnxExtendedPortInfo.FDR10_ACTIVE, port.linked() != null && port.speed == LinkSpeed.FDR10)
                .build();
    }
}
