package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.api.HttpBody;
import com.google.protobuf.ByteString;
import dev.heddle.api.v1.DownloadExportRequest;
import dev.heddle.api.v1.ExportServiceGrpc;
import dev.heddle.format.TopologyReader;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Dumps;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RoutingApiTest {
    private static final String LEAF = "0x0002c90200000010";
    private static final String TABLES = DEFAULT + "/switches/" + LEAF;

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();

    @Test
    void theReportSaysWhatRoutedAndHowWell() {
        JsonNode routing = rest.get(DEFAULT + "/routing").json();

        assertThat(routing.get("requestedEngines").toString()).isEqualTo("[\"auto\"]");
        assertThat(routing.get("engine").asString()).isNotIn("", "auto");
        assertThat(routing.at("/verdict/outcome").asString()).isEqualTo("SOUND");
        assertThat(routing.at("/verdict/pathCount").asLong()).isEqualTo(44 * 43);
        assertThat(routing.at("/balance/stretch").asDouble()).isEqualTo(1);
        assertThat(routing.at("/balance/worstLinkLoad").asInt()).isGreaterThanOrEqualTo(4 * 28 / 4);
    }

    private static void assertNamesAnAbsentRoot(Rest rest) {
        JsonNode warning = rest.get(DEFAULT + "/routing").json().at("/warnings/0");
        JsonNode problem = rest.get(DEFAULT).json().at("/problems/0");

        assertThat(warning.get("notFound").toString()).isEqualTo("[\"0x0000000000000999\"]");
        assertThat(problem.get("kind").asString()).isEqualTo("LISTED_GUID_NOT_FOUND");
        assertThat(problem.get("detail").asString()).contains("0x0000000000000999");
    }

    @Test
    void loadsAreAlsoGivenByRateAndAnAbsentRootIsNamed() {
        try (LocalHeddle slow =
                new LocalHeddle(Map.of("heddle.generate", "fattree2:12,slow=0.02", "heddle.root-guids", "0x999"))) {
            slow.sweep(DEFAULT);
            assertNamesAnAbsentRoot(slow.rest());

            JsonNode balance = slow.rest().get(DEFAULT + "/routing").json().get("balance");
            List<JsonNode> loads = slow.rest().list(DEFAULT + "/linkLoads", "linkLoads");

            assertThat(loads)
                    .extracting(load -> load.get("aToBRateLoad").asInt()
                            / load.get("aToBPathCount").asInt())
                    .containsOnly(1, 4)
                    .containsOnlyOnce(4);
            assertThat(balance.get("worstRateLoad").asInt())
                    .isEqualTo(loads.stream()
                            .mapToInt(load -> Math.max(
                                    load.get("aToBRateLoad").asInt(),
                                    load.get("bToARateLoad").asInt()))
                            .max()
                            .orElseThrow());
            assertThat(balance.get("rateBisectionBandwidth").asDouble())
                    .isBetween(0.5, balance.get("effectiveBisectionBandwidth").asDouble());
        }
    }

    @Test
    void aRefusedEngineComesWithItsCreditLoop() {
        try (LocalHeddle ring = new LocalHeddle(Map.of("heddle.generate", "torus:5:1", "heddle.engine", "minhop"))) {
            ring.sweep(DEFAULT);

            JsonNode routing = ring.rest().get(DEFAULT + "/routing").json();

            assertThat(routing.at("/verdict/outcome").asString()).isEqualTo("SOUND");
            assertThat(routing.at("/refusals/0/engine").asString()).isEqualTo("minhop");
            JsonNode cycle = routing.at("/refusals/0/verdict/findings/0/cycle");
            assertThat(cycle).hasSize(5);
            for (int i = 0; i < 5; i++) {
                assertThat(cycle.get(i).at("/to/nodeGuid"))
                        .isEqualTo(cycle.get((i + 1) % 5).at("/from/nodeGuid"));
            }
            assertThat(ring.rest().get("/actuator/prometheus").text())
                    .contains("heddle_routing_refused{engine=\"minhop\",subnet=\"default\"} 1.0");
        }
    }

    @Test
    void aPathFollowsTheTables() {
        JsonNode path = rest.get(DEFAULT + "/paths?from=node00000&to=node00031").json();

        assertThat(path.get("disposition").asString()).isEqualTo("DELIVERED");
        assertThat(path.get("hops")).hasSize(4);
        assertThat(path.get("end")).isEqualTo(path.get("destination"));
        JsonNode entry = rest.get(TABLES + "/lft?destination=node00031").json().at("/entries/0");
        assertThat(entry.get("port")).isEqualTo(path.at("/hops/1/from/port"));
        assertThat(entry.has("intendedPort")).isFalse();
    }

    @Test
    void theHopTableCountsThroughEveryPort() {
        JsonNode far = rest.get(TABLES + "/hops?destination=node00031").json().at("/entries/0");
        JsonNode self = rest.get(TABLES + "/hops?destination=leaf0").json().at("/entries/0");

        assertThat(far.get("leastHops").asInt()).isEqualTo(3);
        assertThat(far.get("routeHops").asInt()).isEqualTo(3);
        assertThat(far.get("ports").findValuesAsString("port")).containsExactly("5", "6", "7", "8");
        assertThat(far.get("ports").findValuesAsString("hops")).containsOnly("3");
        assertThat(self.required("leastHops").asInt()).isZero();
        assertThat(rest.list(TABLES + "/hops?pageSize=10", "entries")).hasSize(44);
    }

    @Test
    void theLftIsWhatTheExportHolds() {
        int[] exported =
                Dumps.unicast(rest.get(DEFAULT + "/exports/lfts").text()).get(LEAF);

        assertThat(rest.list(TABLES + "/lft?pageSize=10", "entries"))
                .hasSize(44)
                .allSatisfy(entry -> assertThat(entry.get("port").asInt())
                        .isEqualTo(exported[entry.get("lid").asInt()]));
        assertThat(rest.list(TABLES + "/lft?port=0", "entries"))
                .singleElement()
                .satisfies(entry ->
                        assertThat(entry.at("/destination/nodeGuid").asString()).isEqualTo(LEAF));
        assertThat(rest.list(TABLES + "/lft?differingOnly=true", "entries")).isEmpty();
    }

    @Test
    void theExportedTopologyReadsBackAndIsTheSameOverGrpc() {
        Rest.Answer file = rest.get(DEFAULT + "/exports/ibnetdiscover");
        List<HttpBody> chunks = new ArrayList<>();
        ExportServiceGrpc.newBlockingStub(heddle.channel())
                .downloadExport(DownloadExportRequest.newBuilder()
                        .setName("subnets/default/exports/ibnetdiscover")
                        .build())
                .forEachRemaining(chunks::add);

        assertThat(file.header("Content-Type")).startsWith("text/plain");
        assertThat(TopologyReader.parse("export", file.text()).topology().links())
                .isEqualTo(FabricSpec.parse("fattree2:8").topology().links());
        assertThat(ByteString.copyFrom(chunks.stream().map(HttpBody::getData).toList())
                        .toStringUtf8())
                .isEqualTo(file.text());
    }

    /** Each of a leaf's 4 hosts sends to 28 others, and the leaf has 4 links up. */
    @Test
    void spreadsThePathsOfAFatTreeEvenlyOverItsLinks() {
        List<JsonNode> loads = rest.list(DEFAULT + "/linkLoads?pageSize=10", "linkLoads");

        assertThat(loads)
                .extracting(load -> load.get("link"))
                .containsExactlyElementsOf(rest.list(DEFAULT + "/links?betweenSwitchesOnly=true", "links").stream()
                        .map(link -> link.get("name"))
                        .toList());
        assertThat(loads).hasSize(32).allSatisfy(load -> {
            assertThat(load.get("aToBPathCount").asInt()).isEqualTo(28);
            assertThat(load.get("bToAPathCount").asInt()).isEqualTo(28);
        });
    }
}
