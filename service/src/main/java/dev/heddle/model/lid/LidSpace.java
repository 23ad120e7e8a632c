package dev.heddle.model.lid;

import dev.heddle.ib.Lid;
import java.util.BitSet;
import java.util.Optional;

/** The unicast LIDs up to a limit, and which of them are taken. */
public final class LidSpace {
    private final int lastLid;
    private final BitSet taken = new BitSet();

    /** By LMC, the lowest base that may still be free. Nothing is released, so searches never look back. */
    private final int[] searchFrom = new int[LidRange.MAX_LMC + 1];

    public LidSpace(int lastLid) {
        this.lastLid = lastLid;
        taken.set(0);
    }

    /** Takes the range if it is aligned, within the limit and wholly free. */
    public boolean claim(LidRange range) {
        int base = range.base().value();
        if (base % range.size() != 0 || range.end() - 1 > lastLid) {
            return false;
        }
        for (int lid = base; lid < range.end(); lid++) {
            if (taken.get(lid)) {
                return false;
            }
        }
        taken.set(base, range.end());
        return true;
    }

    public Optional<LidRange> claimLowest(int lmc) {
        for (; searchFrom[lmc] <= lastLid; searchFrom[lmc] += 1 << lmc) {
            LidRange range = new LidRange(new Lid(searchFrom[lmc]), lmc);
            if (claim(range)) {
                return Optional.of(range);
            }
        }
        return Optional.empty();
    }
}
