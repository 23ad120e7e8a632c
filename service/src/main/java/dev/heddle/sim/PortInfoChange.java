package dev.heddle.sim;

import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One PortInfo Set, field by field: what its valid fields make of the port, and the first that is not valid. */
final class PortInfoChange {
    private static final int ALL_WIDTHS = 255;
    private static final int ALL_SPEEDS = 15;
    private static final int ALL_EXTENDED_SPEEDS = 31;
    private static final int NO_EXTENDED_SPEEDS = 30;

    private final SimPort port;
    private final PortInfo now;
    private final PortInfo wanted;
    private PortInfo result;
    private @Nullable Refused refusal;
    private boolean restartsLink;

    PortInfoChange(SimPort port, PortInfo wanted, boolean extendedSpeeds) {
        this.port = port;
        this.now = port.info();
        this.wanted = wanted;
        this.result = now;
        if (port.isEndPort()) {
            addresses();
        }
        if (!port.isBasePort0()) {
            linkParameters();
            enabledRates(extendedSpeeds);
            physicalState();
            state();
        }
        if (!port.isEndPort()) {
            switchPort();
        }
    }

    PortInfo result() {
        return result;
    }

    @Nullable
    Refused refusal() {
        return refusal;
    }

    boolean restartsLink() {
        return restartsLink;
    }

    private void addresses() {
        result = result.edit()
                .set(PortInfo.M_KEY, wanted.get(PortInfo.M_KEY))
                .set(PortInfo.GID_PREFIX, wanted.get(PortInfo.GID_PREFIX))
                .build();
        take(PortInfo.M_KEY_LEASE_PERIOD);
        take(PortInfo.M_KEY_PROTECT_BITS);
        take(PortInfo.MASTER_SM_SL);
        take(PortInfo.SUBNET_TIMEOUT);
        takeIf(wanted.lid().isUnicast(), PortInfo.LID, "LID");
        takeIf(wanted.masterSmLid().isUnicast(), PortInfo.MASTER_SM_LID, "MasterSMLID");
        takeIf(wanted.lmc() == 0 || !port.isBasePort0(), PortInfo.LMC, "LMC");
        for (Field<PortInfo> counter :
                List.of(PortInfo.M_KEY_VIOLATIONS, PortInfo.P_KEY_VIOLATIONS, PortInfo.Q_KEY_VIOLATIONS)) {
            if (!wanted.isSet(counter)) {
                take(counter);
            }
        }
    }

    private void linkParameters() {
        int mtu = wanted.get(PortInfo.NEIGHBOR_MTU);
        takeIf(mtu >= 1 && mtu <= now.get(PortInfo.MTU_CAP), PortInfo.NEIGHBOR_MTU, "NeighborMTU");
        int vls = wanted.get(PortInfo.OPERATIONAL_VLS);
        if (vls != 0) {
            takeIf(vls <= now.get(PortInfo.VL_CAP), PortInfo.OPERATIONAL_VLS, "OperationalVLs");
        }
        int whenDown = wanted.get(PortInfo.LINK_DOWN_DEFAULT_STATE);
        if (whenDown != 0) {
            takeIf(whenDown <= PhysicalState.POLLING.code(), PortInfo.LINK_DOWN_DEFAULT_STATE, "LinkDownDefaultState");
        }
        take(PortInfo.VL_HIGH_LIMIT);
        take(PortInfo.LOCAL_PHY_ERRORS);
        take(PortInfo.OVERRUN_ERRORS);
        if (port.node.spec.type() == NodeType.ROUTER) {
            take(PortInfo.HOQ_LIFE);
        }
    }

    /** The enabled widths and speeds take effect when the link next trains. */
    private void enabledRates(boolean extendedSpeeds) {
        enable(PortInfo.LINK_WIDTH_ENABLED, PortInfo.LINK_WIDTH_SUPPORTED, ALL_WIDTHS, "LinkWidthEnabled");
        enable(PortInfo.LINK_SPEED_ENABLED, PortInfo.LINK_SPEED_SUPPORTED, ALL_SPEEDS, "LinkSpeedEnabled");
        Field<PortInfo> extended = PortInfo.LINK_SPEED_EXT_ENABLED;
        if (extendedSpeeds && wanted.get(extended) == NO_EXTENDED_SPEEDS) {
            result = result.with(extended, 0);
        } else if (extendedSpeeds) {
            enable(extended, PortInfo.LINK_SPEED_EXT_SUPPORTED, ALL_EXTENDED_SPEEDS, "LinkSpeedExtEnabled");
        }
    }

    private void enable(Field<PortInfo> enabled, Field<PortInfo> supported, int all, String name) {
        int value = wanted.get(enabled);
        if (value == all) {
            result = result.with(enabled, now.get(supported));
        } else if (value != 0) {
            takeIf((value & ~now.get(supported)) == 0, enabled, name);
        }
    }

    private void switchPort() {
        take(PortInfo.VL_STALL_COUNT);
        take(PortInfo.HOQ_LIFE);
        for (Field<PortInfo> enforcement :
                List.of(PortInfo.PARTITION_ENFORCEMENT_INBOUND, PortInfo.PARTITION_ENFORCEMENT_OUTBOUND)) {
            takeIf(port.keySlots() > 0 || !wanted.isSet(enforcement), enforcement, "partition enforcement");
        }
    }

    private void physicalState() {
        int physical = wanted.get(PortInfo.PHYSICAL_STATE);
        if (physical != 0) {
            boolean valid = physical <= PhysicalState.DISABLED.code()
                    && port.number != 0
                    && wanted.get(PortInfo.PORT_STATE) <= PortState.DOWN.code();
            takeIf(valid, PortInfo.PHYSICAL_STATE, "PortPhysicalState");
            restartsLink = valid;
        }
    }

    private void state() {
        int state = wanted.get(PortInfo.PORT_STATE);
        if (state == PortState.DOWN.code()) {
            restartsLink = true;
        } else if (state == PortState.ARMED.code() || state == PortState.ACTIVE.code()) {
            String obstacle = obstacleTo(wanted.state());
            if (obstacle == null) {
                take(PortInfo.PORT_STATE);
            } else {
                refuse(SimRefusal.Kind.PORT_STATE, "cannot become " + wanted.state() + ": " + obstacle);
            }
        } else if (state != 0) {
            takeIf(false, PortInfo.PORT_STATE, "PortState");
        }
    }

    private @Nullable String obstacleTo(PortState state) {
        if (port.state.code() != state.code() - 1) {
            return "it is " + port.state;
        }
        SimPort peer = port.linked();
        if (peer == null) {
            return null;
        }
        if (!result.agrees(peer.info(), PortInfo.NEIGHBOR_MTU)
                || !result.agrees(peer.info(), PortInfo.OPERATIONAL_VLS)) {
            return "the ends of its link disagree on the MTU or the VLs";
        }
        return state == PortState.ACTIVE && peer.state == PortState.INIT ? "its peer is not Armed" : null;
    }

    private void take(Field<PortInfo> field) {
        if (!result.agrees(wanted, field)) {
            result = result.with(field, wanted.get(field));
        }
    }

    private void takeIf(boolean valid, Field<PortInfo> field, String name) {
        if (valid) {
            take(field);
        } else {
            refuse(SimRefusal.Kind.INVALID_VALUE, "cannot take " + name + " " + wanted.get(field));
        }
    }

    private void refuse(SimRefusal.Kind kind, String reason) {
        if (refusal == null) {
            refusal = new Refused(kind, MadStatus.INVALID_VALUE, "port " + port.number + " " + reason);
        }
    }
}
