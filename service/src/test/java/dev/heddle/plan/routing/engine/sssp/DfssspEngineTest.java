package dev.heddle.plan.routing.engine.sssp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DfssspEngineTest {
    private final DfssspEngine engine = new DfssspEngine();

    @Test
    void isSoundWhereverItAccepts() {
        int accepted = 0;
        for (int seed = 0; seed < 150; seed++) {
            RoutingTask task = Samples.task(Fabrics.arbitrary(seed), seed % 3, 8);
            Optional<Routes> routes = engine.tryRoute(task);
            if (routes.isPresent()) {
                accepted++;
                assertThat(Fabrics.verdict(routes.get()).findings())
                        .as("seed %d", seed)
                        .isEmpty();
                assertThat(routes.get().vls().count()).isBetween(1, 8);
            }
        }
        assertThat(accepted).isGreaterThan(130);
    }

    @Test
    void keepsTheRoutesOfSsspAndBreaksTheirLoopsWithVls() {
        RoutingTask task = Fabrics.task("dragonfly:4:2:2", 8);
        Routes routes = engine.route(task);
        UnicastTables plain = new SsspEngine(Priorities.NONE).route(task).tables();

        ChannelLoads loads = ChannelLoads.of(routes.tables());
        ChannelLoads plainLoads = ChannelLoads.of(plain);
        for (int channel = 0; channel < task.graph().channelCount(); channel++) {
            assertThat(loads.load(channel)).isEqualTo(plainLoads.load(channel));
        }
        assertThat(Fabrics.verdict(routes).isSound()).isTrue();
        assertThat(Verifier.verify(routes.tables(), VlAssignment.SINGLE, Scope.ADAPTERS)
                        .isSound())
                .isFalse();
    }

    @Test
    void spendsNoVlsOnRoutesBetweenSpines() {
        for (String spec : List.of("fattree3:8", "fattree3:12,fail=0.02,shuffle")) {
            assertThat(Fabrics.verdict(engine.route(Fabrics.task(spec, 1))).findings())
                    .as(spec)
                    .isEmpty();
        }
    }

    @Test
    void saysHowManyVlsItWouldNeed() {
        RoutingTask task = Fabrics.task("torus:5x5:2", 15);
        int needed = engine.route(task).vls().count();

        assertThat(engine.route(task.withMaxVls(needed)).vls().count()).isEqualTo(needed);
        assertThat(engine.tryRoute(task.withMaxVls(needed - 1))).isEmpty();
        assertThatThrownBy(() -> engine.route(task.withMaxVls(1)))
                .isInstanceOf(UnfitFabricException.class)
                .hasMessageContaining("would need " + needed + " VLs, and it may use 1");
    }

    @Test
    void saysWhenNoPortHasVlsEnough() {
        assertThatThrownBy(() -> engine.route(Fabrics.task("torus:5x5x5:4", 15)))
                .hasMessageContaining("more than 15 VLs");
    }

    @Test
    void routesAFabricWithNoSwitch() {
        assertThat(Fabrics.verdict(engine.route(Samples.task(Topology.EMPTY, 0, 8)))
                        .isSound())
                .isTrue();
    }
}
