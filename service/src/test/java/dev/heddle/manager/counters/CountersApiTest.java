package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.ib.Guid;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CountersApiTest {
    private static final String SUBNET = "/v1/subnets/default";

    @Test
    void theDemoShowsItsTrafficAndABadCable() {
        try (LocalHeddle heddle = new LocalHeddle(Map.of("heddle.counter-interval", "100ms"))) {
            Rest rest = heddle.rest();
            await().atMost(Daemon.PATIENCE)
                    .until(() -> rest.list(SUBNET + "/linkTraffic", "linkTraffic").stream()
                            .allMatch(link -> link.has("utilization")));
            assertThat(rest.list(SUBNET + "/linkTraffic?pageSize=50", "linkTraffic"))
                    .hasSize(67)
                    .anyMatch(link -> link.get("utilization").asDouble() > 0.01
                            && link.get("aToBGbps").asDouble() > 1);

            JsonNode port = rest.list(SUBNET + "/portCounters?node=cpu01", "portCounters")
                    .get(0);
            PortId cpu01 = new PortId(Guid.parse(port.at("/port/nodeGuid").asString()), 1);
            heddle.server()
                    .bean(Subnets.class)
                    .simulator("default")
                    .orElseThrow()
                    .traffic()
                    .count(cpu01, PortCounter.SYMBOL_ERRORS, 12);
            JsonNode link = await().atMost(Daemon.PATIENCE)
                    .until(
                            () -> rest.list(SUBNET + "/unhealthyLinks?kind=ERRORS", "unhealthyLinks"),
                            links -> !links.isEmpty())
                    .get(0);

            assertThat(link.at("/a/description").asString()).contains("leaf03");
            assertThat(link.at("/b/description").asString()).isEqualTo("cpu01 mlx5_0");
            assertThat(link.at("/symptoms/0/detail").asString()).isEqualTo("symbol errors +12");
            assertThat(rest.get("/v1/" + port.get("name").asString())
                            .json()
                            .at("/counters/symbol_error/total")
                            .asString())
                    .isEqualTo("12");
            assertThat(rest.get("/v1/" + link.get("link").asString()).json().get("a"))
                    .isEqualTo(link.get("a"));
            assertThat(rest.get("/metrics/ports").text())
                    .contains("infiniband_hca_port_symbol_error_total{guid=\""
                            + port.at("/port/portGuid").asString() + "\",port=\"1\",subnet=\"default\"} 12\n");
            assertThat(rest.get(SUBNET + "/portCounters/"
                                    + link.at("/a/nodeGuid").asString() + "-30")
                            .blamedField(404))
                    .isEqualTo("name");
            assertFiltersAndOrders(rest);
            assertAHeldLinkTellsAll(heddle);
        }
    }

    private static void assertFiltersAndOrders(Rest rest) {
        assertThat(rest.list(SUBNET + "/portCounters?node=cpu%5B01-02%5D", "portCounters"))
                .map(port -> port.at("/port/description").asString())
                .containsExactly("cpu01 mlx5_0", "cpu02 mlx5_0");
        assertThat(rest.list(SUBNET + "/portCounters?node=gpu01", "portCounters"))
                .hasSizeGreaterThan(1);
        assertThat(rest.list(SUBNET + "/linkTraffic?nodes=cpu02,cpu01&orderBy=recent_error_count+desc", "linkTraffic"))
                .map(link -> link.at("/b/description").asString())
                .containsExactly("cpu01 mlx5_0", "cpu02 mlx5_0");
        assertThat(rest.list(SUBNET + "/linkTraffic?orderBy=utilization+desc", "linkTraffic"))
                .map(link -> link.path("utilization").asDouble(-1))
                .isSortedAccordingTo(Comparator.reverseOrder());
        assertThat(rest.list(SUBNET + "/unhealthyLinks?kind=ERRORS&nodes=cpu02", "unhealthyLinks"))
                .isEmpty();
        assertThat(rest.get(SUBNET + "/unhealthyLinks?orderBy=luck").blamedField(400))
                .isEqualTo("orderBy");
    }

    private static void assertAHeldLinkTellsAll(LocalHeddle heddle) {
        Rest rest = heddle.rest();
        Simulator sim = heddle.server().bean(Subnets.class).simulator("default").orElseThrow();
        Link trunk = sim.topology().links().stream()
                .filter(sim.topology()::joinsSwitches)
                .findFirst()
                .orElseThrow();
        String end = trunk.b().node() + "-" + trunk.b().number();
        sim.traffic().count(trunk.b(), PortCounter.FEC_UNCORRECTABLE_BLOCKS, 40);
        JsonNode subnet = await().atMost(Daemon.PATIENCE)
                .until(
                        () -> rest.get(SUBNET).json(),
                        found -> !found.get("heldLinks").isEmpty());

        JsonNode hold = subnet.at("/linkHolds/0");
        assertThat(hold.get("b")).isEqualTo(subnet.at("/heldLinks/0/b"));
        assertThat(hold.get("detail").asString()).contains("40 fec uncorrectable blocks");
        assertThat(Duration.between(
                        Instant.parse(hold.get("startTime").asString()),
                        Instant.parse(hold.get("releaseTime").asString())))
                .isGreaterThan(Duration.ofMinutes(29));
        String held = "heddle_link_holds{cause=\"errors\",state=\"held\",subnet=\"default\"} ";
        assertThat(rest.get("/actuator/prometheus").text()).contains(held + "1.0");
        JsonNode day = rest.get(SUBNET + "/links/" + end + "/trafficHistory").json();
        assertThat(day.at("/intervals/0/errorCount").asDouble()).isEqualTo(40);

        rest.post(SUBNET + "/drains", "{\"link\": \"" + end + "\"}").json();
        rest.post(SUBNET + "/acknowledgements", "{\"link\": \"" + end + "\", \"reason\": \"r\", \"ttl\": \"600s\"}")
                .json();

        JsonNode link = rest.list(SUBNET + "/unhealthyLinks?kind=ERRORS&orderBy=start_time+desc", "unhealthyLinks")
                .get(0);
        assertThat(List.of("held", "drained", "acknowledged"))
                .allMatch(flag -> link.get(flag).asBoolean());
        assertThat(link.propertyNames()).contains("startTime", "hold", "drainTime", "acknowledgeTime");
        await().atMost(Daemon.PATIENCE)
                .until(() -> rest.get("/actuator/prometheus").text().contains(held + "0.0"));
    }
}
