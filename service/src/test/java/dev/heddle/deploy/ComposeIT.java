package dev.heddle.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ComposeIT {
    /** Leaves out what needs a registry or a bridge: PostgreSQL gives way to SQLite, and published ports to loopback. */
    private static final String ON_THE_HOST = """
            services:
              heddle:
                image: %s
                network_mode: host
                networks: !reset null
                ports: !reset []
                depends_on: !override {secrets: {condition: service_completed_successfully}}
                command: [heddle, serve, --bind=127.0.0.1, --grpc-port=0]
                volumes: ["%s:/etc/heddle/heddle.yaml:ro"]
                environment: {HEDDLE_HTTP_PORT: %d}
            """;

    private final Rig rig = new Rig();
    private final List<String> options = new ArrayList<>(List.of(
            "--project-name=heddle-" + UUID.randomUUID(),
            "--progress=quiet",
            "--file=" + Project.ROOT.resolve("docker-compose.yml")));

    @BeforeEach
    void needCompose() {
        if (rig.run("docker", "compose", "version").exitCode() != 0) {
            Prerequisites.missing("Docker's compose plugin is not installed");
        }
    }

    @AfterEach
    void close() throws IOException {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource({", heddle", "demo, heddle", "ibsim, heddle-ibsim ibsim", "hardware, heddle-hardware"})
    void aProfileHasOneHeddleAndPublishesOnLoopbackOnly(String profile, String ownServices) {
        if (profile != null) {
            options.add("--profile=" + profile);
        }
        JsonNode services = JsonMapper.shared()
                .readTree(compose("config", "--format=json").ok())
                .get("services");

        assertThat(services.propertyNames())
                .containsExactlyInAnyOrder((ownServices + " secrets postgres prometheus grafana").split(" ", -1));
        assertThat(services.findValuesAsString("host_ip")).hasSize(4).containsOnly("127.0.0.1");
        assertThat(services.findValuesAsString("published")).hasSize(4).doesNotHaveDuplicates();
        assertThat(services.findValues("devices").isEmpty()).isEqualTo(!"hardware".equals(profile));
        assertThat(services.findParents("source"))
                .filteredOn(mount -> mount.path("type").asString("").equals("bind"))
                .isNotEmpty()
                .allSatisfy(mount ->
                        assertThat(Path.of(mount.get("source").asString())).exists());
        assertThat(services.findValues("environment").stream().flatMap(variables -> variables.propertyNames().stream()))
                .filteredOn(name -> name.matches(".*(PASSWORD|TOKEN|SECRET).*"))
                .allMatch(name -> name.endsWith("_FILE"));
    }

    @Test
    void theFirstStartMakesTheTokensThatHeddleDemands() throws IOException {
        Path settings = rig.write(
                "heddle.yaml",
                Files.readString(Project.deploy("compose/heddle.yaml")).replace("database-url:", "#"));
        int port = Rig.freePort();
        options.add("--file=" + rig.write("host.yml", ON_THE_HOST.formatted(Images.heddle(), settings, port)));
        Rest anyone = new Rest("http://127.0.0.1:" + port);
        String sweeps = "/v1/subnets/default/sweeps";
        String sweep = "{\"kind\": \"LIGHT\", \"wait\": true}";
        try {
            assertThat(compose("up", "--wait", "--no-build", "heddle").exitCode())
                    .as(() -> compose("logs").output())
                    .isZero();
            Rest operator = anyone.withHeader("Authorization", "Bearer " + secret("operator-token"));
            Rest viewer = anyone.withHeader("Authorization", "Bearer " + secret("viewer-token"));

            assertThat(anyone.get(sweeps).status()).isEqualTo(401);
            assertThat(viewer.get("/actuator/prometheus").text()).contains("heddle_subnet_simulated");
            assertThat(viewer.post(sweeps, sweep).status()).isEqualTo(403);
            assertThat(operator.post(sweeps, sweep).json().get("state").asString())
                    .isEqualTo("SUCCEEDED");
        } finally {
            compose("down", "--volumes").ok();
        }
    }

    /** Compiling in an image takes too long for a test, so this checks that it would be given the source. */
    @Test
    void theBuildContextHoldsEveryModule() {
        Images.needEngine();
        Path dockerfile = rig.write("Dockerfile", """
                FROM %s
                COPY . /source
                RUN cd /source && ls .mvn/jvm.config deploy/heddle && test ! -e .git \\
                    && for module in $(grep -oP '(?<=<module>)[^<]+' pom.xml); do ls $module/pom.xml $module/src/main || exit; done
                """.formatted(Images.BASE));
        String image = "heddle-context-" + UUID.randomUUID();

        rig.run("docker", "build", "--network=none", "--tag=" + image, "--file=" + dockerfile, Project.ROOT.toString())
                .ok();
        rig.run("docker", "rmi", image).ok();
    }

    private String secret(String name) {
        String secret = compose("run", "--rm", "--no-TTY", "--interactive=false", "secrets", name)
                .ok()
                .strip();
        assertThat(secret).matches("\\p{XDigit}{48}");
        return secret;
    }

    private Rig.Outcome compose(String... arguments) {
        List<String> command = new ArrayList<>(List.of("docker", "compose"));
        command.addAll(options);
        command.addAll(List.of(arguments));
        return rig.run(command.toArray(String[]::new));
    }
}
