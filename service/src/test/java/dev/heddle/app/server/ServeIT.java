package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The packaged jar as a process: how it starts, fails to start, and stops. */
class ServeIT {
    private static final String GROUP = "/v1/subnets/default/multicastGroups";

    private final Rig rig = new Rig();

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void theDemoComesUpLogsInOneFormatAndStopsCleanlyWithAStreamOpen() {
        Served heddle =
                rig.serve("--heddle.m-key=0x5ec4e7", "--heddle.sm-key=0x5ec4e7").awaitSubnetUp();
        Rest rest = heddle.rest();
        assertThat(rest.get("/v1/subnets/default").json().get("simulated").asBoolean())
                .isTrue();
        assertThat(rest.get("/openapi.json").text()).contains("The node GUID.");
        assertThat(rest.get("/webjars/swagger-ui/swagger-ui.css").status()).isEqualTo(200);
        rest.post(GROUP, "{\"mgid\": \"ff12::5\"}").json();

        try (Stream<String> events =
                rest.stream("/v1/subnets/default/events:watch").body()) {
            assertThat(heddle.process().stop()).isEqualTo(143);
            assertThat(events.toList()).contains("event: problem");
        }

        List<String> log = heddle.process().output().lines().toList();
        assertThat(log)
                .allMatch(line -> line.matches("\\d{4}-\\S+ INFO .*"))
                .noneMatch(line -> line.contains("5ec4e7"));
        assertThat(log.get(log.size() - 1)).contains("Stopping");
        Served again = rig.serve().awaitSubnetUp();
        assertThat(again.rest().get(GROUP + "/ff12::5").status()).isEqualTo(200);
    }

    @Test
    void aFileThatIsCutShortIsOneLineAndAFailure() {
        rig.write("cut.topo", "Switch\t8 \"S-0002c90200000010\"\n[1]\t\"H-0002c90300000010\"[1]\n");

        Rig.Outcome outcome = rig.heddle("serve", "--http-port=0", "--grpc-port=0", "--topology", "cut.topo");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(onlyLineAfterTheVersion(outcome))
                .startsWith("heddle: cut.topo")
                .contains("2");
    }

    @Test
    void aMissingDeviceIsOneLineAndAFailure() {
        Rig.Outcome outcome = rig.heddle("serve", "--http-port=0", "--grpc-port=0", "--umad=nonesuch0:1");

        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(onlyLineAfterTheVersion(outcome)).startsWith("heddle: ");
    }

    private static String onlyLineAfterTheVersion(Rig.Outcome outcome) {
        List<String> lines = outcome.output().lines().toList();
        assertThat(lines).hasSize(2).first().asString().contains("is starting on Java");
        return lines.get(1);
    }
}
