package dev.heddle.app.server;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.heddle.ib.congestion.CaCongestionSetting;
import dev.heddle.ib.congestion.CongestionControlTable;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Struct;
import dev.heddle.policy.port.CongestionPolicy;
import dev.heddle.web.security.Secret;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The settings under {@code congestion-control}: OpenSM's {@code cc_} options, with their values as typed there. */
record CongestionOptions(
        boolean enabled,
        @DefaultValue("0x0") Secret key,
        @DefaultValue("16") int maxOutstandingMads,
        int swCongSettingControlMap,
        @DefaultValue("0x0") String swCongSettingVictimMask,
        @DefaultValue("0x0") String swCongSettingCreditMask,
        int swCongSettingThreshold,
        int swCongSettingPacketSize,
        int swCongSettingCreditStarvationThreshold,
        @DefaultValue("0:0") String swCongSettingCreditStarvationReturnDelay,
        int swCongSettingMarkingRate,
        int caCongSettingPortControl,
        int caCongSettingControlMap,
        @DefaultValue List<String> caCongSettingCctiTimer,
        @DefaultValue List<String> caCongSettingCctiIncrease,
        @DefaultValue List<String> caCongSettingTriggerThreshold,
        @DefaultValue List<String> caCongSettingCctiMin,
        @DefaultValue List<String> cct) {
    private static final String GROUP = "congestion-control.";
    private static final String SWITCH = GROUP + "sw-cong-setting-";
    private static final String ADAPTER = GROUP + "ca-cong-setting-";
    private static final int MAX_WINDOW = 0xFFFF;
    private static final int ALL_SWITCH_PARTS = 0x1F;
    private static final int MAX_ENTRIES = 1024;
    private static final int MASK_DIGITS = 64;
    private static final Pattern MASK = Pattern.compile("(?:0[xX])?(\\p{XDigit}{1," + MASK_DIGITS + "})");
    private static final Splitter WORDS = Splitter.on(CharMatcher.whitespace()).omitEmptyStrings();

    /** @throws IllegalArgumentException naming the setting at fault */
    CongestionPolicy resolve() {
        Ranges.check(GROUP + "max-outstanding-mads", maxOutstandingMads, 1, MAX_WINDOW);
        Ranges.check(GROUP + "cct (its length)", cct.size(), 0, MAX_ENTRIES);
        List<Integer> delays =
                cct.stream().map(entry -> delay(GROUP + "cct", entry)).toList();
        return new CongestionPolicy(
                enabled,
                Ranges.hex(GROUP + "key", key.text()),
                maxOutstandingMads,
                switches(),
                adapters(),
                // A lone entry would slow every packet for good, and OpenSM leaves it out too.
                CongestionControlTable.blocksOf(delays.size() == 1 ? List.of() : delays));
    }

    private SwitchCongestionSetting switches() {
        Ranges.check(SWITCH + "control-map", swCongSettingControlMap, 0, ALL_SWITCH_PARTS);
        Editor<SwitchCongestionSetting> setting = SwitchCongestionSetting.TYPE
                .zero()
                .edit()
                .set(SwitchCongestionSetting.CONTROL_MAP, swCongSettingControlMap)
                .set(SwitchCongestionSetting.VICTIM_MASK, mask(SWITCH + "victim-mask", swCongSettingVictimMask))
                .set(SwitchCongestionSetting.CREDIT_MASK, mask(SWITCH + "credit-mask", swCongSettingCreditMask))
                .set(
                        SwitchCongestionSetting.RETURN_DELAY,
                        delay(SWITCH + "credit-starvation-return-delay", swCongSettingCreditStarvationReturnDelay));
        put(setting, SwitchCongestionSetting.THRESHOLD, SWITCH + "threshold", swCongSettingThreshold);
        put(setting, SwitchCongestionSetting.PACKET_SIZE, SWITCH + "packet-size", swCongSettingPacketSize);
        put(
                setting,
                SwitchCongestionSetting.STARVATION_THRESHOLD,
                SWITCH + "credit-starvation-threshold",
                swCongSettingCreditStarvationThreshold);
        put(setting, SwitchCongestionSetting.MARKING_RATE, SWITCH + "marking-rate", swCongSettingMarkingRate);
        return setting.build();
    }

    private CaCongestionSetting adapters() {
        Editor<CaCongestionSetting> setting = CaCongestionSetting.TYPE.zero().edit();
        put(setting, CaCongestionSetting.PORT_CONTROL, ADAPTER + "port-control", caCongSettingPortControl);
        put(setting, CaCongestionSetting.CONTROL_MAP, ADAPTER + "control-map", caCongSettingControlMap);
        putBySl(setting, CaCongestionSetting::timer, ADAPTER + "ccti-timer", caCongSettingCctiTimer);
        putBySl(setting, CaCongestionSetting::increase, ADAPTER + "ccti-increase", caCongSettingCctiIncrease);
        putBySl(
                setting,
                CaCongestionSetting::triggerThreshold,
                ADAPTER + "trigger-threshold",
                caCongSettingTriggerThreshold);
        putBySl(setting, CaCongestionSetting::minimum, ADAPTER + "ccti-min", caCongSettingCctiMin);
        return setting.build();
    }

    private static void putBySl(
            Editor<CaCongestionSetting> setting,
            IntFunction<Field<CaCongestionSetting>> field,
            String name,
            List<String> pairs) {
        for (String pair : pairs) {
            List<String> words = WORDS.splitToList(pair);
            if (words.size() != 2) {
                throw new IllegalArgumentException(
                        name + ": write an SL and its value, such as '0 150', not '" + pair + "'");
            }
            int sl = number(name, words.get(0));
            Ranges.check(name + " (its SL)", sl, 0, CaCongestionSetting.SERVICE_LEVELS - 1);
            put(setting, field.apply(sl), name, number(name, words.get(1)));
        }
    }

    private static <S extends Struct<S>> void put(Editor<S> setting, Field<S> field, String name, int value) {
        Ranges.check(name, value, 0, field.max());
        setting.set(field, value);
    }

    private static byte[] mask(String name, String text) {
        Matcher digits = MASK.matcher(text);
        if (!digits.matches()) {
            throw new IllegalArgumentException(name + ": must be up to " + MASK_DIGITS + " hexadecimal digits");
        }
        return HexFormat.of().parseHex(Strings.padStart(digits.group(1), MASK_DIGITS, '0'));
    }

    private static int delay(String name, String text) {
        List<String> parts = Splitter.on(':').trimResults().splitToList(text);
        if (parts.size() != 2) {
            throw new IllegalArgumentException(name + ": write SHIFT:MULTIPLIER, not '" + text + "'");
        }
        int shift = number(name, parts.get(0));
        int multiplier = number(name, parts.get(1));
        Ranges.check(name + " (a shift)", shift, 0, CongestionControlTable.MAX_SHIFT);
        Ranges.check(name + " (a multiplier)", multiplier, 0, CongestionControlTable.MAX_MULTIPLIER);
        return CongestionControlTable.entry(shift, multiplier);
    }

    private static int number(String name, String text) {
        try {
            return Integer.decode(text);
        } catch (NumberFormatException notANumber) {
            throw new IllegalArgumentException(name + ": '" + text + "' is not a whole number", notANumber);
        }
    }
}
