package dev.heddle.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher as it is installed: beside the jar, and called through a link. */
class LauncherIT {
    private static final String CACHE = "HEDDLE_CACHE=cache";
    private static final String TELL_CLASSES = "HEDDLE_JAVA_OPTS=-Xlog:class+load";
    private static final String FROM_ARCHIVE = "dev.heddle.app.cli.Heddle source: shared objects file";

    private final Rig rig = new Rig();
    private Path jar;

    @BeforeEach
    void install() throws IOException {
        Path home = Files.createDirectory(rig.folder().resolve("heddle home"));
        jar = Files.copy(Project.jar(), home.resolve("heddle.jar"));
        Files.createSymbolicLink(
                rig.folder().resolve("heddle"),
                Files.copy(Project.deploy("heddle"), home.resolve("heddle"), StandardCopyOption.COPY_ATTRIBUTES));
    }

    @AfterEach
    void close() throws IOException {
        rig.close();
    }

    @Test
    void aPreparedCacheServesUntilTheJarChanges() throws IOException {
        // Preparing would fail if it heeded this, and with other settings could reach a fabric.
        rig.run("env", CACHE, "HEDDLE_TOPOLOGY=missing.topo", "./heddle", "prepare")
                .ok();

        assertThat(rig.run("env", CACHE, "./heddle", "prepare").ok()).isEmpty();
        assertThat(rig.run("env", CACHE, TELL_CLASSES, "./heddle", "--version").ok())
                .contains(FROM_ARCHIVE);
        // Nothing connects: the mistake is found first.
        assertThat(rig.run("env", CACHE, TELL_CLASSES, "./heddle", "status", "--url", "ftp://nowhere")
                        .output())
                .contains("the URL must be like", "picocli.CommandLine source: shared objects file")
                .doesNotContain("org.springframework", "[warning]");
        Daemon underIbsim = rig.ibsim(Project.deploy("ibsim/fabric.topo"))
                .start("env", CACHE, "./heddle", "serve", "--umad", "--http-port=0", "--grpc-port=0");
        underIbsim.awaitOutput("SUBNET UP");
        assertThat(rig.run(
                                "env",
                                CACHE,
                                TELL_CLASSES,
                                "./heddle",
                                "status",
                                "--url",
                                new Served(underIbsim).rest().base())
                        .output())
                .contains("MASTER on node00000", "io.grpc.ManagedChannel source: shared objects file");
        assertThat(underIbsim.stop()).isEqualTo(143);
        assertThat(underIbsim.output()).doesNotContain("warning");

        Files.setLastModifiedTime(jar, FileTime.from(Instant.parse("2020-01-01T00:00:00Z")));
        assertThat(rig.run("env", CACHE, TELL_CLASSES, "./heddle", "--version").ok())
                .doesNotContain(FROM_ARCHIVE);
    }

    @Test
    void aHangupFromJavasFirstMomentOnNeverStopsAManager() throws IOException {
        Daemon heddle = rig.start("env", "HEDDLE_CACHE=", "./heddle", "serve", "--http-port=0", "--grpc-port=0");
        Path command = Path.of("/proc/" + heddle.pid() + "/comm");
        while (!Files.readString(command).strip().equals("java")) {
            Thread.onSpinWait();
        }

        heddle.signal("HUP");
        heddle.awaitOutput("simulating");
        heddle.signal("HUP");

        heddle.awaitOutput("The settings were read again");
        assertThat(heddle.stop()).isEqualTo(143);
    }

    @Test
    void itRunsWithAHomeThatCannotBeWritten() {
        // Not even root can make a folder inside a file.
        String home = "HOME=" + rig.write("home", "");

        assertThat(rig.run("env", "-u", "XDG_CACHE_HOME", home, "./heddle", "--version")
                        .ok())
                .matches("Heddle \\S+\n");
        assertRefusal(rig.run("env", "-u", "XDG_CACHE_HOME", home, "./heddle", "prepare"), "HEDDLE_CACHE");
    }

    @Test
    void theOperatorsFlagsWin() {
        String flags = "HEDDLE_JAVA_OPTS=-XX:+UseParallelGC\n-XX:MaxRAMPercentage=10 -XX:+PrintCommandLineFlags";

        assertThat(rig.run("env", flags, "./heddle", "--version").ok())
                .contains("-XX:+UseParallelGC", "-XX:MaxRAMPercentage=10")
                .doesNotContain("UseSerialGC");
    }

    @Test
    void theHeapStartsNoLargerThanItMayGrow() {
        assertThat(serverFlags("-Xmx1g")).contains("InitialHeapSize=" + (384 << 20));
        assertThat(serverFlags("-Xmx256m")).contains("MaxHeapSize=" + (256 << 20));
        assertThat(serverFlags("-XX:MaxRAM=512m")).contains("MaxHeapSize=" + (256 << 20));
    }

    @ParameterizedTest
    @CsvSource({
        "0::/a.slice/h.service,       a.slice/h.service/memory.max,           536870912,           false",
        "0::/a.slice/h.service,       a.slice/memory.max,                     536870912,           false",
        "0::/,                        memory.max,                             536870912,           false",
        "4:memory:/h.service,         memory/h.service/memory.limit_in_bytes, 536870912,           false",
        "4:memory:/docker/not-shown,  memory/memory.limit_in_bytes,           536870912,           false",
        "4:memory:/h.service,         memory/h.service/memory.limit_in_bytes, 9223372036854771712, true",
        "0::/a.slice/h.service,       a.slice/h.service/memory.max,           805306368,           true",
        "0::/a.slice/h.service,       a.slice/h.service/memory.max,           max,                 true",
        "0::/a.slice/h.service,       other/memory.max,                       536870912,           true"
    })
    void theHeapStartsWithinItsCgroupsLimit(String group, String file, String limit, boolean large) throws IOException {
        Path limitFile = rig.folder().resolve("cgroups/" + file);
        Files.createDirectories(limitFile.getParent());
        Files.writeString(limitFile, limit + "\n");
        rig.write("membership", "5:pids:/other\n" + group + "\n");
        Path launcher = rig.folder().resolve("heddle");
        Files.writeString(
                launcher,
                Files.readString(launcher)
                        .replace("/sys/fs/cgroup", "cgroups")
                        .replace("/proc/self/cgroup", "membership"));
        Path bin = Files.createDirectories(rig.folder().resolve("echo/bin"));
        Files.copy(Path.of("/bin/echo"), bin.resolve("java"), StandardCopyOption.COPY_ATTRIBUTES);

        String flags = rig.run("env", "JAVA_HOME=echo", "./heddle", "serve").ok();

        assertThat(flags.contains("-Xms384m")).as(flags).isEqualTo(large);
    }

    @Test
    void onlyALargeHeapWidensPointers() {
        assertThat(serverFlags("-XX:MaxRAM=256g -Xms128m")).contains("+UseCompressedOops");
        assertThat(serverFlags("-Xmx64g")).doesNotContain("+UseCompressedOops", "warning");
    }

    @Test
    void anOldJavaIsNamed() throws IOException {
        Path home = Files.createDirectories(rig.folder().resolve("old/bin")).getParent();
        Files.copy(Path.of("/bin/true"), home.resolve("bin/java"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");

        assertRefusal(rig.run("env", "JAVA_HOME=old", "./heddle"), "older than Java 17");
    }

    @Test
    void onlyClientsGoWithoutTheOptimisingCompiler() {
        String flags = "HEDDLE_JAVA_OPTS=-XX:+PrintCommandLineFlags";

        assertThat(rig.run("env", flags, "./heddle", "status", "--help").ok()).contains("TieredStopAtLevel=1");
        for (String command : List.of("serve", "route")) {
            assertThat(rig.run("env", flags, "./heddle", command, "--help").ok())
                    .doesNotContain("TieredStopAtLevel");
        }
    }

    @Test
    void whatIsMissingIsNamed() {
        assertRefusal(rig.run("env", "HEDDLE_JAR=gone.jar", "./heddle"), "there is no gone.jar");
        assertRefusal(rig.run("env", "JAVA_HOME=gone", "./heddle"), "JAVA_HOME");
    }

    @Test
    void systemdAcceptsTheUnit() throws IOException {
        String unit = Files.readString(Project.deploy("systemd/heddle.service"))
                .replace("/opt/heddle", rig.folder().toString());

        // A misspelt directive is only a warning.
        assertThat(rig.run(
                                "systemd-analyze",
                                "verify",
                                rig.write("heddle.service", unit).toString())
                        .ok())
                .doesNotContain("heddle.service");
    }

    /** Java ends at {@code -version}, before it loads Heddle. */
    private String serverFlags(String given) {
        return rig.run("env", "HEDDLE_JAVA_OPTS=" + given + " -XX:+PrintCommandLineFlags -version", "./heddle", "serve")
                .ok();
    }

    private static void assertRefusal(Rig.Outcome outcome, String cause) {
        assertThat(outcome.exitCode()).as(outcome.output()).isEqualTo(1);
        assertThat(outcome.output()).contains(cause);
    }
}
