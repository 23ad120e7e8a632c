package dev.heddle.sim;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import java.util.List;
import java.util.stream.IntStream;

/** Reads and writes a port's P_Keys, SL-to-VL maps and VL arbitration. An adapter serves the port it is asked by. */
final class PortTables {
    private PortTables() {}

    static PKeyBlock keys(SimPort entry, Mad request, boolean set) {
        SimPort port = select(entry, PKeyBlock.portOf(request.modifier()));
        int first = PKeyBlock.blockOf(request.modifier()) * PKeyBlock.ENTRIES;
        int slots = Math.min(PKeyBlock.ENTRIES, port.keySlots() - first);
        if (slots <= 0) {
            throw Refused.invalid("port " + port.number + " has no P_Key slot " + first);
        }
        if (set) {
            List<PKey> keys = request.attribute(PKeyBlock.TYPE).keys();
            if (keys.stream().skip(slots).anyMatch(PKey::isValid)) {
                throw Refused.invalid("port " + port.number + " holds only " + port.keySlots() + " P_Keys");
            }
            for (int i = 0; i < slots; i++) {
                port.setKey(first + i, keys.get(i));
            }
            if (port.host != null) {
                port.host.keysChanged();
            }
        }
        return PKeyBlock.of(
                IntStream.range(first, first + slots).mapToObj(port::key).toList(), 0);
    }

    static SlToVlTable vlMap(SimPort entry, Mad request, boolean set) {
        SimNode node = entry.node;
        int modifier = request.modifier();
        SimPort output = select(entry, SlToVlTable.outputOf(modifier));
        SimPort input = select(entry, SlToVlTable.inputOf(modifier));
        int wildcards = modifier & (SlToVlTable.ALL_INPUTS | SlToVlTable.ALL_OUTPUTS);
        if (modifier >>> 18 != 0 || (wildcards != 0 && !(set && node.isSwitch() && node.firmware.optimizedSlToVl()))) {
            throw Refused.invalid("the node has no SL-to-VL table 0x" + Integer.toHexString(modifier));
        }
        if (!set) {
            long map = node.isSwitch() ? node.tables().vlMap(input.number, output.number) : entry.vlMap;
            return SlToVlTable.TYPE.zero().with(SlToVlTable.ALL_VLS, map);
        }
        SlToVlTable table = request.attribute(SlToVlTable.TYPE);
        List<SimPort> outputs = (wildcards & SlToVlTable.ALL_OUTPUTS) != 0 ? node.ports() : List.of(output);
        int vls = outputs.stream().mapToInt(port -> port.info().vlCap()).max().orElseThrow();
        for (int sl = 0; sl < SlToVlTable.SERVICE_LEVELS; sl++) {
            if (table.vl(sl) >= vls && table.vl(sl) != SlToVlTable.DROP) {
                throw Refused.invalid("port " + output.number + " has no VL " + table.vl(sl));
            }
        }
        long map = table.get(SlToVlTable.ALL_VLS);
        for (SimPort port : outputs) {
            if (!node.isSwitch()) {
                port.vlMap = map;
            } else if ((wildcards & SlToVlTable.ALL_INPUTS) != 0) {
                node.tables().writeVlMapOfAllInputs(port.number, map);
            } else {
                node.tables().writeVlMap(input.number, port.number, map);
            }
        }
        return table;
    }

    static VlArbitrationBlock arbitration(SimPort entry, Mad request, boolean set) {
        SimPort port = select(entry, VlArbitrationBlock.portOf(request.modifier()));
        int block = VlArbitrationBlock.blockOf(request.modifier());
        if (port.info().vlCap() == 1 || port.isBasePort0()) {
            throw Refused.unsupported("port " + port.number + " has no VLs to arbitrate between");
        }
        if (block != VlArbitrationBlock.FIRST_LOW_BLOCK && block != VlArbitrationBlock.FIRST_HIGH_BLOCK) {
            throw Refused.invalid("arbitration block " + block + " is beyond the table");
        }
        if (set) {
            List<VlArbitrationBlock.Entry> entries =
                    request.attribute(VlArbitrationBlock.TYPE).entries();
            for (int i = 0; i < entries.size(); i++) {
                boolean fits = i < FactoryPortInfo.ARBITRATION_ENTRIES
                        && entries.get(i).vl() < port.info().vlCap();
                if (entries.get(i).weight() != 0 && !fits) {
                    throw Refused.invalid("arbitration entry " + i + " is beyond the port's table or VLs");
                }
            }
            port.arbitration()
                    .put(block, VlArbitrationBlock.of(entries.subList(0, FactoryPortInfo.ARBITRATION_ENTRIES)));
        }
        return port.arbitration().getOrDefault(block, VlArbitrationBlock.TYPE.zero());
    }

    private static SimPort select(SimPort entry, int number) {
        if (!entry.node.isSwitch() && number != 0) {
            throw Refused.invalid("only on a switch does the modifier name a port");
        }
        return PortAgent.select(entry, number);
    }

    /** The port's own GUID cannot be changed, and indices beyond its capacity stay empty. */
    static GuidInfo guids(SimPort port, Mad request, boolean set) {
        if (Integer.compareUnsigned(request.modifier(), GuidInfo.blocksFor(port.guidCapacity)) >= 0) {
            throw Refused.invalid("GUIDInfo has no block " + Integer.toUnsignedString(request.modifier()));
        }
        GuidInfo block = GuidInfo.TYPE.zero();
        for (int i = 0; i < GuidInfo.GUIDS_PER_BLOCK; i++) {
            int index = request.modifier() * GuidInfo.GUIDS_PER_BLOCK + i;
            if (set && index > 0 && index < port.guidCapacity) {
                Guid guid = request.attribute(GuidInfo.TYPE).guid(i);
                port.aliases.compute(index, (key, old) -> guid.isZero() ? null : guid);
            }
            block = block.withGuid(i, index == 0 ? port.guid : port.aliases.getOrDefault(index, Guid.ZERO));
        }
        return block;
    }
}
