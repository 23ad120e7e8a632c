package dev.heddle.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs the examples in deploy/clients against a Heddle that demands a token. */
class ClientsIT {
    private static final String TOKEN = UUID.randomUUID().toString();
    private static final String SIGNED_IN = "HEDDLE_TOKEN=" + TOKEN;

    private static Rig rig;
    private static Served heddle;

    @BeforeAll
    static void serve() {
        rig = new Rig();
        heddle = rig.serve(
                        "--generate=fattree2:8",
                        "--heddle.security.tokens.tour.role=operator",
                        "--heddle.security.tokens.tour.secret=" + TOKEN)
                .awaitSubnetUp();
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    @Test
    void curlAndJq() {
        List.of("curl", "jq").forEach(Prerequisites::program);

        String output = rig.run(
                        "env", SIGNED_IN, example("tour.sh"), heddle.rest().base())
                .ok();

        assertTour(output);
        assertThat(output).contains("node00000 mlx5_0 [1] to leaf0").endsWith("to node00007 mlx5_0\n");
        assertThat(rig.run(
                        "env",
                        "HEDDLE_TOKEN=",
                        example("tour.sh"),
                        heddle.rest().base()))
                .satisfies(refused -> assertThat(refused.exitCode()).isNotZero())
                .satisfies(refused -> assertThat(refused.output()).contains("401"));
    }

    @Test
    void grpcurl() {
        List.of("grpcurl", "jq").forEach(Prerequisites::program);

        assertTour(rig.run("env", SIGNED_IN, example("tour-grpc.sh"), heddle.grpcAddress())
                .ok());
    }

    @Test
    void javaOnTheApiJar() {
        rig.run(Project.java(), "-Djarmode=tools", "-jar", Project.jar().toString(), "extract")
                .ok();

        assertTour(rig.run(
                        "env",
                        SIGNED_IN,
                        Project.java(),
                        "-cp",
                        "heddle/lib/*",
                        example("Tour.java"),
                        heddle.grpcAddress())
                .ok());
    }

    private static void assertTour(String output) {
        List<String> table = heddle
                .rest()
                .withHeader("Authorization", "Bearer " + TOKEN)
                .list("/v1/subnets/default/switches/0x0002c90200000010/lft", "entries")
                .stream()
                .map(entry -> "LID " + entry.get("lid") + " leaves by port " + entry.get("port"))
                .toList();

        assertThat(output).containsPattern("sweep \\d+: SUCCEEDED\n12 switches, routed by \\w+: SOUND\n");
        assertThat(output.lines().filter(line -> line.startsWith("LID")))
                .hasSize(32 + 12)
                .isEqualTo(table);
    }

    private static String example(String name) {
        return Project.deploy("clients/" + name).toString();
    }
}
