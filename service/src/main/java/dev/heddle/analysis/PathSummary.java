package dev.heddle.analysis;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.forwarding.SlToVlMap;

/** What a path record needs to know of a path. The MTU and the rate are the least along as much of it as exists. */
public record PathSummary(Disposition disposition, int serviceLevel, Mtu mtu, Rate rate) {
    private static final int MTUS = Mtu.values().length;
    private static final int RATES = Rate.values().length;

    /** There are few enough summaries to make them all once, so that answering a query allocates nothing. */
    private static final PathSummary[] ALL = all();

    private static PathSummary[] all() {
        PathSummary[] all = new PathSummary[Disposition.values().length * SlToVlMap.SERVICE_LEVELS * MTUS * RATES];
        for (Disposition disposition : Disposition.values()) {
            for (int sl = 0; sl < SlToVlMap.SERVICE_LEVELS; sl++) {
                for (Mtu mtu : Mtu.values()) {
                    for (Rate rate : Rate.values()) {
                        all[index(disposition, sl, mtu, rate)] = new PathSummary(disposition, sl, mtu, rate);
                    }
                }
            }
        }
        return all;
    }

    @SuppressWarnings("EnumOrdinal") // The index never leaves this class.
    private static int index(Disposition disposition, int serviceLevel, Mtu mtu, Rate rate) {
        return ((disposition.ordinal() * SlToVlMap.SERVICE_LEVELS + serviceLevel) * MTUS + mtu.ordinal()) * RATES
                + rate.ordinal();
    }

    static PathSummary of(Disposition disposition, int serviceLevel, Mtu mtu, Rate rate) {
        return ALL[index(disposition, serviceLevel, mtu, rate)];
    }

    public boolean isDelivered() {
        return disposition == Disposition.DELIVERED;
    }
}
