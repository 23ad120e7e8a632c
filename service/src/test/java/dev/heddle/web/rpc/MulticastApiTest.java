package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MulticastApiTest {
    private static final String GROUPS = SCRATCH + "/multicastGroups";

    private final Rest rest = LocalHeddle.shared().rest();

    @Test
    void aGroupIsMadeJoinedProgrammedLeftAndDeleted() {
        String group = GROUPS + "/ff12::1";
        String mlid = rest.post(GROUPS, "{\"mgid\": \"FF12:0::1\", \"mtu\": 1024}")
                .json()
                .get("mlid")
                .asString();

        rest.post(group + ":join", "{\"ports\": [\"node00001\", \"node00031\"]}")
                .json();

        await().untilAsserted(() -> assertThat(portsOfLeaf0(mlid)).hasSize(2).contains(2));
        JsonNode tree = rest.get(GROUPS + "/" + mlid + "/tree").json();
        assertThat(tree.at("/root/description").asString()).startsWith("spine");
        assertThat(tree.get("edges")).hasSize(2);
        assertThat(tree.get("current").asBoolean()).isTrue();
        assertThat(rest.list(GROUPS + "?member=node00031", "multicastGroups"))
                .extracting(item -> item.get("mlid").asString())
                .contains(mlid);

        rest.post(group + ":leave", "{\"ports\": [\"node00001\"]}").json();

        assertThat(rest.list(group + "/members", "members")).singleElement().satisfies(member -> {
            assertThat(member.at("/port/description").asString()).startsWith("node00031");
            assertThat(member.get("joinStates").toString()).isEqualTo("[\"FULL\"]");
        });
        await().untilAsserted(() -> assertThat(portsOfLeaf0(mlid)).isEmpty());

        rest.delete(group).json();

        rest.get(group).problem(404);
    }

    @Test
    void validatingChangesNothing() {
        int changes = rest.get(SCRATCH + "/events?types=CHANGE")
                .json()
                .get("totalSize")
                .asInt();

        assertThat(rest.post(GROUPS + "?validateOnly=true", "{\"mgid\": \"ff12::2\"}")
                        .json()
                        .get("mgid")
                        .asString())
                .isEqualTo("ff12::2");

        rest.get(GROUPS + "/ff12::2").problem(404);
        assertThat(rest.get(SCRATCH + "/events?types=CHANGE")
                        .json()
                        .get("totalSize")
                        .asInt())
                .isEqualTo(changes);
    }

    @Test
    void aStaleEtagChangesNothing() {
        String etag =
                rest.post(GROUPS, "{\"mgid\": \"ff12::3\"}").json().get("etag").asString();
        rest.post(GROUPS + "/ff12::3:join", "{\"ports\": [\"node00002\"], \"etag\": \"" + etag + "\"}")
                .json();

        assertThat(rest.delete(GROUPS + "/ff12::3?etag=" + etag).blamedField(409))
                .isEqualTo("etag");
        assertThat(rest.post(GROUPS, "{\"mgid\": \"ff12::3\"}")
                        .problem(409)
                        .get("code")
                        .asString())
                .isEqualTo("ALREADY_EXISTS");
    }

    @Test
    void aPortThatIsTooSlowIsRefusedInRealUnits() {
        rest.post(GROUPS, "{\"mgid\": \"ff12::4\", \"rateGbps\": 400}").json();

        JsonNode problem = rest.post(GROUPS + "/ff12::4:join", "{\"ports\": [\"node00002\"]}")
                .problem(400);

        assertThat(problem.get("detail").asString()).contains("100 Gb/s", "400 Gb/s");
    }

    @Test
    void theBroadcastGroupStays() {
        assertThat(rest.delete(GROUPS + "/ff12:401b:ffff::ffff:ffff")
                        .problem(400)
                        .get("code")
                        .asString())
                .isEqualTo("FAILED_PRECONDITION");
    }

    @Test
    void aHostJoinsAndLeavesWithAllItsPorts() {
        String file = """
                Switch 4 "leaf"
                [1] "login HCA-1"[1]
                [2] "store HCA-1"[1]
                [3] "store HCA-1"[2]
                [4] "store HCA-2"[1]

                Hca 1 "login HCA-1"
                [1] "leaf"[1]

                Hca 2 "store HCA-1"
                [1] "leaf"[2]
                [2] "leaf"[3]

                Hca 1 "store HCA-2"
                [1] "leaf"[4]
                """;
        rest.post("/v1/twins:upload?twinId=rails", file).json();
        try (ScratchTwin twin = new ScratchTwin(rest, "rails")) {
            twin.post("/multicastGroups", "{'mgid': 'ff12::5'}").json();

            assertThat(membersAfter(twin, "join", "'store', 'store HCA-1[2]'")).isEqualTo(3);
            assertThat(membersAfter(twin, "leave", "'store HCA-1[2]'")).isEqualTo(2);
            assertThat(membersAfter(twin, "leave", "'store'")).isZero();
            twin.post("/multicastGroups/ff12::5:leave", "{'ports': ['store']}").problem(404);
        }
    }

    private static int membersAfter(ScratchTwin twin, String verb, String ports) {
        return twin.post("/multicastGroups/ff12::5:" + verb, "{'ports': [" + ports + "]}")
                .json()
                .get("memberCount")
                .asInt();
    }

    private List<Integer> portsOfLeaf0(String mlid) {
        return rest.list(SCRATCH + "/switches/2c90200000010/mft", "entries").stream()
                .filter(entry -> entry.get("mlid").asString().equals(mlid))
                .flatMap(entry -> entry.get("ports").valueStream())
                .map(JsonNode::asInt)
                .toList();
    }
}
