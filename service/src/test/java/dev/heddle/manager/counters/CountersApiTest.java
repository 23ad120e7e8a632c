package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.ib.Guid;
import dev.heddle.ib.perf.PortCounter;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.model.topology.PortId;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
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
        }
    }
}
