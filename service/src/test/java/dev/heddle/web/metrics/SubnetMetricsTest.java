package dev.heddle.web.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.ScratchTwin;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class SubnetMetricsTest {
    private final LocalHeddle heddle = LocalHeddle.shared();

    @Test
    void theScrapeDescribesTheSubnet() {
        assertThat(scrape().lines())
                .contains(
                        "heddle_manager_state{state=\"master\",subnet=\"default\"} 1.0",
                        "heddle_manager_state{state=\"standby\",subnet=\"default\"} 0.0",
                        "heddle_subnet_up{subnet=\"default\"} 1.0",
                        "heddle_nodes{state=\"active\",subnet=\"default\",type=\"switch\"} 12.0",
                        "heddle_links{state=\"active\",subnet=\"default\"} 64.0",
                        "heddle_routing_engine{engine=\"ftree\",subnet=\"default\"} 1.0",
                        "heddle_routing_verdict{outcome=\"sound\",subnet=\"default\"} 1.0",
                        "heddle_multicast_groups{origin=\"permanent\",subnet=\"default\"} 1.0",
                        "heddle_lft_entries_changed_total{subnet=\"default\"} 528.0");
    }

    @Test
    void aSubnetsMetersCatchUpWithItAndGoWithIt() {
        Simulator simulator = new Simulator(FabricSpec.parse("fattree2:4").topology(), SimSettings.REAL_TIME);
        Subnet subnet =
                Subnet.open("brief", simulator.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), Timing.REAL);
        Subnets subnets = heddle.server().bean(Subnets.class);
        subnet.requestSweep(SweepKind.HEAVY, "a test")
                .ended()
                .toCompletableFuture()
                .join();
        subnets.add(subnet, simulator);
        try {
            subnet.requestSweep(SweepKind.REROUTE, "a test")
                    .ended()
                    .toCompletableFuture()
                    .join();

            assertThat(scrape())
                    .contains("heddle_sweeps_total{kind=\"reroute\",outcome=\"succeeded\",subnet=\"brief\"} 1.0")
                    .containsPattern(
                            "heddle_sweeps_total\\{kind=\"heavy\",outcome=\"succeeded\",subnet=\"brief\"} [12]\\.0")
                    .containsPattern("heddle_mads_sent_total\\{method=\"set\",subnet=\"brief\"} [1-9]");
        } finally {
            subnets.remove("brief");
        }
        assertThat(scrape()).doesNotContain("brief");
    }

    @Test
    void aSweepThatEndsAfterItsSubnetWasRemovedLeavesNoMeter() {
        try (ScratchTwin twin = ScratchTwin.generate("late", "fattree2:4")) {
            Subnet subnet = heddle.server().bean(Subnets.class).find("late").orElseThrow();
            heddle.server().bean(SubnetMetrics.class).removed(subnet);

            heddle.sweep(twin.path());
            heddle.sweep(twin.path());

            assertThat(scrape()).doesNotContain("subnet=\"late\"");
        }
    }

    @Test
    void theManualNamesEveryMetric() throws IOException {
        String manual = Files.readString(Path.of("../docs/metrics.md"));

        assertThat(Pattern.compile("# TYPE (heddle_\\w+?)(_max)? ")
                        .matcher(scrape())
                        .results()
                        .map(type -> type.group(1)))
                .hasSizeGreaterThan(25)
                .allSatisfy(name ->
                        assertThat(manual.contains("`" + name + "`")).as(name).isTrue());
    }

    private String scrape() {
        return heddle.rest().get("/actuator/prometheus").text();
    }
}
