package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.model.topology.Port;
import java.util.ArrayList;
import java.util.List;

/** What a port says of itself before any manager has written to it. */
final class FactoryPortInfo {
    static final int ARBITRATION_ENTRIES = 8;
    private static final int RESPONSE_TIME = 16;

    private FactoryPortInfo() {}

    /** A switch's port 0 has the capabilities for the fastest of its ports. */
    static PortInfo of(SimPort port, LinkSpeed fastestServed) {
        Port spec = port.spec;
        int vls = PortInfo.vlCode(spec.virtualLanes());
        int widths = supportedWidths(spec);
        PortInfo fastest = PortInfo.TYPE.zero().withSpeed(spec.speed());
        int basic = upTo(fastest.get(PortInfo.LINK_SPEED_ACTIVE));
        int extended = upTo(fastest.get(PortInfo.LINK_SPEED_EXT_ACTIVE));
        boolean internal = port.number == 0;
        PortInfo info = (internal ? fastest : PortInfo.TYPE.zero())
                .edit()
                .set(PortInfo.LINK_WIDTH_SUPPORTED, widths)
                .set(PortInfo.LINK_WIDTH_ENABLED, widths)
                .set(PortInfo.LINK_WIDTH_ACTIVE, internal ? spec.width().code() : 0)
                .set(PortInfo.LINK_SPEED_SUPPORTED, basic)
                .set(PortInfo.LINK_SPEED_ENABLED, basic)
                .set(PortInfo.LINK_SPEED_EXT_SUPPORTED, extended)
                .set(PortInfo.LINK_SPEED_EXT_ENABLED, extended)
                .set(PortInfo.LINK_SPEED_EXT_2_SUPPORTED, spec.speed() == LinkSpeed.XDR)
                .set(PortInfo.LINK_SPEED_EXT_2_ENABLED, spec.speed() == LinkSpeed.XDR)
                .set(PortInfo.PORT_STATE, (internal && !port.isBasePort0() ? PortState.INIT : PortState.DOWN).code())
                .set(PortInfo.PHYSICAL_STATE, (internal ? PhysicalState.LINK_UP : PhysicalState.POLLING).code())
                .set(PortInfo.LINK_DOWN_DEFAULT_STATE, PhysicalState.POLLING.code())
                .set(PortInfo.NEIGHBOR_MTU, Mtu.BYTES_256.code())
                .set(PortInfo.MTU_CAP, spec.mtuCap().code())
                .set(PortInfo.VL_CAP, vls)
                .set(PortInfo.OPERATIONAL_VLS, vls)
                .set(PortInfo.VL_ARBITRATION_HIGH_CAP, vls > 1 ? ARBITRATION_ENTRIES : 0)
                .set(PortInfo.VL_ARBITRATION_LOW_CAP, vls > 1 ? ARBITRATION_ENTRIES : 0)
                .set(PortInfo.GUID_CAP, port.isEndPort() ? port.guidCapacity : 0)
                .set(PortInfo.RESP_TIME_VALUE, RESPONSE_TIME)
                .set(PortInfo.GID_PREFIX, port.isEndPort() ? Gid.DEFAULT_PREFIX : 0)
                .build();
        if (port.isEndPort()) {
            for (Capability capability : capabilities(port.node.firmware, fastestServed, spec.width())) {
                info = info.with(capability);
            }
        }
        return info;
    }

    private static List<Capability> capabilities(Firmware firmware, LinkSpeed fastest, LinkWidth width) {
        List<Capability> offered = new ArrayList<>(List.of(
                Capability.TRAP,
                Capability.SL_MAPPING,
                Capability.SYSTEM_IMAGE_GUID,
                Capability.CAPABILITY_MASK_NOTICE,
                Capability.OTHER_LOCAL_CHANGES_NOTICE));
        if (firmware.reregisters()) {
            offered.add(Capability.CLIENT_REREGISTRATION);
        }
        if (firmware.multicastTop()) {
            offered.add(Capability.MULTICAST_FDB_TOP);
        }
        if (fastest.compareTo(LinkSpeed.FDR) >= 0) {
            offered.add(Capability.EXTENDED_SPEEDS);
        }
        if (fastest.compareTo(LinkSpeed.HDR) >= 0 || width == LinkWidth.X2) {
            offered.add(Capability.WIDTH_2X);
        }
        if (fastest.compareTo(LinkSpeed.HDR) >= 0) {
            offered.add(Capability.SPEED_HDR);
        }
        if (fastest.compareTo(LinkSpeed.NDR) >= 0) {
            offered.add(Capability.SPEED_NDR);
        }
        if (fastest == LinkSpeed.XDR) {
            offered.addAll(List.of(Capability.EXTENDED_SPEEDS_2, Capability.SPEED_XDR));
        }
        return offered;
    }

    /** A 2x port is half of a split one. A link at 1x is a wider port with a bad cable. */
    private static int supportedWidths(Port spec) {
        int widths = LinkWidth.X1.code() | spec.width().code();
        if (spec.speed().compareTo(LinkSpeed.HDR) >= 0) {
            widths |= LinkWidth.X2.code();
        }
        return spec.width() == LinkWidth.X2 ? widths : widths | LinkWidth.X4.code();
    }

    private static int upTo(int bit) {
        return bit == 0 ? 0 : 2 * bit - 1;
    }
}
