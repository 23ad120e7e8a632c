package dev.heddle.sim;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.ClassPortInfo;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.PathRecord;
import dev.heddle.ib.sa.Sa;
import java.util.List;

/** The SA requests that Linux makes, with the component masks that it uses, and what it needs of the answers. */
final class HostRequests {
    static final int FULL_MEMBER = 1;
    static final int SEND_ONLY_FULL_MEMBER = 8;

    private static final int EXACTLY = 2;
    private static final long NVME_OVER_FABRICS = 0x0106_0000L + 4420;
    private static final int MIN_SAFE_PACKET_LIFE = 12;

    private HostRequests() {}

    static Mad classPortInfo() {
        return Sa.request(Method.GET, ClassPortInfo.TYPE.zero(), 0);
    }

    static Mad joinBroadcast(Gid port, PKey key) {
        McMemberRecord join = membership(Gid.ipoibBroadcast(key), port, FULL_MEMBER);
        return Sa.request(Method.SET, join.with(McMemberRecord.P_KEY, key.full().value()), 0x10083);
    }

    /** Every other IPoIB group is asked for with the parameters of the broadcast group. */
    static Mad join(Gid group, Gid port, int joinState, McMemberRecord broadcast) {
        Editor<McMemberRecord> join = membership(group, port, joinState)
                .edit()
                .set(McMemberRecord.MTU_SELECTOR, EXACTLY)
                .set(McMemberRecord.RATE_SELECTOR, EXACTLY);
        for (Field<McMemberRecord> field : List.of(
                McMemberRecord.Q_KEY,
                McMemberRecord.P_KEY,
                McMemberRecord.MTU,
                McMemberRecord.RATE,
                McMemberRecord.TRAFFIC_CLASS,
                McMemberRecord.SL,
                McMemberRecord.FLOW_LABEL,
                McMemberRecord.HOP_LIMIT)) {
            join.set(field, broadcast.get(field));
        }
        return Sa.request(Method.SET, join.build(), 0x173F7);
    }

    static Mad leave(Gid group, Gid port, int joinState) {
        return Sa.request(Method.DELETE, membership(group, port, joinState), 0x10003);
    }

    /** As IPoIB asks, then as rdma_cm does over IPv4 and over IPv6, then as a program in user space asks for a table. */
    static List<Mad> paths(Gid source, Gid destination, PKey key) {
        PathRecord ends = PathRecord.TYPE.zero().with(PathRecord.SGID, source).with(PathRecord.DGID, destination);
        PathRecord ipoib = ends.with(PathRecord.NUMB_PATH, 1)
                .with(PathRecord.P_KEY, key.full().value());
        PathRecord connection =
                ipoib.with(PathRecord.SERVICE_ID, NVME_OVER_FABRICS).with(PathRecord.REVERSIBLE, true);
        return List.of(
                Sa.request(Method.GET, ipoib, 0x340C),
                Sa.request(Method.GET, connection, 0x780F),
                Sa.request(Method.GET, connection, 0x3C0F),
                Sa.request(Method.GET_TABLE, ends, 0xC));
    }

    /** The host adopts the whole reply, so it must be the group's full record. */
    static boolean isUsable(McMemberRecord reply, McMemberRecord asked) {
        int joinState = asked.get(McMemberRecord.JOIN_STATE);
        return reply.agrees(asked, McMemberRecord.MGID)
                && reply.agrees(asked, McMemberRecord.PORT_GID)
                && new Lid(reply.get(McMemberRecord.MLID)).isMulticast()
                && Mtu.ofCode(reply.get(McMemberRecord.MTU)).isPresent()
                && Rate.ofCode(reply.get(McMemberRecord.RATE)).isPresent()
                && reply.get(McMemberRecord.MTU_SELECTOR) == EXACTLY
                && reply.get(McMemberRecord.RATE_SELECTOR) == EXACTLY
                && (reply.get(McMemberRecord.JOIN_STATE) & joinState) == joinState;
    }

    /** A hop limit would make Linux add a GRH, and a short packet life would make its connections time out. */
    static boolean isUsable(PathRecord reply, PathRecord asked) {
        return reply.agrees(asked, PathRecord.SGID)
                && reply.agrees(asked, PathRecord.DGID)
                && new Lid(reply.get(PathRecord.SLID)).isUnicast()
                && new Lid(reply.get(PathRecord.DLID)).isUnicast()
                && Mtu.ofCode(reply.get(PathRecord.MTU)).isPresent()
                && Rate.ofCode(reply.get(PathRecord.RATE)).isPresent()
                && reply.get(PathRecord.MTU_SELECTOR) == EXACTLY
                && reply.get(PathRecord.RATE_SELECTOR) == EXACTLY
                && reply.get(PathRecord.REVERSIBLE) >= asked.get(PathRecord.REVERSIBLE)
                && !reply.isSet(PathRecord.HOP_LIMIT)
                && (reply.get(PathRecord.PACKET_LIFE) >= MIN_SAFE_PACKET_LIFE
                        || asked.get(PathRecord.SGID).equals(asked.get(PathRecord.DGID)))
                && (!asked.isSet(PathRecord.P_KEY) || reply.agrees(asked, PathRecord.P_KEY));
    }

    private static McMemberRecord membership(Gid group, Gid port, int joinState) {
        return McMemberRecord.TYPE
                .zero()
                .edit()
                .set(McMemberRecord.MGID, group)
                .set(McMemberRecord.PORT_GID, port)
                .set(McMemberRecord.JOIN_STATE, joinState)
                .build();
    }
}
