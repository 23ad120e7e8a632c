package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The sweep runs on the test's thread and on simulated time, so it stands still while the API is asked. */
class FirstSweepTest {
    private static final String NAME = "starting";
    private static final String PATH = "/v1/subnets/" + NAME;
    private static final String LIVENESS = "/actuator/health/liveness";
    private static final String READINESS = "/actuator/health/readiness";

    private record Seen(JsonNode health, JsonNode subnet, String metrics, Map<String, Integer> statuses) {}

    private final Rest rest = LocalHeddle.shared().rest();

    /** Every read of the subnet that names nothing in it and is no stream. */
    private final List<String> reads = rest.get("/openapi.json").json().get("paths").properties().stream()
            .filter(route -> route.getValue().has("get"))
            .map(route -> route.getKey().replace("/v1/subnets/{subnet}", PATH))
            .filter(path -> path.startsWith(PATH) && !path.contains("{") && !path.endsWith(":watch"))
            .toList();

    @Test
    void healthStatusAndMetricsAreServedWhileItRuns() {
        Map<SweepPhase, Seen> byPhase = askDuringTheFirstSweep();

        assertThat(reads).hasSizeGreaterThan(20);
        assertThat(byPhase).containsKeys(SweepPhase.DISCOVER, SweepPhase.WRITE_TABLES);
        assertThat(byPhase).allSatisfy((phase, seen) -> {
            assertThat(seen.health.get("level").asString()).isEqualTo("STARTING");
            assertThat(seen.health.get("headline").asString())
                    .isEqualTo(phase == SweepPhase.DISCOVER ? "Discovering the fabric" : "Bringing the fabric up");
            assertThat(seen.subnet.get("up").asBoolean()).isFalse();
            assertThat(seen.metrics).contains("heddle_subnet_up{subnet=\"" + NAME + "\"} 0.0");
            assertThat(seen.statuses).containsEntry(LIVENESS, 200).containsEntry(READINESS, 503);
            assertThat(reads).allMatch(path -> seen.statuses.get(path) < 500);
        });
    }

    private Map<SweepPhase, Seen> askDuringTheFirstSweep() {
        Simulator sim = new Simulator(FabricSpec.parse("fattree2:4").topology(), SimSettings.simulated(1));
        Timing timing = Timing.stepped(sim.ticker(), sim.clock());
        Subnet subnet = Subnet.open(NAME, sim.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), timing);
        Subnets subnets = LocalHeddle.shared().server().bean(Subnets.class);
        Map<SweepPhase, Seen> byPhase = new EnumMap<>(SweepPhase.class);
        // Without its simulator it counts as hardware, and so has a say in readiness.
        subnets.add(subnet, null);
        try {
            sim.addParty(subnet::stepPort);
            sim.addParty(subnet::step);
            for (int micros = 0; micros < 20_000; micros += 5) {
                sim.schedule(Duration.ofNanos(1_000L * micros), () -> askOnceInEachPhase(subnet, byPhase));
            }
            sim.runFor(Duration.ofSeconds(1));
        } finally {
            subnets.remove(NAME);
        }
        return byPhase;
    }

    private void askOnceInEachPhase(Subnet subnet, Map<SweepPhase, Seen> byPhase) {
        for (var sweep : subnet.sweeps().newestFirst()) {
            SweepReport report = sweep.report();
            SweepPhase phase = report.phase();
            if (report.id() == 1 && (phase == SweepPhase.DISCOVER || phase == SweepPhase.WRITE_TABLES)) {
                byPhase.computeIfAbsent(phase, first -> ask());
            }
        }
    }

    private Seen ask() {
        Map<String, Integer> statuses = new TreeMap<>();
        Stream.concat(reads.stream(), Stream.of(LIVENESS, READINESS))
                .forEach(path -> statuses.put(path, rest.get(path).status()));
        return new Seen(
                rest.get(PATH + "/health").json(),
                rest.get(PATH).json(),
                rest.get("/actuator/prometheus").text(),
                statuses);
    }
}
