package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            force-link-speed=16                                | force-link-speed: must be from 0 to 15
            force-link-speed-ext=29                            | force-link-speed-ext (unless 30 or 31)
            force-link-width=32                                | force-link-width (unless 255)
            fdr10=3                                            | fdr10: must be from 0 to 2
            max-op-vls=8                                       | max-op-vls (a code for 1, 2, 4, 8 or 15 VLs)
            subnet-timeout=0x20                                | subnet-timeout: must be from 0 to 31
            vl-stall-count=8                                   | vl-stall-count: must be from 0 to 7
            sm-sl=1;qos.switches.sl2vl=0,15                    | maps SL 1 to VL 15
            congestion-control.key=secret                      | congestion-control.key: must be 0x
            congestion-control.cct=0:0,4:1                     | cct (a shift): must be from 0 to 3
            congestion-control.cct=0:0,0:16384                 | cct (a multiplier)
            congestion-control.cct=0:0,7                       | write SHIFT:MULTIPLIER
            congestion-control.sw-cong-setting-threshold=16    | threshold: must be from 0 to 15
            congestion-control.sw-cong-setting-victim-mask=0xg | hexadecimal digits
            congestion-control.ca-cong-setting-ccti-min=3      | write an SL and its value
            congestion-control.ca-cong-setting-ccti-min=16 1   | (its SL): must be from 0 to 15
            congestion-control.ca-cong-setting-ccti-min=1 x    | 'x' is not a whole number
            """)
    void aValueThatNoPortCouldTakeIsNamed(String typed, String message) {
        assertThatThrownBy(() -> TypedPorts.settings(typed.split(";", -1)))
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
    }

    @Test
    void theCcKeyShowsNowhere() {
        Settings settings = new Settings(Map.of("heddle.congestion-control.key", "0x4d2"));

        assertThat(SettingValues.of(settings, Optional.empty()) + " "
                        + settings.subnets().get(0).resolve())
                .doesNotContain("0x4d2", "1234");
    }
}
