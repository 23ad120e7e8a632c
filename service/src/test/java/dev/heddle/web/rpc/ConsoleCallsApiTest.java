package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.RootedTopology;
import dev.heddle.format.TopologyWriter;
import dev.heddle.format.generate.FabricBuilder;
import dev.heddle.ib.Gid;
import dev.heddle.ib.NodeType;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.sweep.schedule.SweepHistory;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.policy.groups.IpGroups;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a page needs to name, draw and preview things without working them out itself. */
class ConsoleCallsApiTest {
    private final Rest rest = LocalHeddle.shared().rest();

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    private static List<String> labels(JsonNode answer) {
        return answer.findValuesAsString("label");
    }

    @Test
    void everyLabelIsLookedUpAndFoundFirst() {
        FabricBuilder fabric = new FabricBuilder()
                .node(NodeType.SWITCH, "a", "MF0;core1:MCS8500/L02/U1")
                .node(NodeType.SWITCH, "b", "MF0;core1:MCS8500/L020/U1")
                .link("a", "b")
                .host("gpu10 mlx5_0", "a")
                .host("gpu1 mlx5_0", "a")
                .host("gpu2 mlx5_0", "b")
                .host("old-gpu1 mlx5_0", "b")
                .node(NodeType.ADAPTER, "x", "same, name")
                .node(NodeType.ADAPTER, "y", "same, name")
                .link("x", "a")
                .link("y", "b");
        rest.withHeader("Content-Type", "text/plain")
                .post(
                        "/v1/twins:upload?twinId=labels",
                        TopologyWriter.text(new RootedTopology(fabric.build(), fabric.portId("gpu1 mlx5_0", 1))))
                .json();
        try (ScratchTwin twin = new ScratchTwin(rest, "labels")) {
            for (JsonNode end : twin.get("/links").findParents("nodeGuid")) {
                String port = end.get("label").asString();
                for (String label : List.of(port, port.replaceFirst("\\[\\d+]$", ""))) {
                    assertThat(twin.get("/nodes:lookup?q=" + encoded(label)).get("guid"))
                            .as(label)
                            .isEqualTo(end.get("nodeGuid"));
                    assertThat(twin.get("/nodes?q=" + encoded(label)).at("/nodes/0/guid"))
                            .as(label)
                            .isEqualTo(end.get("nodeGuid"));
                }
            }
            assertThat(twin.get("/nodes?q=GPU")
                            .get("nodes")
                            .valueStream()
                            .map(node -> node.get("description").asString()))
                    .containsExactly("gpu1 mlx5_0", "gpu2 mlx5_0", "gpu10 mlx5_0", "old-gpu1 mlx5_0");
            assertThat(twin.get("/switches?q=" + encoded("core1/L02[")).get("switches"))
                    .hasSize(2);

            String lft = twin.path() + "/switches/" + fabric.guid("a") + "/lft?destination=";
            JsonNode candidates =
                    rest.get(lft + encoded("same, name")).problem(400).get("candidates");
            assertThat(candidates)
                    .hasSize(2)
                    .allSatisfy(name -> assertThat(rest.get(lft + encoded(name.asString()))
                                    .json()
                                    .get("entries"))
                            .hasSize(1));
        }
    }

    @Test
    void aProblemHasItsFieldApartAndItsCandidatesAsData() {
        try (ScratchTwin twin = ScratchTwin.generate("calls", "demo")) {
            JsonNode problem =
                    rest.get(twin.path() + "/paths?from=gpu01&to=cpu01").problem(400);

            assertThat(problem.get("field").asString()).isEqualTo("from");
            assertThat(problem.get("detail").asString())
                    .isEqualTo("from: " + problem.get("message").asString());
            assertThat(problem.get("candidates").valueStream().map(JsonNode::asString))
                    .containsExactly("gpu01 mlx5_0[1]", "gpu01 mlx5_1[1]");
        }
    }

    @Test
    void theBusiestLinkAndTheKindsOfGroupsAreNamed() {
        JsonNode balance = rest.get(DEFAULT + "/routing").json().get("balance");
        JsonNode busiest =
                rest.get(DEFAULT + "/linkLoads?orderBy=path_count+desc").json().at("/linkLoads/0");
        assertThat(labels(balance.get("worstLink"))).isEqualTo(labels(busiest));

        Map.of(
                        "ff12:401b:ffff::ffff:ffff",
                        "BROADCAST",
                        "ff12:401b:ffff::1",
                        "IPV4",
                        "ff12:601b:ffff::1",
                        "IPV6",
                        "ff12::1",
                        "OTHER")
                .forEach((mgid, kind) ->
                        assertThat(IpGroups.kindOf(Gid.parse(mgid))).hasToString(kind));
        JsonNode broadcast = rest.get(DEFAULT + "/multicastGroups/0xc000").json();
        assertThat(broadcast.get("kind").asString()).isEqualTo("BROADCAST");
        assertThat(broadcast.get("partition").asString()).isEqualTo("subnets/default/partitions/0x7fff");
    }

    @Test
    void aJobsLinksAreThoseOfItsPaths() {
        try (ScratchTwin twin = ScratchTwin.generate("calls", "demo")) {
            twin.post("/jobs?jobId=j", "{'flows': [{'from': 'cpu01', 'to': 'store01'}]}")
                    .json();

            JsonNode links = twin.get("/jobs/j/links").get("links");
            JsonNode hops = twin.get("/paths?from=cpu01&to=store01").get("hops");

            assertThat(links.valueStream().map(ConsoleCallsApiTest::labels))
                    .containsExactlyInAnyOrder(labels(hops.get(1)), labels(hops.get(2)));
            assertThat(links.at("/0/jobLoad").asDouble())
                    .isEqualTo(links.at("/0/load").asDouble())
                    .isPositive();
        }
    }

    @Test
    void aPreviewSaysWhoGainsOrLosesAKey() {
        try (ScratchTwin twin = ScratchTwin.generate("calls", "demo")) {
            JsonNode made = twin.post(
                            "/partitions", "{'displayName': 'a', 'members': [{'ports': 'gpu01'}, {'ports': 'cpu01'}]}")
                    .json();
            assertThat(made.at("/keyChanges/gainingPortCount").asInt()).isEqualTo(3);
            twin.post("/partitions", "{'displayName': 'b'}").json();

            JsonNode added = twin.post(
                            "/partitions/a:addMembers",
                            "{'validateOnly': true, 'members': [{'ports': 'ALL_CAS'}, {'ports': 'cpu01', 'membership': 'LIMITED'}]}")
                    .json()
                    .get("keyChanges");
            JsonNode moved = twin.post(
                            "/partitions/a:moveMembers",
                            "{'validateOnly': true, 'ports': ['cpu01'], 'destination': 'b'}")
                    .json();

            assertThat(added.get("gainingPortCount").asInt()).isEqualTo(47 - 3);
            assertThat(labels(added.get("changingPorts"))).containsExactly("cpu01 mlx5_0[1]");
            assertThat(labels(moved.at("/source/keyChanges/losingPorts"))).containsExactly("cpu01 mlx5_0[1]");
            assertThat(labels(moved.at("/destination/keyChanges/gainingPorts"))).containsExactly("cpu01 mlx5_0[1]");
        }
    }

    @Test
    void aPreviewSaysWhatAnAcknowledgementCovers() {
        try (ScratchTwin twin = ScratchTwin.generate("calls", "demo")) {
            List.of("leaf03[39]", "cpu01", "cpu13").forEach(twin::cut);
            rest.post("/v1/twins/calls:slowLink", "{\"link\": \"leaf03[37]\"}").json();

            JsonNode preview = twin.post(
                            "/acknowledgements?validateOnly=true", "{'switch': 'leaf03', 'reason': 'x', 'ttl': '60s'}")
                    .json();

            assertThat(preview.get("coveredProblems").findValuesAsString("kind"))
                    .containsExactly("MISSING_LINK", "MISSING_HOST", "DEGRADED");
            assertThat(preview.get("coveredProblemCount").asInt()).isEqualTo(3);
        }
    }

    @Test
    void aSweepThatIsNotKeptIsToldFromOneThatIsYetToCome() {
        try (ScratchTwin twin = ScratchTwin.generate("calls", "fattree2:4")) {
            assertThat(rest.get(twin.path() + "/sweeps/9999")
                            .problem(404)
                            .get("message")
                            .asString())
                    .isEqualTo("there has been no sweep 9999");
            Subnet subnet = LocalHeddle.shared()
                    .server()
                    .bean(Subnets.class)
                    .find("calls")
                    .orElseThrow();
            long quiet = twin.post("/sweeps", "{'kind': 'LIGHT', 'wait': true}")
                    .json()
                    .get("id")
                    .asLong();
            while (subnet.sweeps().find(quiet).isPresent()) {
                subnet.requestSweep(SweepKind.LIGHT, "a test")
                        .ended()
                        .toCompletableFuture()
                        .join();
            }

            assertThat(rest.get(twin.path() + "/sweeps/" + quiet)
                            .problem(404)
                            .get("message")
                            .asString())
                    .contains("no longer kept");
            assertThat(twin.get("/sweeps/1").get("setCount").asInt()).isPositive();
        }
    }

    @Test
    void aRunningSweepCountsItsSmpsSoFar() {
        try (ScratchTwin twin = ScratchTwin.generate("calls", "fattree2:4")) {
            Subnets subnets = LocalHeddle.shared().server().bean(Subnets.class);
            SweepHistory sweeps = subnets.find("calls").orElseThrow().sweeps();
            List<SweepReport> seen = new CopyOnWriteArrayList<>();
            subnets.simulator("calls")
                    .orElseThrow()
                    .onSet(set -> sweeps.newestFirst().stream()
                            .map(sweep -> sweep.report())
                            .filter(report -> report.state() == SweepReport.State.RUNNING)
                            .forEach(seen::add));

            twin.cut("node00003");

            assertThat(seen).anyMatch(report -> report.phase() != null && report.gets() > 0 && report.sets() > 0);
        }
    }
}
