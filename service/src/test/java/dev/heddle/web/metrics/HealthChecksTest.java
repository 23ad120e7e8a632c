package dev.heddle.web.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Subnets;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HealthChecksTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final LocalHeddle heddle = LocalHeddle.shared();

    private Rest.Answer health(String group) {
        return heddle.rest().get("/actuator/health" + group);
    }

    @Test
    void aLostAdapterShowsUntilItIsBackAndLeavesOtherSubnetsAlone() {
        Simulator simulator = new Simulator(FabricSpec.parse("fattree2:4").topology(), SimSettings.REAL_TIME);
        Guid adapter = simulator.defaultPort().node();
        Subnet subnet =
                Subnet.open("second", simulator.opener(), SubnetSettings.DEFAULT, SubnetStores.none(), Timing.REAL);
        Subnets subnets = heddle.server().bean(Subnets.class);
        subnets.add(subnet, null);
        try {
            await().atMost(PATIENCE).until(() -> subnet.snapshot().assessment().up());

            simulator.controls().removeAdapter(adapter);
            await().atMost(PATIENCE).until(() -> !subnet.snapshot().assessment().up());

            assertThat(health("").json().path("status").asString()).isEqualTo("DEGRADED");
            assertThat(health("/readiness").status()).isEqualTo(503);
            assertThat(health("/liveness").status()).isEqualTo(200);
            assertThat(heddle.rest()
                            .get("/v1/subnets/default")
                            .json()
                            .path("up")
                            .asBoolean())
                    .isTrue();

            simulator.controls().powerOn(adapter);
            await().atMost(PATIENCE).until(() -> subnet.snapshot().assessment().up());

            assertThat(health("").json().path("status").asString()).isEqualTo("UP");
            assertThat(health("/readiness").status()).isEqualTo(200);
        } finally {
            subnets.remove("second");
        }
    }
}
