package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.api.v1.Forecast;
import dev.heddle.api.v1.Verdict;
import dev.heddle.api.v1.WhatIfRequest;
import dev.heddle.api.v1.WhatIfServiceGrpc;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WhatIfApiTest {
    private static final String LEAF_0 = "0x0002c90200000010";

    private final Rest rest = LocalHeddle.shared().rest();

    private Rest.Answer whatIf(String json) {
        return rest.post(DEFAULT + ":whatIf", json.replace('\'', '"'));
    }

    @Test
    void aForecastComesTrueAndTouchesNothing() {
        try (ScratchTwin twin = ScratchTwin.generate("forecast", "fattree3:4")) {
            String tables = rest.get(twin.path() + "/exports/lfts").text();

            JsonNode forecast = twin.post(":whatIf", "{'removeLinks': ['" + LEAF_0 + "-3']}")
                    .json();

            assertThat(rest.get(twin.path() + "/exports/lfts").text()).isEqualTo(tables);
            assertThat(forecast.get("before")).isEqualTo(twin.get("/routing"));
            assertThat(forecast.at("/cutOff/hostCount").asInt()).isZero();

            twin.cut(LEAF_0 + "-3");

            assertThat(forecast.at("/after/balance"))
                    .isEqualTo(twin.get("/routing").get("balance"));
            assertThat(forecast.at("/after/verdict"))
                    .isEqualTo(twin.get("/routing").get("verdict"));
            assertThat(forecast.get("changedLftEntryCount").asLong())
                    .isPositive()
                    .isEqualTo(differingLines(
                            tables, rest.get(twin.path() + "/exports/lfts").text()));
        }
    }

    private static long differingLines(String before, String after) {
        List<String> old = before.lines().toList();
        List<String> now = after.lines().toList();
        assertThat(now).hasSameSizeAs(old);
        return IntStream.range(0, old.size())
                .filter(i -> !old.get(i).equals(now.get(i)))
                .count();
    }

    @Test
    void aLostLeafCutsOffItsHosts() {
        JsonNode forecast = whatIf("{'removeSwitches': ['leaf1']}").json();

        assertThat(forecast.at("/cutOff/hosts").findValuesAsString("description"))
                .containsExactly("node00004 mlx5_0", "node00005 mlx5_0", "node00006 mlx5_0", "node00007 mlx5_0");
        assertThat(forecast.at("/cutOff/manager").asBoolean()).isFalse();
        assertThat(forecast.at("/after/verdict/outcome").asString()).isEqualTo("SOUND");
        assertThat(whatIf("{'removeLinks': ['node00000']}")
                        .json()
                        .at("/cutOff/manager")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void losingEverySwitchIsAnAnswerToo() {
        String all = rest.list(DEFAULT + "/nodes?type=SWITCH", "nodes").stream()
                .map(node -> node.get("guid").toString())
                .toList()
                .toString();

        assertThat(whatIf("{'removeSwitches': " + all + "}")
                        .json()
                        .at("/cutOff/hostCount")
                        .asInt())
                .isEqualTo(32);
    }

    @Test
    void anotherEngineOverGrpc() {
        Forecast forecast = WhatIfServiceGrpc.newBlockingStub(
                        LocalHeddle.shared().channel())
                .whatIf(WhatIfRequest.newBuilder()
                        .setName("subnets/default")
                        .addEngines("nue")
                        .setMaxVls(1)
                        .build());

        assertThat(forecast.getAfter().getEngine())
                .isEqualTo("nue")
                .isNotEqualTo(forecast.getBefore().getEngine());
        assertThat(forecast.getAfter().getVerdict().getOutcome()).isEqualTo(Verdict.Outcome.SOUND);
        assertThat(forecast.getChangedLftEntryCount()).isPositive();
    }

    @Test
    void noChangeChangesNothing() {
        assertThat(whatIf("{}").json().get("changedLftEntryCount").asLong()).isZero();
    }

    @Test
    void badNamesAreBlamedOnTheirFields() {
        assertThat(whatIf("{'engines': ['magic']}").blamedField(400)).isEqualTo("engines");
        assertThat(whatIf("{'maxVls': 16}").blamedField(400)).isEqualTo("maxVls");
        assertThat(whatIf("{'removeSwitches': ['leaf0', 'node00001']}").blamedField(400))
                .isEqualTo("removeSwitches[1]");
        assertThat(whatIf("{'removeLinks': ['leaf0']}").blamedField(404)).isEqualTo("removeLinks[0]");
    }

    @Test
    void theLastUplinkBecomesAWeakPoint() {
        try (ScratchTwin twin = ScratchTwin.generate("weak", "fattree2:4")) {
            assertThat(twin.get("/weakPoints").get("totalSize").asInt()).isEqualTo(4 + 8);
            assertThat(twin.get("/weakPoints?indirectOnly=true").get("weakPoints"))
                    .isEmpty();

            twin.cut("leaf2[3]");

            JsonNode points = twin.get("/weakPoints?indirectOnly=true").get("weakPoints");
            assertThat(points.findValuesAsString("hostCount")).containsExactly("2", "2");
            assertThat(points.get(0).get("link").findValuesAsString("description"))
                    .containsExactly("leaf2", "spine1");
            assertThat(points.at("/1/switch/description").asString()).isEqualTo("spine1");
        }
    }

    @Test
    void theUsersOfALinkAreTracedAcrossIt() {
        List<JsonNode> users = rest.list(DEFAULT + "/links/" + LEAF_0 + "-5/users?pageSize=9", "users");

        assertThat(users).hasSize(2 * 28).doesNotHaveDuplicates();
        for (JsonNode user : users) {
            JsonNode path = rest.get(
                            DEFAULT + "/paths?from=" + user.at("/source/lid") + "&to=" + user.at("/destination/lid"))
                    .json();
            assertThat(path.get("hops").findValues("from")).contains(user.get("entry"));
        }
    }
}
