package dev.heddle.manager.counters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class PrometheusIT {
    private static final String SWITCH = "0002c90200000010";

    @Test
    void countersSetInIbsimReachPrometheus() throws IOException {
        try (Rig rig = new Rig()) {
            Ibsim ibsim = rig.ibsim(rig.write(
                    "fabric.topo", rig.heddle("generate", "fattree2:4").ok()));
            Rest heddle =
                    ibsim.serve("--heddle.counter-interval=1s").awaitSubnetUp().rest();
            Rest prometheus = prometheus(rig, URI.create(heddle.base()).getAuthority());
            String errors = "infiniband_switch_port_symbol_error_total{guid=\"0x" + SWITCH
                    + "\",port=\"1\",subnet=\"default\"}";
            awaitValue(prometheus, errors, "0");

            set(ibsim, "PortCounters.SymbolErrorCounter=60000");
            set(ibsim, "PortCountersExtended.PortXmitData=5000000000000");

            awaitValue(
                    prometheus,
                    errors + " * on(guid,port) group_left(switch,uplink) infiniband_switch_uplink_info",
                    "60000");
            awaitValue(prometheus, "floor(max(infiniband_switch_port_transmit_data_bytes_total) / 1e12)", "20");
            assertThat(heddle.get("/v1/subnets/default/unhealthyLinks")
                            .json()
                            .at("/unhealthyLinks/0/symptoms/0/detail")
                            .asString())
                    .isEqualTo("symbol errors +60000");

            // The counter was nearly full, so Heddle has cleared it and goes on from its own total.
            set(ibsim, "PortCounters.SymbolErrorCounter=61000");
            awaitValue(prometheus, errors, "121000");

            rig.write("scrape.txt", heddle.get("/metrics/ports").text());
            rig.run(
                            "sh",
                            "-c",
                            "\"$0\" check metrics < scrape.txt",
                            Prerequisites.program("promtool").toString())
                    .ok();
        }
    }

    private static void set(Ibsim ibsim, String assignment) {
        assertThat(ibsim.console("PerformanceSet \"S-" + SWITCH + "\"[1] " + assignment))
                .contains("has been set");
    }

    private static Rest prometheus(Rig rig, String target) throws IOException {
        rig.write("prometheus.yml", """
                scrape_configs:
                  - job_name: ports
                    scrape_interval: 1s
                    metrics_path: /metrics/ports
                    static_configs:
                      - targets: ['%s']
                """.formatted(target));
        return rig.prometheus();
    }

    private static void awaitValue(Rest prometheus, String query, String value) {
        String path = "/api/v1/query?query=" + URLEncoder.encode(query, StandardCharsets.UTF_8);
        await().atMost(Daemon.PATIENCE)
                .untilAsserted(() -> assertThat(prometheus
                                .get(path)
                                .json()
                                .at("/data/result/0/value/1")
                                .asString(""))
                        .as(query)
                        .isEqualTo(value));
    }
}
