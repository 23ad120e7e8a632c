package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Opens the reading of settings to the fuzzer. */
public final class SettingsFiles {
    /** A setting of each syntax. None names a file. */
    public static final List<String> VALUES = List.of(
            "qos.all.sl2vl=0,1,2,15",
            "qos.all.vlarb-low=0:192,1:64",
            "previous-m-keys=0x12/common,0x13",
            "allowed-managers=0,0002c90300000021",
            "m-key-lease=60s",
            "subnet-prefix=0xfe80000000000001",
            "root-guids=0x10,0x20",
            "engine=ftree,updn",
            "sweep-interval=PT10S",
            "bad-links.error-rate=1e-14",
            "bad-links.window=12m",
            "bad-links.max-uplink-share=0.25",
            "force-link-speed-ext=0x3",
            "sm-assigned-guid=0x12",
            "congestion-control.cct=0:0,0:1,1:2",
            "congestion-control.ca-cong-setting-ccti-timer=0 150, 1 75",
            "congestion-control.sw-cong-setting-victim-mask=0xff",
            "congestion-control.sw-cong-setting-credit-starvation-return-delay=1:2");

    private SettingsFiles() {}

    /** Takes {@code NAME=VALUE} for a name of {@link #VALUES}, as far as the subnet's own settings. */
    public static void value(String text) {
        int equals = text.indexOf('=');
        if (equals < 0 || VALUES.stream().noneMatch(known -> known.startsWith(text.substring(0, equals + 1)))) {
            return;
        }
        try {
            new Settings(Map.of("heddle." + text.substring(0, equals), text.substring(equals + 1)))
                    .subnets()
                    .forEach(subnet -> subnet.resolve(warning -> {}));
        } catch (StartupException | IllegalArgumentException refusal) {
            assertThat(refusal.getMessage()).isNotBlank();
        }
    }

    /** Binds the settings, or has them refused in one line. It opens no file and no address that they name. */
    public static void read(Path file) {
        try {
            assertThat(new Settings(Map.of("heddle.config", file.toString())).subnets())
                    .isNotEmpty();
        } catch (StartupException refusal) {
            assertThat(refusal.getMessage()).doesNotContain("\n");
        }
    }
}
