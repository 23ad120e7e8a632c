package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Lists in filters, and the names of what is missing. */
class NamesApiTest {
    private final Rest rest = LocalHeddle.shared().rest();

    private static String escaped(String path) {
        return path.replace("[", "%5B").replace("]", "%5D").replace(" ", "%20");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /nodes?nodes=node0000[1,3],leaf0&nodes=spine1[2] | 4
            /switches?nodes=leaf[0-2]                        | 3
            /ports?node=node000[08-11]                       | 4
            /links?node=node00001,node00002 mlx5_0           | 2
            /linkLoads?nodes=node00001,leaf1                 | 8
            /switches/0x2c90200000010/lft?destination=node0000[1-3],spine0 | 4
            /switches/0x2c90200000010/hops?destination=node0000[1-3]       | 3
            /events?types=JOB_EXPIRED,LINK_HELD              | 0
            """)
    void everyFilterTakesRangesAndCommas(String path, int size) {
        assertThat(rest.get(DEFAULT + escaped(path)).json().get("totalSize").asInt())
                .isEqualTo(size);
    }

    @Test
    void loadsAreOrderedAndNameTheirEnds() {
        try (ScratchTwin twin = ScratchTwin.generate("ordered", "fattree2:8,fail=0.125")) {
            List<JsonNode> loads =
                    rest.list(twin.path() + "/linkLoads?pageSize=5&orderBy=path_count%20desc", "linkLoads");
            List<Integer> paths = loads.stream()
                    .map(load -> Math.max(
                            load.get("aToBPathCount").asInt(),
                            load.get("bToAPathCount").asInt()))
                    .toList();

            assertThat(paths).isSortedAccordingTo(Comparator.reverseOrder());
            assertThat(paths.get(0)).isGreaterThan(paths.get(paths.size() - 1));
            assertThat(loads.get(0).at("/a/label").asString()).matches("leaf\\d\\[\\d]");
            assertThat(rest.get(twin.path() + "/linkLoads?orderBy=speed").blamedField(400))
                    .isEqualTo("orderBy");
        }
    }

    @Test
    void aDrainKeepsItsNamesWhileItsSwitchOrLinkIsDown() {
        try (ScratchTwin twin = ScratchTwin.generate("drained", "fattree2:8")) {
            String name = twin.post("/drains", "{'switch': 'spine3'}")
                    .json()
                    .get("name")
                    .asString();
            twin.post("/drains", "{'link': 'leaf1[5]'}").json();
            for (int port = 1; port <= 8; port++) {
                twin.cut("spine3[" + port + "]");
            }
            twin.cut("leaf1[5]");

            JsonNode drain = twin.get("/drains/spine3");
            assertThat(drain.get("name").asString()).isEqualTo(name);
            assertThat(drain.get("state").asString()).isEqualTo("ABSENT");
            assertThat(drain.at("/port/label").asString()).isEqualTo("spine3");
            rest.get(twin.path() + escaped("/drains/spine3[1]")).problem(404);
            rest.delete(twin.path() + "/drains/spine3").json();
            rest.delete(twin.path() + escaped("/drains/spine0[2]")).json();
            assertThat(twin.get("/drains").get("drains")).isEmpty();
        }
    }

    @Test
    void anErrorTellsAMissingNodeFromAnUnknownOne() {
        try (ScratchTwin twin = ScratchTwin.generate("lacking", "fattree2:4")) {
            String guid = twin.get("/nodes:lookup?q=node00005").get("guid").asString();
            twin.cut("node00005");

            for (Rest.Answer answer : List.of(
                    rest.get(twin.path() + "/nodes/" + guid),
                    rest.get(twin.path() + escaped("/ports?node=node0000[4-5]")),
                    rest.get(twin.path() + escaped("/links?node=node00005[1]")),
                    twin.post("/jobs?jobId=j", "{'hosts': ['node0000[4-5]'], 'pattern': 'RING'}"))) {
                assertThat(answer.problem(404).get("detail").asString())
                        .contains("node00005 mlx5_0 is missing from the fabric since 20");
            }
            assertThat(rest.get(twin.path() + "/ports?node=node00099")
                            .problem(404)
                            .get("detail")
                            .asString())
                    .doesNotContain("missing");
        }
    }
}
