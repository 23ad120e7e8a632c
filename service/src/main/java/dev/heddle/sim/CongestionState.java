package dev.heddle.sim;

import dev.heddle.ib.congestion.CaCongestionSetting;
import dev.heddle.ib.congestion.CongestionControlTable;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import java.util.HashMap;
import java.util.Map;

/** The congestion-control settings of an end port. A restart brings back {@link #FACTORY}. */
public record CongestionState(
        SwitchCongestionSetting ofSwitch,
        CaCongestionSetting ofAdapter,
        int tableLimit,
        Map<Integer, CongestionControlTable> blocks) {
    public static final CongestionState FACTORY =
            new CongestionState(SwitchCongestionSetting.TYPE.zero(), CaCongestionSetting.TYPE.zero(), 0, Map.of());

    public CongestionControlTable block(int index) {
        return blocks.getOrDefault(index, CongestionControlTable.TYPE.zero())
                .with(CongestionControlTable.LIMIT, tableLimit);
    }

    CongestionState with(SwitchCongestionSetting setting) {
        return new CongestionState(setting, ofAdapter, tableLimit, blocks);
    }

    CongestionState with(CaCongestionSetting setting) {
        return new CongestionState(ofSwitch, setting, tableLimit, blocks);
    }

    CongestionState with(int index, CongestionControlTable block) {
        Map<Integer, CongestionControlTable> all = new HashMap<>(blocks);
        all.put(index, block);
        return new CongestionState(ofSwitch, ofAdapter, block.get(CongestionControlTable.LIMIT), Map.copyOf(all));
    }
}
