package dev.heddle.app.opensm;

import com.google.common.base.Joiner;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** OpenSM's options for ports and for congestion control, as settings. Names and values carry over. */
final class PortImport {
    private static final List<String> NUMBERS = List.of(
            "force_link_speed",
            "force_link_speed_ext",
            "force_link_width",
            "fdr10",
            "max_op_vls",
            "sm_sl",
            "packet_life_time",
            "vl_stall_count",
            "leaf_vl_stall_count",
            "head_of_queue_lifetime",
            "leaf_head_of_queue_lifetime",
            "subnet_timeout",
            "local_phy_errors_threshold",
            "overrun_errors_threshold");

    private static final List<String> CONGESTION_NUMBERS = List.of(
            "cc_max_outstanding_mads",
            "cc_sw_cong_setting_control_map",
            "cc_sw_cong_setting_threshold",
            "cc_sw_cong_setting_packet_size",
            "cc_sw_cong_setting_credit_starvation_threshold",
            "cc_sw_cong_setting_marking_rate",
            "cc_ca_cong_setting_port_control",
            "cc_ca_cong_setting_control_map");

    private static final List<String> CONGESTION_TEXTS = List.of(
            "cc_sw_cong_setting_victim_mask",
            "cc_sw_cong_setting_credit_mask",
            "cc_sw_cong_setting_credit_starvation_return_delay",
            "cc_cct");

    /** Each has a line for every SL. */
    private static final List<String> CONGESTION_BY_SL = List.of(
            "cc_ca_cong_setting_ccti_timer",
            "cc_ca_cong_setting_ccti_increase",
            "cc_ca_cong_setting_trigger_threshold",
            "cc_ca_cong_setting_ccti_min");

    private PortImport() {}

    static void carry(SettingsDraft draft) {
        NUMBERS.forEach(name -> draft.carry(name, Option::number));
        draft.carry("babbling_port_policy", Option::isOn);
        draft.carry("congestion_control", "congestion-control.enabled", Option::isOn);
        draft.carry("cc_key", congestionSetting("cc_key"), Option::hex);
        CONGESTION_NUMBERS.forEach(name -> draft.carry(name, congestionSetting(name), Option::number));
        CONGESTION_TEXTS.forEach(name -> draft.carry(
                name, congestionSetting(name), option -> option.value().replaceFirst(",$", "")));
        CONGESTION_BY_SL.forEach(name -> carryBySl(draft, name));
    }

    private static void carryBySl(SettingsDraft draft, String name) {
        Map<Integer, Integer> bySl = new TreeMap<>();
        for (Option line : draft.file.takeEach(name)) {
            draft.attempt(line, () -> slAndValue(line)).ifPresent(pair -> bySl.put(pair.getKey(), pair.getValue()));
        }
        bySl.values().removeIf(value -> value == 0);
        if (!bySl.isEmpty()) {
            String pairs = Joiner.on(',').withKeyValueSeparator(' ').join(bySl);
            draft.put(draft.file.stated(name).orElseThrow(), congestionSetting(name), last -> pairs);
        }
    }

    private static Map.Entry<Integer, Integer> slAndValue(Option line) {
        List<Option> pair = line.items();
        if (pair.size() != 2) {
            throw new IllegalArgumentException("must be an SL and its value");
        }
        return Map.entry(pair.get(0).number(0, 15), pair.get(1).number());
    }

    private static String congestionSetting(String option) {
        return option.replaceFirst("cc_", "congestion-control.").replace('_', '-');
    }
}
