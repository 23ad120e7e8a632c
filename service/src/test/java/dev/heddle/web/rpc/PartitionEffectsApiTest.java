package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a change of partitions says about its effect, and what UFM's limits do. */
class PartitionEffectsApiTest {
    private static final String PARTITIONS = DEFAULT + "/partitions";

    private static LocalHeddle heddle;
    private static Rest rest;

    @BeforeAll
    static void start() {
        heddle = new LocalHeddle(Map.of("heddle.generate", "fattree2:4"));
        rest = heddle.rest();
        heddle.sweep(DEFAULT);
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    private static JsonNode create(String key) {
        return rest.post(
                        PARTITIONS + "?wait=true",
                        "{\"pkey\": \"" + key
                                + "\", \"members\": [{\"ports\": \"node00003\"}, {\"ports\": \"node00004\"}]}")
                .json();
    }

    @Test
    void aRemovalIsPendingUntilThePortHasLostTheKey() {
        assertThat(create("0x10").path("unappliedMemberCount").asInt()).isZero();
        String remove = PARTITIONS + "/0x10:removeMembers";

        JsonNode foreseen = rest.post(remove, "{\"ports\": [\"node00003\"], \"validateOnly\": true}")
                .json();
        assertThat(foreseen.path("unappliedMemberCount").asInt()).isOne();
        assertThat(foreseen.at("/pendingRemovals/0/description").asString()).startsWith("node00003");

        JsonNode done = rest.post(remove, "{\"ports\": [\"node00003\"], \"wait\": true}")
                .json();
        assertThat(done.path("unappliedMemberCount").asInt()).isZero();
        assertThat(done.path("pendingRemovalCount").asInt()).isZero();

        rest.delete(PARTITIONS + "/0x10?wait=true").json();
        assertThat(rest.get(PARTITIONS).json().path("pendingRemovalCount").asInt())
                .isZero();
    }

    @Test
    void anEtagFromBeforeAnAdditionAndItsRemovalIsStale() {
        JsonNode etag = create("0x20").path("etag");
        String member = "\"members\": [{\"ports\": \"node00002\"}]";
        rest.post(PARTITIONS + "/0x20:addMembers", "{" + member + "}").json();
        rest.post(PARTITIONS + "/0x20:removeMembers", "{\"ports\": [\"node00002\"]}")
                .json();

        assertThat(rest.post(PARTITIONS + "/0x20:addMembers", "{" + member + ", \"etag\": " + etag + "}")
                        .blamedField(409))
                .isEqualTo("etag");
    }

    @Test
    void ufmsLimitsCapPathsAndKeepNoHostFromIpoib() {
        create("0x30");
        rest.send("PATCH", PARTITIONS + "/0x30?wait=true", """
                {"ipoib": true, "members": [{"ports": "node00003", "index0": true}, {"ports": "node00004"}]}""").json();
        String qos = "/ufmRest/resources/pkeys/qos_conf";
        String reach = DEFAULT + "/paths?from=node00003&to=node00004";
        double linkRate = rest.get(reach).json().path("rateGbps").asDouble();

        rest.send("PUT", qos, "{\"pkey\": \"0x30\", \"mtu_limit\": 4, \"rate_limit\": 800}")
                .json();
        assertThat(linkRate).isLessThan(800);
        rest.post(DEFAULT + "/multicastGroups/ff12:401b:8030::ffff:ffff:join", "{\"ports\": [\"node00003\"]}")
                .json();
        assertThat(rest.get("/ufmRest/resources/pkeys/0x30?qos_conf=true")
                        .json()
                        .at("/qos_conf/rate_limit")
                        .asInt())
                .as("the highest that infra-controller reads")
                .isEqualTo(300);
        assertThat(rest.get(PARTITIONS + "/0x30").json().get("rateLimitGbps").asInt())
                .isEqualTo(800);

        rest.send("PUT", qos, "{\"pkey\": \"0x30\", \"mtu_limit\": 2, \"rate_limit\": 40}")
                .json();
        JsonNode path = rest.get(reach).json();
        assertThat(path.path("mtu").asInt()).isEqualTo(2048);
        assertThat(path.path("rateGbps").asInt()).isEqualTo(40);

        rest.send("PATCH", PARTITIONS + "/0x30", "{\"rateLimitGbps\": 0}").json();
        assertThat(rest.get(reach).json().path("rateGbps").asDouble()).isEqualTo(linkRate);
    }

    @Test
    void healthHasLivenessAndReadinessOnBothProtocols() {
        for (String group : List.of("", "liveness", "readiness")) {
            assertThat(rest.get("/actuator/health" + (group.isEmpty() ? "" : "/" + group))
                            .json()
                            .path("status")
                            .asString())
                    .isEqualTo("UP");
            HealthCheckRequest check =
                    HealthCheckRequest.newBuilder().setService(group).build();
            await().ignoreExceptions()
                    .atMost(Daemon.PATIENCE)
                    .until(
                            () -> HealthGrpc.newBlockingStub(heddle.channel())
                                    .check(check)
                                    .getStatus(),
                            HealthCheckResponse.ServingStatus.SERVING::equals);
        }
    }
}
