package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.v1.CreateDrainRequest;
import dev.heddle.api.v1.Drain;
import dev.heddle.api.v1.MaintenanceServiceGrpc;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Each leaf has hosts on ports 1 and 2, and spines on 3 and 4. The manager is on port 1 of leaf0. */
class MaintenanceApiTest {
    private static final String LEAF_0 = "0x0002c90200000010";
    private static final String LEAF_1 = "0x0002c90200000020";
    private static final String SPINE_0 = "0x0002c90200000050";

    private final ScratchTwin twin = ScratchTwin.generate("upkeep", "fattree2:4");
    private final Rest rest = twin.rest();

    @AfterEach
    void deleteTwin() {
        twin.close();
    }

    private int users(String link) {
        return twin.get("/links/" + link + "/users").get("totalSize").asInt();
    }

    private int links() {
        return twin.get("").at("/counts/activeLinks").asInt();
    }

    @Test
    void aDrainedLinkLosesItsTrafficAndGetsItBack() {
        int before = users(LEAF_1 + "-3");

        JsonNode drain = twin.post("/drains", "{'link': 'spine0[2]', 'reason': 'new cable'}")
                .json();

        assertThat(drain.get("state").asString()).isEqualTo("DRAINED");
        assertThat(users(LEAF_1 + "-3")).isZero();
        assertThat(twin.get("/routing").at("/verdict/outcome").asString()).isEqualTo("SOUND");
        assertThat(twin.get("/drains").get("totalSize").asInt()).isEqualTo(1);
        assertThat(twin.get("/events?types=CHANGE").toString()).contains("new cable");

        String name = "/v1/" + drain.get("name").asString();
        assertThat(rest.delete(name + "?etag=old").blamedField(409)).isEqualTo("etag");
        rest.delete(name + "?etag=" + drain.get("etag").asString()).json();

        assertThat(users(LEAF_1 + "-3")).isPositive().isEqualTo(before);
        rest.get(name).problem(404);
    }

    @Test
    void aDrainedSwitchCarriesNothingButCanBeReached() {
        Drain drain = MaintenanceServiceGrpc.newBlockingStub(
                        LocalHeddle.shared().channel())
                .createDrain(CreateDrainRequest.newBuilder()
                        .setParent("subnets/" + twin.id())
                        .setDrain(Drain.newBuilder().setSwitch("spine0"))
                        .build());

        assertThat(drain.getState()).isEqualTo(Drain.State.DRAINED);
        assertThat(drain.getKeptLinksCount()).isEqualTo(1);
        for (int port = 1; port <= 4; port++) {
            assertThat(users(SPINE_0 + "-" + port)).isZero();
        }
        assertThat(twin.get("/paths?from=node00007&to=spine0")
                        .get("disposition")
                        .asString())
                .isEqualTo("DELIVERED");
    }

    @Test
    void validatingADrainMovesNothing() {
        JsonNode drain = twin.post("/drains?validateOnly=true", "{'switch': 'leaf1', 'force': true}")
                .json();

        assertThat(drain.at("/cutOff/hostCount").asInt()).isEqualTo(2);
        assertThat(twin.get("/drains").get("drains")).isEmpty();
        assertThat(users(LEAF_1 + "-3")).isPositive();
    }

    @Test
    void cuttingOffHostsTakesForce() {
        assertThat(twin.post("/drains", "{'switch': 'leaf1'}")
                        .problem(400)
                        .get("detail")
                        .asString())
                .contains("node00002", "force");

        JsonNode drain =
                twin.post("/drains", "{'switch': 'leaf1', 'force': true}").json();

        assertThat(drain.get("state").asString()).isEqualTo("DRAINED");
        assertThat(twin.get("/paths?from=node00000&to=node00002")
                        .get("disposition")
                        .asString())
                .isEqualTo("NO_ENTRY");

        rest.delete("/v1/" + drain.get("name").asString()).json();

        assertThat(twin.get("/paths?from=node00000&to=node00002")
                        .get("disposition")
                        .asString())
                .isEqualTo("DELIVERED");
    }

    @Test
    void aDrainOutlivesItsCableAndYieldsToNeed() {
        String drain = "/drains/" + LEAF_1 + "-3";
        twin.post("/drains", "{'link': 'leaf1[3]'}").json();

        twin.cut("leaf1[3]");
        assertThat(twin.get(drain).get("state").asString()).isEqualTo("ABSENT");

        twin.restore("leaf1[3]");
        assertThat(twin.get(drain).get("state").asString()).isEqualTo("DRAINED");

        twin.cut("leaf1[4]");
        assertThat(twin.get(drain).get("state").asString()).isEqualTo("NEEDED");
    }

    @Test
    void aPortIsDisabledEnabledAndReset() {
        String port = "/ports/" + LEAF_1 + "-3";

        twin.post(port + ":disable", "{'validateOnly': true}").json();
        assertThat(links()).isEqualTo(16);

        twin.post(port + ":disable", "{}").json();
        assertThat(twin.get(port).get("physicalState").asString()).isEqualTo("DISABLED");
        assertThat(links()).isEqualTo(15);

        twin.post(port + ":enable", "{}").json();
        LocalHeddle.shared().sweep(twin.path());
        assertThat(links()).isEqualTo(16);

        String sweep = twin.post(port + ":reset", "{}").json().get("sweep").asString();
        assertThat(rest.get("/v1/" + sweep).json().get("setCount").asInt()).isPositive();
        LocalHeddle.shared().sweep(twin.path());
        assertThat(links()).isEqualTo(16);
    }

    @Test
    void aHostIsDisabledAtItsSwitch() {
        JsonNode change = twin.post("/ports/0x0002c90300000030-1:disable", "{}").json();

        assertThat(change.at("/port/description").asString()).isEqualTo("leaf1");
        assertThat(change.at("/cutOff/hostCount").asInt()).isEqualTo(1);
    }

    @Test
    void theManagerIsNeverCutOff() {
        twin.post("/ports/" + LEAF_0 + "-3:disable", "{}").json();

        for (String order : new String[] {"-1:disable", "-1:reset", "-4:disable"}) {
            assertThat(twin.post("/ports/" + LEAF_0 + order, "{}")
                            .problem(400)
                            .get("detail")
                            .asString())
                    .contains("cut the manager off");
        }
        assertThat(links()).isEqualTo(15);
    }
}
