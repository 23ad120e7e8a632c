package dev.heddle.ib.umad;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Native memory for one MAD and the kernel's header in front of it. It grows for RMPP. Not thread-safe. */
final class UmadBuffer {
    // In host order.
    private static final int STATUS = 4;
    private static final int P_KEY_INDEX = 56;

    // In network order.
    private static final int QUEUE_PAIR = 20;
    private static final int Q_KEY = 24;
    private static final int LID = 28;
    private static final int SL = 30;
    private static final int PATH_BITS = 31;
    private static final int GRH_PRESENT = 32;
    private static final int GID_INDEX = 33;
    private static final int HOP_LIMIT = 34;
    private static final int TRAFFIC_CLASS = 35;
    private static final int GID = 36;
    private static final int FLOW_LABEL = 52;

    private final byte[] blankHeader;
    private ByteBuffer network;
    private ByteBuffer host;

    UmadBuffer(int headerSize) {
        blankHeader = new byte[headerSize];
        network = ByteBuffer.allocateDirect(headerSize + Mad.SIZE);
        host = network.duplicate().order(ByteOrder.nativeOrder());
    }

    ByteBuffer memory() {
        return network;
    }

    int room() {
        return network.capacity() - blankHeader.length;
    }

    void makeRoom(int madLength) {
        if (madLength > room()) {
            network = ByteBuffer.allocateDirect(blankHeader.length + Math.max(madLength, 2 * room()));
            host = network.duplicate().order(ByteOrder.nativeOrder());
        }
    }

    void write(Address to, byte[] mad) {
        makeRoom(mad.length);
        network.put(0, blankHeader)
                .putInt(QUEUE_PAIR, to.queuePair())
                .putInt(Q_KEY, to.queuePair() == 0 ? 0 : Address.GSI_Q_KEY)
                .putShort(LID, (short) to.lid().value())
                .put(SL, (byte) to.sl())
                .put(PATH_BITS, (byte) to.pathBits())
                .put(blankHeader.length, mad);
        if (hasPKeyIndex()) {
            host.putShort(P_KEY_INDEX, (short) to.pKeyIndex());
        }
        Address.GlobalRoute route = to.globalRoute();
        if (route != null) {
            network.put(GRH_PRESENT, (byte) 1)
                    .put(GID_INDEX, (byte) route.gidIndex())
                    .put(HOP_LIMIT, (byte) route.hopLimit())
                    .put(TRAFFIC_CLASS, (byte) route.trafficClass())
                    .putLong(GID, route.gid().high())
                    .putLong(GID + Long.BYTES, route.gid().low())
                    .putInt(FLOW_LABEL, route.flowLabel());
        }
    }

    Delivery read(int madLength) {
        byte[] mad = new byte[madLength];
        network.get(blankHeader.length, mad);
        Address from = new Address(
                new Lid(Short.toUnsignedInt(network.getShort(LID))),
                network.getInt(QUEUE_PAIR),
                unsigned(SL),
                unsigned(PATH_BITS),
                hasPKeyIndex() ? Short.toUnsignedInt(host.getShort(P_KEY_INDEX)) : 0,
                unsigned(GRH_PRESENT) == 0 ? null : globalRoute());
        return new Delivery(host.getInt(STATUS), from, mad);
    }

    private Address.GlobalRoute globalRoute() {
        Gid gid = new Gid(network.getLong(GID), network.getLong(GID + Long.BYTES));
        return new Address.GlobalRoute(
                gid, unsigned(GID_INDEX), unsigned(HOP_LIMIT), unsigned(TRAFFIC_CLASS), network.getInt(FLOW_LABEL));
    }

    private boolean hasPKeyIndex() {
        return blankHeader.length > P_KEY_INDEX;
    }

    private int unsigned(int offset) {
        return Byte.toUnsignedInt(network.get(offset));
    }
}
