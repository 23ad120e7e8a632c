package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.lid.LidRange;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.port.PortTimers;
import java.util.List;
import java.util.Objects;

/** Works out the PortInfo that a port should have. */
public final class PortSettings {
    private static final int POLLING = 2;

    /** The bits that the manager decides. */
    private static final PortInfo MANAGED = maskOf(
            List.of(PortInfo.M_KEY, PortInfo.GID_PREFIX),
            List.of(
                    PortInfo.LID,
                    PortInfo.MASTER_SM_LID,
                    PortInfo.M_KEY_LEASE_PERIOD,
                    PortInfo.LINK_DOWN_DEFAULT_STATE,
                    PortInfo.M_KEY_PROTECT_BITS,
                    PortInfo.LMC,
                    PortInfo.NEIGHBOR_MTU,
                    PortInfo.MASTER_SM_SL,
                    PortInfo.VL_HIGH_LIMIT,
                    PortInfo.VL_STALL_COUNT,
                    PortInfo.HOQ_LIFE,
                    PortInfo.OPERATIONAL_VLS,
                    PortInfo.PARTITION_ENFORCEMENT_INBOUND,
                    PortInfo.PARTITION_ENFORCEMENT_OUTBOUND,
                    PortInfo.SUBNET_TIMEOUT,
                    PortInfo.LOCAL_PHY_ERRORS,
                    PortInfo.OVERRUN_ERRORS));

    private final Mirror mirror;
    private final WriteOrder order;
    private final PortTimers timers;
    private final Lid masterLid;

    PortSettings(Mirror mirror, WriteOrder order) {
        this.mirror = mirror;
        this.order = order;
        timers = order.ports().timers();
        masterLid = order.lids().lidOf(mirror.port(mirror.local()).guid());
    }

    /** Whether both agree in every field that the manager decides. */
    static boolean agree(PortInfo one, PortInfo other) {
        return one.agreesUnder(MANAGED, other);
    }

    private static PortInfo maskOf(List<LongField<PortInfo>> wide, List<Field<PortInfo>> narrow) {
        Editor<PortInfo> mask = PortInfo.TYPE.zero().edit();
        wide.forEach(field -> mask.set(field, -1L));
        narrow.forEach(field -> mask.set(field, field.max()));
        return mask.build();
    }

    /** A Set that changes nothing: zero leaves the state and the enabled widths and speeds as they are. */
    public static PortInfo unchanged(FabricPort port) {
        return port.info()
                .forSet()
                .edit()
                .set(PortInfo.LINK_WIDTH_ENABLED, 0)
                .set(PortInfo.LINK_SPEED_ENABLED, 0)
                .set(PortInfo.LINK_SPEED_EXT_ENABLED, 0)
                .set(PortInfo.LINK_SPEED_EXT_2_ENABLED, 0)
                .build();
    }

    /** An end port for which no LID is left cannot be written to at all. */
    boolean appliesTo(FabricNode node, FabricPort port) {
        return node.isEndPort(port)
                ? masterLid.isUnicast() && order.lids().lidOf(port.guid()).isUnicast()
                : port.peer() != null;
    }

    PortInfo wanted(FabricNode node, FabricPort port) {
        Editor<PortInfo> info = unchanged(port).edit();
        if (node.isEndPort(port)) {
            address(info, node.idOf(port), port);
        }
        PortId peer = port.peer();
        if (peer != null) {
            negotiate(info, port, mirror.port(peer));
            order.qos().highLimit(node).ifPresent(limit -> info.set(PortInfo.VL_HIGH_LIMIT, limit));
            if (node.isSwitch()) {
                police(info, node, port, peer);
            } else if (node.info().nodeType() == NodeType.ROUTER) {
                info.set(PortInfo.HOQ_LIFE, timers.towardsEndNode().headLife());
            }
        } else if (node.isSwitch() && node.asSwitch().info().hasEnhancedPort0()) {
            info.set(PortInfo.NEIGHBOR_MTU, port.info().mtuCap().code());
        }
        return info.build();
    }

    /** Requests to the SA travel on data VLs, so they need their path's SL like any other traffic. */
    private void address(Editor<PortInfo> info, PortId id, FabricPort port) {
        LidRange lids = Objects.requireNonNull(order.lids().ranges().get(port.guid()));
        ManagementKey key = order.managementKey();
        info.set(PortInfo.M_KEY, key.current().keyOf(port.guid()))
                .set(PortInfo.M_KEY_LEASE_PERIOD, key.leaseSeconds())
                .set(
                        PortInfo.M_KEY_PROTECT_BITS,
                        order.readableSwitches().contains(id.node()) ? ManagementKey.HIDES_KEY : key.levelInForce())
                .set(PortInfo.GID_PREFIX, order.subnetPrefix())
                .set(PortInfo.LID, lids.base().value())
                .set(PortInfo.LMC, lids.lmc())
                .set(PortInfo.MASTER_SM_LID, masterLid.value())
                .set(PortInfo.MASTER_SM_SL, slToManager(id))
                .set(PortInfo.SUBNET_TIMEOUT, timers.subnetTimeout());
    }

    private int slToManager(PortId endPort) {
        return order.qos().vls().isSingle()
                ? order.smSl()
                : order.qos().serviceLevel(homeSwitch(endPort), homeSwitch(mirror.local()));
    }

    private Guid homeSwitch(PortId endPort) {
        return Objects.requireNonNullElse(mirror.peerOf(endPort), endPort).node();
    }

    /** A new MTU or VL count restarts a link, so an end that is past Init keeps its own, and the other follows it. */
    private void negotiate(Editor<PortInfo> info, FabricPort port, FabricPort peer) {
        info.set(PortInfo.LINK_DOWN_DEFAULT_STATE, POLLING)
                .set(PortInfo.LOCAL_PHY_ERRORS, timers.localPhyErrors())
                .set(PortInfo.OVERRUN_ERRORS, timers.overrunErrors());
        if (port.state() == PortState.INIT) {
            boolean peerIsSettled = peer.state() != PortState.INIT;
            Mtu peerMtu =
                    peerIsSettled ? peer.info().neighborMtu() : peer.info().mtuCap();
            info.set(PortInfo.NEIGHBOR_MTU, port.info().mtuCap().min(peerMtu).code())
                    .set(PortInfo.OPERATIONAL_VLS, PortInfo.vlCode(order.qos().runningVls(port, peer)));
        }
    }

    private void police(Editor<PortInfo> info, FabricNode sw, FabricPort port, PortId peer) {
        boolean towardsSwitch = mirror.isSwitch(peer.node());
        PortTimers.Queue queue = towardsSwitch ? timers.towardsSwitch() : timers.towardsEndNode();
        info.set(PortInfo.HOQ_LIFE, queue.headLife()).set(PortInfo.VL_STALL_COUNT, queue.stallCount());
        // Enforcement follows the keys: a port stays as it is while its table, or its host's, is in doubt.
        if (towardsSwitch || (port.pKeys() != null && mirror.port(peer).pKeys() != null)) {
            boolean enforced = order.pKeys().enforcing().contains(sw.idOf(port));
            SwitchInfo abilities = sw.asSwitch().info();
            info.set(
                            PortInfo.PARTITION_ENFORCEMENT_INBOUND,
                            enforced && abilities.isSet(SwitchInfo.INBOUND_ENFORCEMENT_CAP))
                    .set(
                            PortInfo.PARTITION_ENFORCEMENT_OUTBOUND,
                            enforced && abilities.isSet(SwitchInfo.OUTBOUND_ENFORCEMENT_CAP));
        }
    }
}
