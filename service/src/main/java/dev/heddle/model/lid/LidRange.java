package dev.heddle.model.lid;

import dev.heddle.ib.Lid;

/** The 2^LMC consecutive LIDs of one port. */
public record LidRange(Lid base, int lmc) {
    public static final int MAX_LMC = 7;

    public int size() {
        return 1 << lmc;
    }

    public int end() {
        return base.value() + size();
    }
}
