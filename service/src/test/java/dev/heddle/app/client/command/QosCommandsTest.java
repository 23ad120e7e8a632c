package dev.heddle.app.client.command;

import static dev.heddle.policy.qos.QosSamples.section;
import static dev.heddle.policy.qos.QosSamples.ulps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The QoS policy through the client and through REST. */
class QosCommandsTest extends Lab {
    private static final String POLICY = section("port-group", "name: disks", "port-name: \"store mlx5_0/P1\"")
            + section("qos-level", "name: Bulk", "sl: 1", "mtu-limit: 3", "rate-limit: 3", "packet-life: 20")
            + section("qos-level", "name: Private", "sl: 3", "pkey: 0x77")
            + section(
                    "qos-match-rule",
                    "use: NVMe",
                    "destination: disks",
                    "service-id: 0x1061144",
                    "qos-level-name: Bulk")
            + section("qos-match-rule", "qos-class: 32", "qos-level-name: Private")
            + ulps("default : 0", "ipoib : 2");

    private Rest.Answer upload(String query, String file) {
        return heddle.rest().post(twin.path() + "/qosPolicy:import" + query, file);
    }

    @Test
    void aPolicyIsImportedExplainsPathsAndIsExportedAndCleared(@TempDir Path folder) throws IOException {
        String file =
                Files.writeString(folder.resolve("qos-policy.conf"), POLICY).toString();
        assertThat(cli.run("qos", "import", file, "--dry-run").ok()).startsWith("Would import 3 rules");
        assertThat(run("qos").expect(0).err()).contains("there is no QoS policy");
        assertThat(run("path head store").ok()).doesNotContain("QoS level");

        assertThat(cli.run("qos", "import", file).ok())
                .contains("NVMe (to disks, service 0x0000000001061144)", "SL 1, MTU up to 1024")
                .contains("no qos setting gives switches", "its multicast groups keep SL 0");

        assertThat(run("path head store --service-id tcp:4420").ok())
                .contains("at 10 Gb/s, MTU 1024, SL 1", "QoS level Bulk, by rule 1 (NVMe)");
        assertThat(run("path store head --service-id tcp:4420").ok()).contains("SL 0", "since no rule fits");
        assertThat(run("path head store --pkey Default").ok()).contains("SL 2", "by rule 3 (ipoib)");
        assertThat(run("path head store --pkey 0x55").expect(1).out()).contains("NO_SHARED_PARTITION");
        assertThat(run("path head store --qos-class 32").expect(1).out()).contains("PARTITION_NOT_IN_LEVEL", "rule 2");

        String exported = run("qos export").ok();
        JsonNode stored = twin.get("/qosPolicy");
        assertThat(stored.get("applied").asBoolean()).isTrue();
        assertThat(upload("", exported).json().get("etag")).isEqualTo(stored.get("etag"));

        assertThat(run("qos clear").ok()).startsWith("Cleared");
        assertThat(run("path head store --service-id tcp:4420").ok()).contains("SL 0");
        assertThat(run("events").ok()).contains("QoS policy set to 3 rules with SL 0, 1, 2, 3", "QoS policy cleared");
    }

    @Test
    void aCallThatWaitsIsAnsweredOnceThePolicyIsInForce() {
        assertThat(upload("?wait=true", POLICY).json().get("applied").asBoolean())
                .isTrue();

        JsonNode path = twin.get("/paths?from=head&to=store&serviceId=tcp:4420");

        assertThat(path.get("packetLife").asInt()).isEqualTo(20);
        assertThat(path.at("/qos/level").asString()).isEqualTo("Bulk");
    }

    @Test
    void badRequestsChangeNothing() {
        String empty = twin.get("/qosPolicy").get("etag").asString();
        String etag = upload("?etag=" + empty, POLICY).json().get("etag").asString();

        assertThat(upload("?etag=" + empty, ulps("default : 1")).blamedField(409))
                .isEqualTo("etag");
        assertThat(upload("", ulps("default : 16")).problem(400).toString()).contains("line 2");
        assertThat(upload("", "# nothing\n").blamedField(400)).isEqualTo("file");
        assertThat(twin.post("/qosPolicy:clear", "{'etag': '" + empty + "'}").blamedField(409))
                .isEqualTo("etag");
        assertThat(heddle.rest()
                        .get(twin.path() + "/paths?from=head&to=store&qosClass=4096")
                        .blamedField(400))
                .isEqualTo("qosClass");
        assertThat(twin.get("/qosPolicy").get("etag").asString()).isEqualTo(etag);
    }
}
