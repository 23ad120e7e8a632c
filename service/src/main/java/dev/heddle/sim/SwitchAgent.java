package dev.heddle.sim;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.SwitchInfo;
import java.util.List;

/** Reads and writes SwitchInfo and the forwarding tables, within the switch's capacities. */
final class SwitchAgent {
    private SwitchAgent() {}

    static SwitchInfo info(SimNode node, Mad request, boolean set) {
        SwitchTables tables = node.tables();
        if (set) {
            SwitchInfo now = tables.info();
            SwitchInfo wanted = request.attribute(SwitchInfo.TYPE);
            checkTops(node, now, wanted);
            Editor<SwitchInfo> next =
                    now.edit().set(SwitchInfo.PORT_STATE_CHANGE, now.portStateChanged() && !wanted.portStateChanged());
            for (Field<SwitchInfo> field : List.of(
                    SwitchInfo.LINEAR_FDB_TOP,
                    SwitchInfo.MULTICAST_FDB_TOP,
                    SwitchInfo.LIFE_TIME_VALUE,
                    SwitchInfo.DEFAULT_PORT,
                    SwitchInfo.DEFAULT_MULTICAST_PRIMARY_PORT,
                    SwitchInfo.DEFAULT_MULTICAST_NOT_PRIMARY_PORT)) {
                next.set(field, wanted.get(field));
            }
            tables.update(next.build());
        }
        return tables.info();
    }

    private static void checkTops(SimNode node, SwitchInfo now, SwitchInfo wanted) {
        int linear = wanted.get(SwitchInfo.LINEAR_FDB_TOP);
        if (linear > Lid.LAST_UNICAST || linear >= now.get(SwitchInfo.LINEAR_FDB_CAP)) {
            throw Refused.invalid("LinearFDBTop " + linear + " is beyond the table");
        }
        int multicast = wanted.get(SwitchInfo.MULTICAST_FDB_TOP);
        if (multicast != 0 && !node.firmware.multicastTop()) {
            throw Refused.invalid("the switch has no MulticastFDBTop");
        }
        int end = Lid.FIRST_MULTICAST + now.get(SwitchInfo.MULTICAST_FDB_CAP);
        if (multicast != 0 && (multicast < Lid.LAST_UNICAST || multicast >= end)) {
            throw Refused.invalid("MulticastFDBTop " + multicast + " is outside the table");
        }
    }

    static LftBlock linear(SimNode node, Mad request, boolean set) {
        SwitchTables tables = node.tables();
        int block = request.modifier();
        int capacity = Math.min(tables.info().get(SwitchInfo.LINEAR_FDB_CAP), Lid.FIRST_MULTICAST);
        if (Integer.toUnsignedLong(block) * LftBlock.ENTRIES >= capacity) {
            throw Refused.invalid("LFT block " + block + " is beyond the table");
        }
        if (!set) {
            return tables.linearBlock(block);
        }
        LftBlock ports = request.attribute(LftBlock.TYPE);
        int portCount = node.spec.portCount();
        for (int i = 0; i < LftBlock.ENTRIES; i++) {
            if (ports.port(i) > portCount && ports.port(i) != LftBlock.NO_ROUTE) {
                throw Refused.invalid("LFT block " + block + " names port " + ports.port(i));
            }
        }
        tables.writeLinear(block, ports);
        return ports;
    }

    static MftBlock multicast(SimNode node, Mad request, boolean set) {
        SwitchTables tables = node.tables();
        int position = MftBlock.positionOf(request.modifier());
        int block = MftBlock.blockOf(request.modifier());
        if (request.modifier() != MftBlock.modifier(position, block)
                || position * MftBlock.PORTS_PER_POSITION > node.spec.portCount()
                || block * MftBlock.ENTRIES >= tables.info().get(SwitchInfo.MULTICAST_FDB_CAP)) {
            throw Refused.invalid("MFT modifier 0x" + Integer.toHexString(request.modifier()) + " is beyond the table");
        }
        if (set) {
            MftBlock masks = request.attribute(MftBlock.TYPE);
            for (int i = 0; i < MftBlock.ENTRIES; i++) {
                if ((masks.portMask(i) & ~tables.portsAt(position)) != 0) {
                    throw Refused.invalid("MFT block " + block + " names a port that the switch lacks");
                }
            }
            tables.writeMulticast(position, block, masks);
        }
        return tables.multicastBlock(position, block);
    }
}
