package dev.heddle.policy.port;

import dev.heddle.ib.congestion.CaCongestionSetting;
import dev.heddle.ib.congestion.CongestionControlTable;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import java.util.List;

/**
 * Congestion control, as the Sets that bring it about. While it is not enabled, nodes keep what they have.
 *
 * @param key the CC_Key that nodes demand, which the manager uses and never changes
 * @param window the most requests in flight
 */
public record CongestionPolicy(
        boolean enabled,
        long key,
        int window,
        SwitchCongestionSetting switches,
        CaCongestionSetting adapters,
        List<CongestionControlTable> table) {
    public static final CongestionPolicy OFF = new CongestionPolicy(
            false,
            0,
            16,
            SwitchCongestionSetting.TYPE.zero(),
            CaCongestionSetting.TYPE.zero(),
            CongestionControlTable.blocksOf(List.of()));

    public CongestionPolicy {
        table = List.copyOf(table);
    }

    /** Without the key. */
    @Override
    public String toString() {
        return "CongestionPolicy" + List.of(enabled, window, switches, adapters, table);
    }
}
