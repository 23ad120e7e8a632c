package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.rig.Dumps;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged jar manages a fabric in ibsim, and programs that we did not write agree with what its API says. */
class BringUpIT {
    private static final String SUBNET = "/v1/subnets/default";

    @Nested
    class OnASmallFatTree extends Fabric {
        @Override
        Path topology() throws IOException {
            StringBuilder text = new StringBuilder();
            TopologyWriter.write(FabricSpec.parse("fattree2:8,shuffle").generate(), text);
            return rig.write("small.topo", text.toString());
        }
    }

    @Nested
    class OnSelene extends Fabric {
        @Override
        Path topology() {
            return Prerequisites.siteFile("fabrics/selene-compute.topo");
        }
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class Fabric {
        /** All of a small fabric's switches. A large one's tables are all compared through the export. */
        private static final int SWITCHES_PAGED = 12;

        final Rig rig = new Rig();
        private Ibsim ibsim;
        private Served heddle;
        private Rest rest;
        private List<JsonNode> hosts;
        private List<String> switches;

        abstract Path topology() throws IOException;

        @BeforeAll
        void bringUp() throws IOException {
            ibsim = rig.ibsim(topology());
            heddle = ibsim.serve("--heddle.sweep-interval=1h").awaitSubnetUp();
            rest = heddle.rest();
            hosts = shuffled(rest.list(SUBNET + "/nodes?type=ADAPTER", "nodes"));
            switches = shuffled(rest.list(SUBNET + "/switches", "switches")).stream()
                    .map(sw -> sw.get("guid").asString())
                    .toList();
        }

        @AfterAll
        void stop() throws IOException {
            rig.close();
        }

        @Test
        void everyLinkIsActive() {
            List<String> ends = ibsim.run("iblinkinfo", "-l")
                    .ok()
                    .lines()
                    .filter(line -> line.contains("LinkUp)"))
                    .toList();

            assertThat(ends)
                    .hasSize(2
                            * rest.get(SUBNET + "/links?pageSize=1")
                                    .json()
                                    .get("totalSize")
                                    .asInt());
            assertThat(ends).isNotEmpty().allMatch(line -> line.contains("Active/"));
        }

        @Test
        void sminfoNamesUsMaster() {
            long ourPort = Long.parseUnsignedLong(
                    rest.get(SUBNET).json().at("/localPort/portGuid").asString().substring(2), 16);

            assertThat(ibsim.run("sminfo").ok())
                    .contains("sm guid 0x" + Long.toHexString(ourPort) + ",", "SMINFO_MASTER");
        }

        @Test
        void aSecondSweepSendsNoSet() {
            JsonNode sweep = rest.post(SUBNET + "/sweeps", "{\"kind\": \"HEAVY\", \"wait\": true}")
                    .json();

            assertThat(sweep.get("state").asString()).isEqualTo("SUCCEEDED");
            assertThat(sweep.get("getCount").asInt()).isPositive();
            assertThat(sweep.get("setCount").asInt()).isZero();
        }

        @Test
        void ibtracertAgreesWithThePathTrace() {
            for (int i = 0; i < 20; i += 2) {
                assertThatIbtracertFollows(path(hosts.get(i), hosts.get(i + 1)));
            }
        }

        @Test
        void theUnicastTablesAreThoseThatTheApiReturns() {
            Map<String, int[]> dumped =
                    Dumps.unicast(ibsim.run("dump_fts", "-n").ok());
            Map<String, int[]> exported =
                    Dumps.unicast(rest.get(SUBNET + "/exports/lfts").text());

            assertThat(dumped.keySet()).containsExactlyInAnyOrderElementsOf(switches);
            dumped.forEach(
                    (guid, table) -> assertThat(exported.get(guid)).as(guid).isEqualTo(table));
            for (String guid : switches.subList(0, SWITCHES_PAGED)) {
                int size = dumped.get(guid).length;
                assertThat(byLid(rest.list(SUBNET + "/switches/" + guid + "/lft", "entries"), size))
                        .isEqualTo(dumped.get(guid));
                assertThat(byLid(tableOverGrpc("ListLftEntries", guid), size)).isEqualTo(dumped.get(guid));
            }
        }

        @Test
        void theMulticastTablesAreThoseThatTheApiReturns() {
            List<String> members = hosts.stream()
                    .limit(20)
                    .map(host -> host.get("lid").asString())
                    .toList();
            String group = "/v1/"
                    + rest.post(SUBNET + "/multicastGroups", "{}")
                            .json()
                            .get("name")
                            .asString();
            rest.post(group + ":join", "{\"ports\": " + members + "}").json();
            rest.post(SUBNET + "/sweeps", "{\"kind\": \"LIGHT\", \"wait\": true}")
                    .json();
            assertThat(rest.get(group + "/tree").json().get("current").asBoolean())
                    .isTrue();

            Map<String, Map<String, List<Integer>>> dumped =
                    Dumps.multicast(ibsim.run("dump_fts", "-M").ok());

            List<String> onTheTree = switches.stream()
                    .filter(guid -> !dumped.get(guid).isEmpty())
                    .toList();
            assertThat(onTheTree).hasSizeGreaterThan(2);
            switches.forEach(guid -> assertThat(byMlid(rest.list(SUBNET + "/switches/" + guid + "/mft", "entries")))
                    .as(guid)
                    .isEqualTo(dumped.get(guid)));
            onTheTree.forEach(guid -> assertThat(byMlid(tableOverGrpc("ListMftEntries", guid)))
                    .as(guid)
                    .isEqualTo(dumped.get(guid)));
        }

        @Test
        void aSweepStartedWithCurlRoutesAroundACut() {
            assertThatACutIsMendedBy(() -> rig.run(
                            "curl",
                            "-sS",
                            "--fail-with-body",
                            "--noproxy",
                            "*",
                            "--json",
                            "{\"kind\": \"HEAVY\", \"wait\": true}",
                            rest.base() + SUBNET + "/sweeps")
                    .ok());
        }

        @Test
        void aSweepStartedWithGrpcurlRoutesAroundACut() {
            assertThatACutIsMendedBy(() -> grpcurl(
                    "SweepService/StartSweep",
                    "{\"parent\": \"subnets/default\", \"kind\": \"HEAVY\", \"wait\": true}"));
        }

        @Test
        void promtoolAcceptsTheScrape() {
            Prerequisites.program("promtool");
            String scrape = rest.get("/actuator/prometheus").text();
            Path file = rig.write("scrape.txt", scrape);

            assertThat(rig.run("sh", "-c", "promtool check metrics < " + file.getFileName())
                            .ok())
                    .isEmpty();
            assertThat(scrape).contains("heddle_manager_state{state=\"master\",subnet=\"default\"} 1.0");
        }

        private void assertThatACutIsMendedBy(Supplier<String> sweep) {
            int pair = 0;
            while (path(hosts.get(pair), hosts.get(pair + 1)).get("hops").size() < 4) {
                pair++;
            }
            JsonNode cut = path(hosts.get(pair), hosts.get(pair + 1)).at("/hops/1/from");
            String port = "\"S-" + cut.get("nodeGuid").asString().substring(2) + "\"[" + cut.get("port") + "]";
            assertThat(ibsim.console("Unlink " + port)).isEmpty();

            assertThat(JsonMapper.shared().readTree(sweep.get()).get("state").asString())
                    .isEqualTo("SUCCEEDED");

            JsonNode detour = path(hosts.get(pair), hosts.get(pair + 1));
            assertThat(detour.findValues("from")).doesNotContain(cut);
            assertThatIbtracertFollows(detour);
            assertThat(rest.get(SUBNET + "/routing")
                            .json()
                            .at("/verdict/outcome")
                            .asString())
                    .isEqualTo("SOUND");
        }

        private void assertThatIbtracertFollows(JsonNode path) {
            assertThat(path.get("disposition").asString()).isEqualTo("DELIVERED");
            List<String> expected = new ArrayList<>();
            for (JsonNode hop : path.get("hops")) {
                expected.add("[" + hop.at("/from/port") + "] -> {"
                        + hop.at("/to/portGuid").asString() + "}[" + hop.at("/to/port") + "]");
            }
            String trace = ibsim.run(
                            "ibtracert",
                            "-n",
                            path.at("/source/lid").asString(),
                            path.at("/destination/lid").asString())
                    .ok();
            assertThat(trace.lines().filter(line -> line.startsWith("["))).containsExactlyElementsOf(expected);
        }

        private JsonNode path(JsonNode from, JsonNode to) {
            return rest.get(SUBNET + "/paths?from=" + from.get("lid") + "&to=" + to.get("lid"))
                    .json();
        }

        private JsonNode tableOverGrpc(String method, String guid) {
            String request = "{\"parent\": \"subnets/default/switches/" + guid + "\", \"page_size\": 10000}";
            return JsonMapper.shared()
                    .readTree(grpcurl("TableService/" + method, request))
                    .get("entries");
        }

        private String grpcurl(String method, String request) {
            return rig.run(
                            "grpcurl",
                            "-plaintext",
                            "-emit-defaults",
                            "-d",
                            request,
                            heddle.grpcAddress(),
                            "heddle.v1." + method)
                    .ok();
        }

        private static int[] byLid(Iterable<JsonNode> entries, int size) {
            int[] ports = new int[size + 1];
            Arrays.fill(ports, Dumps.NO_ROUTE);
            entries.forEach(
                    entry -> ports[entry.get("lid").asInt()] = entry.get("port").asInt());
            return Arrays.copyOf(ports, size);
        }

        private static Map<String, List<Integer>> byMlid(Iterable<JsonNode> entries) {
            Map<String, List<Integer>> table = new TreeMap<>();
            entries.forEach(entry -> table.put(
                    entry.get("mlid").asString(),
                    entry.get("ports").valueStream().map(JsonNode::asInt).toList()));
            return table;
        }

        private static List<JsonNode> shuffled(List<JsonNode> items) {
            Collections.shuffle(items, new Random(1));
            return items;
        }
    }
}
