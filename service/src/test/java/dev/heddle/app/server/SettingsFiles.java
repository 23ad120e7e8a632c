package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;

/** Opens the reading of settings to the fuzzer. */
public final class SettingsFiles {
    private SettingsFiles() {}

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
