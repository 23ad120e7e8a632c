package dev.heddle.sim;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.topology.SwitchTraits;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * A switch's forwarding state. What was never written holds rubbish, which the two tops hide until a manager raises
 * them. Memory is taken only as far as the manager writes.
 */
final class SwitchTables {
    private static final byte[] UNWRITTEN = {};

    private final int portCount;
    private final long seed;
    private final boolean hasMulticastTop;
    private final Map<Integer, MftBlock> multicast = new HashMap<>();
    private final Map<Integer, Long> vlMaps = new HashMap<>();
    /** The map for every input of an output that has no map of its own for that input. */
    private final long[] vlMapOfOutput;

    private SwitchInfo info;
    private int linearTop;
    private byte[] linear = UNWRITTEN;
    private VendorRouting vendorRouting = VendorRouting.OFF;

    /** The routes that the switch had when vendor routing was turned on. They hide the LFT for as long as it is. */
    private byte[] vendorRoutes = UNWRITTEN;

    SwitchTables(SwitchTraits traits, int portCount, Firmware firmware, long seed) {
        this.portCount = portCount;
        this.seed = seed;
        this.hasMulticastTop = firmware.multicastTop();
        this.vlMapOfOutput = new long[portCount + 1];
        this.info = SwitchInfo.TYPE
                .zero()
                .edit()
                .set(SwitchInfo.LINEAR_FDB_CAP, traits.linearCapacity())
                .set(SwitchInfo.MULTICAST_FDB_CAP, traits.multicastCapacity())
                .set(SwitchInfo.MULTICAST_FDB_TOP, hasMulticastTop ? Lid.LAST_UNICAST : 0)
                .set(SwitchInfo.OPTIMIZED_SL_TO_VL_MAPPING, firmware.optimizedSlToVl())
                .set(SwitchInfo.PARTITION_ENFORCEMENT_CAP, firmware.enforcementCap())
                .set(SwitchInfo.INBOUND_ENFORCEMENT_CAP, firmware.enforcementCap() > 0)
                .set(SwitchInfo.OUTBOUND_ENFORCEMENT_CAP, firmware.enforcementCap() > 0)
                .set(SwitchInfo.ENHANCED_PORT_0, traits.enhancedPort0())
                .build();
    }

    SwitchInfo info() {
        return info;
    }

    void update(SwitchInfo value) {
        info = value;
        linearTop = value.get(SwitchInfo.LINEAR_FDB_TOP);
    }

    int linearTop() {
        return linearTop;
    }

    /** The port that a unicast packet leaves by, or {@link LftBlock#NO_ROUTE}. */
    int route(int lid) {
        if (lid < vendorRoutes.length) {
            return Byte.toUnsignedInt(vendorRoutes[lid]);
        }
        return lid > linearTop ? LftBlock.NO_ROUTE : entry(lid);
    }

    VendorRouting vendorRouting() {
        return vendorRouting;
    }

    void use(VendorRouting routing) {
        vendorRouting = routing;
        vendorRoutes = routing == VendorRouting.OFF
                ? UNWRITTEN
                : Arrays.copyOf(linear, Math.min(linear.length, linearTop + 1));
    }

    LftBlock linearBlock(int block) {
        byte[] ports = new byte[LftBlock.ENTRIES];
        for (int i = 0; i < ports.length; i++) {
            ports[i] = (byte) entry(block * LftBlock.ENTRIES + i);
        }
        return LftBlock.TYPE.decode(ports, 0);
    }

    void writeLinear(int block, LftBlock ports) {
        if (vendorRouting == VendorRouting.ADAPTIVE_UNTIL_WRITTEN) {
            use(VendorRouting.OFF);
        }
        int start = block * LftBlock.ENTRIES;
        int known = linear.length;
        if (start >= known) {
            int length = Math.max(start + LftBlock.ENTRIES, Math.min(2 * known, Lid.FIRST_MULTICAST));
            linear = Arrays.copyOf(linear, length);
            for (int lid = known; lid < length; lid++) {
                linear[lid] = (byte) staleEntry(lid);
            }
        }
        ports.copyTo(linear, start);
    }

    MftBlock multicastBlock(int position, int block) {
        int modifier = MftBlock.modifier(position, block);
        MftBlock written = multicast.get(modifier);
        if (written != null) {
            return written;
        }
        return MftBlock.of(i -> hasMulticastTop ? (int) Dice.mix(seed + i, modifier) & portsAt(position) : 0);
    }

    void writeMulticast(int position, int block, MftBlock masks) {
        multicast.put(MftBlock.modifier(position, block), masks);
    }

    /** The ports that the switch has at one position of its multicast table, as a mask. */
    int portsAt(int position) {
        return (1 << Math.min(MftBlock.PORTS_PER_POSITION, portCount + 1 - position * MftBlock.PORTS_PER_POSITION)) - 1;
    }

    /** The ports that a multicast packet is copied to, before the one that it came in by is left out. */
    BitSet flood(Lid mlid) {
        BitSet ports = new BitSet();
        int entry = mlid.value() - Lid.FIRST_MULTICAST;
        int top = info.get(SwitchInfo.MULTICAST_FDB_TOP);
        if (entry >= info.get(SwitchInfo.MULTICAST_FDB_CAP) || (top != 0 && mlid.value() > top)) {
            return ports;
        }
        for (int position = 0; position * MftBlock.PORTS_PER_POSITION <= portCount; position++) {
            int mask = multicastBlock(position, entry / MftBlock.ENTRIES).portMask(entry % MftBlock.ENTRIES);
            for (; mask != 0; mask &= mask - 1) {
                ports.set(position * MftBlock.PORTS_PER_POSITION + Integer.numberOfTrailingZeros(mask));
            }
        }
        return ports;
    }

    long vlMap(int input, int output) {
        Long own = vlMaps.isEmpty() ? null : vlMaps.get(SlToVlTable.modifier(input, output));
        return own != null ? own : vlMapOfOutput[output];
    }

    void writeVlMap(int input, int output, long map) {
        vlMaps.put(SlToVlTable.modifier(input, output), map);
    }

    void writeVlMapOfAllInputs(int output, long map) {
        vlMapOfOutput[output] = map;
        for (int input = 0; input <= portCount && !vlMaps.isEmpty(); input++) {
            vlMaps.remove(SlToVlTable.modifier(input, output));
        }
    }

    private int entry(int lid) {
        return lid < linear.length ? Byte.toUnsignedInt(linear[lid]) : staleEntry(lid);
    }

    private int staleEntry(int lid) {
        long noise = ((seed + lid) * 0x9E37_79B9_7F4A_7C15L) >>> Integer.SIZE;
        return (int) ((noise * (portCount + 1)) >>> Integer.SIZE);
    }
}
