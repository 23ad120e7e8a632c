package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.ScratchTwin;
import dev.heddle.sim.Controls;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** What jobs do to the routes, and what forecasts say of it. */
class JobRoutesApiTest {
    /** Rings of eight hosts that are scattered over the fabric, and together fill it. */
    private static List<String> scatteredRings(int hosts) {
        List<Integer> order = new ArrayList<>(IntStream.range(0, hosts).boxed().toList());
        Collections.shuffle(order, new Random(1));
        return IntStream.range(0, hosts / 8)
                .mapToObj(job -> order.subList(8 * job, 8 * job + 8).stream()
                        .map(host -> String.format(Locale.ROOT, "'node%05d'", host))
                        .collect(joining(", ", "{'pattern': 'RING', 'hosts': [", "]}")))
                .toList();
    }

    private static void fill(ScratchTwin twin, int hosts) {
        List<String> rings = scatteredRings(hosts);
        IntStream.range(0, rings.size())
                .forEach(i -> twin.post("/jobs?jobId=" + i, rings.get(i)).json());
    }

    private static String tables(ScratchTwin twin) {
        return twin.rest().get(twin.path() + "/exports/lfts").text();
    }

    private static List<Double> figures(JsonNode answer, String field) {
        return answer.findValues(field).stream().map(JsonNode::asDouble).toList();
    }

    /** Oldest first, as forecasts have them. */
    private static List<Double> speeds(ScratchTwin twin) {
        List<Double> speeds = new ArrayList<>(figures(twin.get("/jobs"), "speed"));
        Collections.reverse(speeds);
        return speeds;
    }

    @Test
    void aScatteredRingRunsAtLineRateAndLeavesNothingBehind() {
        try (ScratchTwin twin = ScratchTwin.generate("rings", "fattree2:8")) {
            String plain = tables(twin);
            String ring = scatteredRings(32).stream()
                    .map(job -> job.substring(job.indexOf('[') + 1, job.indexOf(']')))
                    .collect(joining(", ", "{'pattern': 'RING', 'hosts': [", "]}"));

            JsonNode forecast =
                    twin.post("/jobs?jobId=a&validateOnly=true", ring).json();
            assertThat(tables(twin)).isEqualTo(plain);
            JsonNode job = twin.post("/jobs?jobId=a", ring).json();

            assertThat(job.get("speedWithoutRoutes").asDouble()).isLessThanOrEqualTo(0.5);
            assertThat(job.get("speed").asDouble()).isEqualTo(1);
            assertThat(List.of("state", "speed", "speedWithoutRoutes", "bottleneck"))
                    .allSatisfy(field -> assertThat(forecast.get(field)).isEqualTo(job.get(field)));
            assertThat(twin.get("/routing").at("/verdict/outcome").asString()).isEqualTo("SOUND");
            twin.rest().delete(twin.path() + "/jobs/a").json();
            assertThat(tables(twin)).isEqualTo(plain);
        }
    }

    @Test
    void optimisingDoesWhatItsForecastSays() {
        try (ScratchTwin twin = ScratchTwin.generate("together", "fattree3:8")) {
            fill(twin, 128);
            String before = tables(twin);
            List<Double> speeds = speeds(twin);

            JsonNode forecast =
                    twin.post("/jobs:optimize", "{'validateOnly': true}").json();
            assertThat(tables(twin)).isEqualTo(before);
            JsonNode done = twin.post("/jobs:optimize", "{}").json();

            assertThat(done.get("gains")).isEqualTo(forecast.get("gains"));
            assertThat(done.get("changedLftEntryCount")).isEqualTo(forecast.get("changedLftEntryCount"));
            assertThat(figures(done, "speedBefore")).isEqualTo(speeds);
            assertThat(figures(done, "speedAfter")).isEqualTo(speeds(twin));
            assertThat(done.at("/gains/meanSpeedAfter").asDouble())
                    .isGreaterThan(done.at("/gains/meanSpeedBefore").asDouble());
            assertThat(twin.rest()
                            .get("/v1/" + done.get("sweep").asString())
                            .json()
                            .get("kind")
                            .asString())
                    .isEqualTo("OPTIMIZE");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'reroute': true}", "{'engines': ['auto']}"})
    void aRerouteDoesWhatItsForecastSays(String question) {
        try (ScratchTwin twin = ScratchTwin.generate("afresh", "fattree2:8")) {
            fill(twin, 32);
            twin.cut("leaf0[5]");
            twin.cut("leaf3[6]");

            JsonNode forecast = twin.post(":whatIf", question).json();
            JsonNode sweep =
                    twin.post("/sweeps", "{'kind': 'REROUTE', 'wait': true}").json();

            assertThat(sweep.at("/changes/changedLftEntryCount").asInt())
                    .isPositive()
                    .isEqualTo(forecast.get("changedLftEntryCount").asInt());
            assertThat(figures(forecast, "speedAfter")).isEqualTo(speeds(twin));
        }
    }

    @Test
    void aCutDoesToJobsWhatItsForecastSays() {
        try (ScratchTwin twin = ScratchTwin.generate("loss", "fattree2:8")) {
            fill(twin, 32);
            List<Double> before = speeds(twin);

            JsonNode forecast = twin.post(":whatIf", "{'removeLinks': ['leaf0[5]', 'leaf0[6]', 'leaf0[7]']}")
                    .json();
            JsonNode ofHost =
                    twin.post(":whatIf", "{'removeLinks': ['node00009']}").json();
            List.of("leaf0[5]", "leaf0[6]", "leaf0[7]").forEach(twin::cut);

            assertThat(figures(forecast, "speedBefore")).isEqualTo(before);
            assertThat(Collections.min(figures(forecast, "speedAfter")))
                    .isLessThan(0.5)
                    .isEqualTo(Collections.min(speeds(twin)));
            assertThat(figures(ofHost, "lostPortCount")).containsExactlyInAnyOrder(1.0, 0.0, 0.0, 0.0);
        }
    }

    @Test
    void hostsWithTwoAdaptersHaveTwoRailsAndTheirFlowsRunOnBoth() {
        try (ScratchTwin twin = ScratchTwin.generate("rails", "demo")) {
            JsonNode ring = twin.post("/jobs?jobId=a", "{'hosts': ['gpu[01-02]'], 'pattern': 'ALL_TO_ALL'}")
                    .json();
            List<String> guids = ring.get("rails").findValuesAsString("portGuid");

            JsonNode listed =
                    twin.post("/jobs?jobId=b&ignoreUnknownHosts=true", """
                            {'flows': [{'from': 'gpu01', 'to': 'gpu02', 'weight': 3},
                                       {'from': 'gpu02 mlx5_1', 'to': 'gpu01 mlx5_0'},
                                       {'from': 'gpu01', 'to': 'gpu09'}]}""").json();

            assertThat(ring.get("rails").findValuesAsString("description"))
                    .containsExactly("gpu01 mlx5_0", "gpu02 mlx5_0", "gpu01 mlx5_1", "gpu02 mlx5_1");
            assertThat(listed.get("flows").findValuesAsString("from"))
                    .containsExactly(guids.get(0), guids.get(2), guids.get(3));
            assertThat(listed.get("flows").findValuesAsString("to"))
                    .containsExactly(guids.get(1), guids.get(3), guids.get(0));
            assertThat(figures(listed, "weight")).containsExactly(3.0, 3.0, 1.0);
            assertThat(listed.get("notes").toString()).contains("gpu09");
        }
    }

    /** A sweep that still waits would merge with the job's, find the switch gone, and rightly have nothing to write. */
    private static void silenceAtRest(ScratchTwin twin, Controls controls, Guid sw) {
        LocalHeddle.shared().sweep(twin.path());
        controls.silence(sw, true);
    }

    @Test
    void aChangeThatASwitchDoesNotTakeSaysSoAndStands() {
        try (ScratchTwin twin = ScratchTwin.generate("deaf", "fattree2:8")) {
            Rest rest = twin.rest();
            Controls controls = LocalHeddle.shared()
                    .server()
                    .bean(Subnets.class)
                    .simulator("deaf")
                    .orElseThrow()
                    .controls();
            Guid leaf = Guid.parse(twin.get("/nodes:lookup?q=leaf1").get("guid").asString());
            String colliding =
                    "{'flows': [{'from': 'node00004', 'to': 'node00008'}, {'from': 'node00005', 'to': 'node00012'}]}";
            silenceAtRest(twin, controls, leaf);

            JsonNode problem = twin.post("/jobs?jobId=a", colliding).problem(503);

            assertThat(problem.get("reason").asString()).isEqualTo("DEVICE_FAILED");
            assertThat(problem.get("detail").asString())
                    .contains("the job is stored, but its routes are not installed");
            controls.silence(leaf, false);
            LocalHeddle.shared().sweep(twin.path());
            assertThat(twin.get("/jobs/a").get("state").asString()).isEqualTo("ROUTED");

            silenceAtRest(twin, controls, leaf);
            assertThat(rest.delete(twin.path() + "/jobs/a")
                            .problem(503)
                            .get("detail")
                            .asString())
                    .contains("the job is deleted, but");
            rest.get(twin.path() + "/jobs/a").problem(404);
        }
    }
}
