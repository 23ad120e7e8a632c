package dev.heddle.model.fabric;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;

/**
 * What only a switch has, as it last acknowledged it.
 *
 * @param multicastBlocks how many MFT blocks were read or written; those above may hold anything
 * @param certain false until the tables have been read, and again after a write that was not acknowledged
 */
public record FabricSwitch(
        SwitchInfo info,
        LinearTable lft,
        MulticastTable mft,
        int multicastBlocks,
        boolean certain,
        Adaptivity adaptivity) {

    public static FabricSwitch unread(SwitchInfo info) {
        return new FabricSwitch(info, LinearTable.EMPTY, MulticastTable.EMPTY, 0, false, Adaptivity.UNASKED);
    }

    public int linearTop() {
        return info.linearTop();
    }

    public int multicastBlockCapacity() {
        int capacity = Math.min(info.get(SwitchInfo.MULTICAST_FDB_CAP), Lid.LAST_MULTICAST - Lid.FIRST_MULTICAST + 1);
        return IntMath.divide(capacity, MftBlock.ENTRIES, CEILING);
    }

    public FabricSwitch withInfo(SwitchInfo answer) {
        return new FabricSwitch(answer, lft, mft, multicastBlocks, certain, adaptivity);
    }

    public FabricSwitch withLft(LinearTable table) {
        return new FabricSwitch(info, table, mft, multicastBlocks, certain, adaptivity);
    }

    public FabricSwitch withMft(MulticastTable table, int blocks) {
        return new FabricSwitch(info, lft, table, blocks, certain, adaptivity);
    }

    public FabricSwitch withCertainty(boolean known) {
        return new FabricSwitch(info, lft, mft, multicastBlocks, known, adaptivity);
    }

    public FabricSwitch withAdaptivity(Adaptivity found) {
        return new FabricSwitch(info, lft, mft, multicastBlocks, certain, found);
    }
}
