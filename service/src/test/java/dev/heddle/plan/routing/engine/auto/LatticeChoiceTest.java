package dev.heddle.plan.routing.engine.auto;

import static dev.heddle.plan.routing.engine.lattice.Grid.assertSound;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatticeChoiceTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "mesh:5x4:1 | 8 | dor",
                "hyperx:6x5:1,fail=0.05 | 1 | dor",
                "torus:4x4x3:1 | 8 | dor",
                "torus:6x5:1 | 1 | dor",
                "torus:6x5:1 | 2 | torus-2QoS",
                "torus:5x3x3x3:1 | 8 | lash",
                "mesh:6x6:1,fail=0.04 | 8 | lash"
            })
    void usesVlsOnlyWhereTheyHelp(String spec, int vls, String engine) {
        RoutingTask task = task(spec, 0, vls);
        Routes routes = LatticeChoice.route(task, LatticeChoice.recognise(task).orElseThrow())
                .orElseThrow();
        assertThat(routes.rationale().engine()).isEqualTo(engine);
        assertThat(routes.vls().count()).isLessThanOrEqualTo(vls);
        assertSound(routes);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"fattree3:6 | 0", "dragonfly:4:2:1 | 0", "torus:5x5:1 | 1"})
    void leavesOtherFabricsAndLmcToOtherEngines(String spec, int lmc) {
        assertThat(LatticeChoice.recognise(task(spec, lmc, 8))).isEmpty();
    }

    private static RoutingTask task(String spec, int lmc, int vls) {
        return Samples.task(FabricSpec.parse(spec + ",shuffle").topology(), lmc, vls);
    }
}
