package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One port's registers, and the cable in it. */
final class SimPort {
    private static final short[] NO_KEYS = {};
    private static final int MAX_HOPS = 64;

    final SimNode node;
    final Port spec;
    final int number;
    /** Dense over the whole fabric. */
    int index;

    Guid guid;

    @Nullable
    SimPort peer;

    boolean cut;
    boolean silent;
    /** The most that the cable and connector allow. */
    LinkWidth widthLimit;

    LinkSpeed speedLimit;
    LinkSpeed speed = LinkSpeed.SDR;
    /** Rises whenever the link goes down, so that a training under way can tell that it is void. */
    int linkEpoch;

    boolean fdr10Disabled;
    CongestionState congestion = CongestionState.FACTORY;

    long leaseEnds;
    /** Where a manager or observer has opened this port, in the order of opening. */
    List<SimulatedPort> clients = List.of();
    /** The SL-to-VL table of an adapter or router. */
    long vlMap;

    @Nullable
    SimHost host;

    /** The GUIDs that an end port has room for, its own included. */
    int guidCapacity = 1;

    /** By index. They outlast the loss of the link, but not a reset. */
    final Map<Integer, Guid> aliases = new TreeMap<>();

    // Copies of the fields of info that every packet needs.
    PortState state = PortState.DOWN;
    int lid;
    int lmc;

    private PortInfo info = PortInfo.TYPE.zero();
    private short[] keys = NO_KEYS;
    private @Nullable Meter meter;
    private @Nullable Map<Integer, VlArbitrationBlock> arbitration;

    SimPort(SimNode node, Port spec) {
        this.node = node;
        this.spec = spec;
        this.number = spec.number();
        this.guid = spec.guid();
        this.widthLimit = spec.width();
        this.speedLimit = spec.speed();
    }

    void reset(PortInfo factory) {
        update(factory);
        keys = new short[] {(short) node.firmware.firstKey().value()};
        arbitration = null;
        aliases.clear();
        meter = null;
        vlMap = 0;
        leaseEnds = 0;
        fdr10Disabled = false;
        congestion = CongestionState.FACTORY;
    }

    PortId id() {
        return new PortId(node.spec.guid(), number);
    }

    PortInfo info() {
        return info;
    }

    void update(PortInfo value) {
        info = value;
        state = value.state();
        lid = value.get(PortInfo.LID);
        lmc = value.lmc();
    }

    boolean isSlowed() {
        return widthLimit.compareTo(spec.width()) < 0 || speedLimit.compareTo(spec.speed()) < 0;
    }

    boolean isEndPort() {
        return number == 0 || !node.isSwitch();
    }

    boolean isHost() {
        return node.spec.type() == NodeType.ADAPTER && spec.peer() != null && !node.spec.isAggregationNode();
    }

    Meter meter() {
        if (meter == null) {
            meter = new Meter();
        }
        return meter;
    }

    double bytesPerSecond() {
        return info.width().lanes() * speed.dataGbps() * 1e9 / Byte.SIZE;
    }

    /** The port that holds this one's LID, M_Key and capabilities. */
    SimPort endPort() {
        return node.isSwitch() ? node.port(0) : this;
    }

    boolean isBasePort0() {
        return number == 0 && !Objects.requireNonNull(node.spec.switchTraits()).enhancedPort0();
    }

    boolean isActive() {
        return state == PortState.ACTIVE || (isBasePort0() && node.powered);
    }

    boolean owns(int address) {
        return lid != 0 && address >> lmc == lid >> lmc;
    }

    /** The far end, if the link has trained. */
    @Nullable
    SimPort linked() {
        return state == PortState.DOWN ? null : peer;
    }

    /** The far end, if data can cross to it. */
    @Nullable
    SimPort activePeer() {
        SimPort far = linked();
        return far != null && state == PortState.ACTIVE && far.state != PortState.INIT ? far : null;
    }

    /** The ports by which data leaves on its way from this host to another; none if it would not arrive. */
    List<SimPort> exitsTo(SimPort target) {
        List<SimPort> exits = new ArrayList<>();
        for (SimPort exit = this; exits.size() < MAX_HOPS; ) {
            exits.add(exit);
            SimPort next = exit.activePeer();
            if (next == null || !next.node.isSwitch()) {
                return next != null && next.index == target.index && next.index != index ? exits : List.of();
            }
            int out = next.node.tables().route(target.lid);
            if (!next.node.hasPort(out)) {
                break;
            }
            exit = next.node.port(out);
        }
        return List.of();
    }

    /** Counts a violation, in a field that stops at its maximum. */
    void count(Field<PortInfo> violations) {
        update(info.with(violations, Math.min(info.get(violations) + 1, violations.max())));
    }

    int keySlots() {
        return isEndPort() ? node.firmware.partitionCap() : node.firmware.enforcementCap();
    }

    PKey key(int slot) {
        return slot < Math.min(keys.length, keySlots()) ? new PKey(Short.toUnsignedInt(keys[slot])) : PKey.NONE;
    }

    void setKey(int slot, PKey key) {
        if (slot >= keys.length && key.value() != 0) {
            keys = Arrays.copyOf(keys, slot + 1);
        }
        if (slot < keys.length) {
            keys[slot] = (short) key.value();
        }
    }

    /** The first slot whose key passes the test, or -1. */
    int findKey(Predicate<PKey> test) {
        for (int slot = 0; slot < keys.length; slot++) {
            if (key(slot).isValid() && test.test(key(slot))) {
                return slot;
            }
        }
        return -1;
    }

    Map<Integer, VlArbitrationBlock> arbitration() {
        if (arbitration == null) {
            arbitration = new HashMap<>();
        }
        return arbitration;
    }

    /** The VL on which a packet leaves by this port, or -1 if it is discarded. Only a switch minds the input. */
    int vlOut(int inputPort, int sl) {
        long map = node.isSwitch() ? node.tables().vlMap(inputPort, number) : vlMap;
        int vl = (int) (map >>> (60 - 4 * sl)) & 0xF;
        return vl == 0 || vl < info.operationalVls() ? vl : -1;
    }

    @Override
    public String toString() {
        return id().toString();
    }
}
