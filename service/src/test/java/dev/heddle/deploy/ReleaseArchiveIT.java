package dev.heddle.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The release archive, unpacked away from the checkout and run on Java 25. {@link LauncherIT} runs on the build's Java. */
class ReleaseArchiveIT {
    private static final String TELL_CLASSES = "HEDDLE_JAVA_OPTS=-Xlog:class+load";

    @Test
    void itIsPreparedAndBringsAFabricUp() throws IOException {
        String javaHome = "JAVA_HOME=" + Prerequisites.java25();
        try (Rig rig = new Rig()) {
            rig.run("tar", "xzf", Project.archive().toString()).ok();
            Path home = rig.folder().resolve("heddle-" + Project.version());
            List<String> heddle = List.of(javaHome, "HEDDLE_CACHE=cache", home + "/heddle");
            assertThat(List.of("heddle", "slurm/prolog", "slurm/epilog", "slurm/tell-heddle"))
                    .allSatisfy(file -> assertThat(home.resolve(file)).isExecutable());
            assertThat(List.of(
                            "systemd/heddle.service",
                            "systemd/90-heddle.rules",
                            "slurm/heddle.conf",
                            "grafana/dashboards/manager.json",
                            "prometheus/alerts.yml",
                            "docs/deployment.md"))
                    .allSatisfy(file -> assertThat(home.resolve(file)).isNotEmptyFile());

            rig.run(env("LANG=C", heddle, "prepare")).ok();
            assertThat(rig.run(env("LANG=C", heddle, "--version")).ok())
                    .isEqualTo("Heddle " + Project.version() + "\n");
            assertThat(rig.run(env(TELL_CLASSES + " -XX:MaxRAM=256g", heddle, "generate", "fattree2:4"))
                            .ok())
                    .contains("dev.heddle.app.cli.Heddle source: shared objects file");

            Ibsim ibsim = rig.ibsim(home.resolve("ibsim/fabric.topo"));
            Daemon manager = ibsim.start(env(
                    "LANG=C", heddle, "serve", "--config=" + home + "/heddle.yaml", "--http-port=0", "--grpc-port=0"));
            String url = new Served(manager).awaitSubnetUp().rest().base();
            assertThat(ibsim.run("sminfo").ok()).contains("SMINFO_MASTER");
            assertThat(rig.run(env(TELL_CLASSES, heddle, "status", "--url", url))
                            .output())
                    .contains("MASTER on node00000", "io.grpc.ManagedChannel source: shared objects file")
                    .doesNotContain("WARNING", "[warning]", "[error]");
            assertThat(manager.stop()).isEqualTo(143);
            assertThat(manager.output())
                    .contains("Heddle " + Project.version() + " is starting on Java")
                    .doesNotContain("WARNING", "warning", "[error]");
        }
    }

    private static String[] env(String variable, List<String> launcher, String... arguments) {
        return Stream.of(List.of("env", variable), launcher, List.of(arguments))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }
}
