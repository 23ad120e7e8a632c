package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.EnumerablePropertySource;

/** Holds the configuration files in deploy/ to the real settings. */
class ShippedSettingsTest {
    private static final Path COMMENTED = Path.of("../deploy/heddle.yaml");
    private static final String SECRET = "0x123456789abcdef0";

    /** The sign before a setting that is commented out. Prose has one space after its own. */
    private static final String COMMENT_SIGN = "(?m)(?<=^|^  )#(?! \\S)";

    @TempDir
    Path folder;

    @Test
    void asShippedItManagesHardwareFromLoopback() {
        Settings settings = load(COMMENTED);

        assertThat(settings.subnets().get(0).fabric().isSimulated()).isFalse();
        assertThat(settings.server().bind()).isEqualTo("127.0.0.1");
    }

    @Test
    void itShowsEverySetting() throws IOException {
        String[] shown = ((EnumerablePropertySource<?>) ConfigFile.read(uncommented("(?!)"), new SettingNames()))
                .getPropertyNames();
        List<String> patterns = new SettingNames()
                .names.stream()
                        .filter(name -> !name.startsWith(Settings.SUBNETS) && !name.equals("heddle.config"))
                        .map(name -> name.replace(SettingNames.ANY, "[\\w-]+") + "(\\[0])?")
                        .toList();

        assertThat(patterns)
                .filteredOn(pattern -> List.of(shown).stream().noneMatch(name -> name.matches(pattern)))
                .as("settings that deploy/heddle.yaml lacks")
                .isEmpty();
    }

    @Test
    void whatIsNotAnExampleIsTheDefault() throws IOException {
        Settings shown = load(uncommented(".*# example"));
        Settings usual = load(COMMENTED);

        assertThat(shown.server())
                .usingRecursiveComparison()
                .ignoringFields("config")
                .isEqualTo(usual.server());
        assertThat(shown.subnets().get(0).fabric())
                .isEqualTo(usual.subnets().get(0).fabric());
        assertThat(shown.subnets().get(0).resolve())
                .isEqualTo(usual.subnets().get(0).resolve());
    }

    @Test
    void theExamplesAreAccepted() throws IOException {
        // Left out: the alternatives to umad, and files that are not there.
        Settings settings = load(uncommented(" *#(generate:|[\\w-]+: /etc/).*"));

        assertThat(settings.subnets().stream().map(Settings.OfSubnet::resolve)).hasSize(2);
        assertThat(settings.server().security().tokens()).containsKey("prometheus");
        assertThat(settings.server().security().tokens().get("slurm").scope()).containsExactly("jobs");
    }

    @Test
    void underComposeTheSecretsFillTheFile() {
        ServerSettings server = load(Path.of("../deploy/compose/heddle.yaml")).server();

        assertThat(server.security().tokens()).containsOnlyKeys("operator", "prometheus");
        assertThat(server.databaseUrl().text())
                .isEqualTo("jdbc:postgresql://postgres/demo?user=heddle&password=" + SECRET);
    }

    private Path uncommented(String linesToDrop) throws IOException {
        String text = Files.readString(COMMENTED).replaceAll("(?m)^" + linesToDrop + "$", "");
        return Files.writeString(folder.resolve("heddle.yaml"), text.replaceAll(COMMENT_SIGN, ""));
    }

    /** The variables come from a source that may hold any name, as the environment does. */
    private static Settings load(Path file) {
        Map<String, String> variables = new HashMap<>(Map.of("DATABASE", "demo", "OPERATOR_TOKEN", SECRET + "1"));
        List.of("M_KEY", "DATABASE_PASSWORD", "PROMETHEUS_TOKEN", "VIEWER_TOKEN")
                .forEach(name -> variables.put(name, SECRET));
        variables.put("SLURM_TOKEN", SECRET + "2");
        variables.put("OLD_M_KEY", "0x3");
        variables.forEach(System::setProperty);
        try {
            return new Settings(Map.of("heddle.config", file.toString()));
        } finally {
            variables.keySet().forEach(System::clearProperty);
        }
    }
}
