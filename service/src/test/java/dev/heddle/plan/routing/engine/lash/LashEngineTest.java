package dev.heddle.plan.routing.engine.lash;

import static dev.heddle.plan.routing.engine.lattice.Grid.assertShortest;
import static dev.heddle.plan.routing.engine.lattice.Grid.assertSound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.lattice.Grid;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.Arrays;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LashEngineTest {
    private final LashEngine engine = new LashEngine();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "random:40:4:2",
                "random:24:8:1,fail=0.2",
                "dragonfly:4:2:2",
                "fattree3:4,fail=0.05",
                "torus:6x5:1,fail=0.05",
                "torus:2x4x5:2",
                "mesh:6x6:1,fail=0.03",
                "hyperx:6x4:1,fail=0.1"
            })
    void takesShortestPathsSoundlyOnAnyFabric(String spec) {
        for (int seed = 1; seed <= 4; seed++) {
            RoutingTask task = task(spec + ",shuffle,seed=" + seed, 8);
            Routes routes = engine.route(task);
            assertSound(routes);
            assertShortest(task, routes);
        }
    }

    @Test
    void pathsBetweenTheSpinesOfADegradedTreeDoNotUseUpTheLayers() {
        assertSound(engine.route(task("fattree3:14,fail=0.02,shuffle", 6)));
    }

    @Test
    void spreadsPathsOverAnIrregularFabric() {
        RoutingTask task = task("random:60:6:2", 8);
        ChannelLoads loads = ChannelLoads.of(engine.route(task).tables());
        double mean = IntStream.range(0, task.graph().channelCount())
                .mapToDouble(loads::load)
                .average()
                .orElseThrow();
        assertThat((double) loads.worst()).isLessThan(1.4 * mean);
    }

    @Test
    void layersAreWhatBreaksTheLoopOfARing() {
        Routes routes = engine.route(Grid.planned("9T").task(8));
        assertThat(routes.vls().count()).isEqualTo(2);
        assertSound(routes);
        assertThat(Verifier.verify(routes.tables(), VlAssignment.SINGLE, Scope.ADAPTERS)
                        .isSound())
                .isFalse();
    }

    @Test
    void aPairHasOneLayerBothWaysAndTheLayersAreEvenedOut() {
        VlAssignment vls = engine.route(task("dragonfly:4:2:2", 8)).vls();
        int[] pairs = new int[vls.count()];
        for (int one = 0; one < vls.serviceLevels().length; one++) {
            for (int other = 0; other < one; other++) {
                assertThat(vls.serviceLevel(one, other)).isEqualTo(vls.serviceLevel(other, one));
                pairs[vls.serviceLevel(one, other)]++;
            }
        }
        Arrays.sort(pairs);
        assertThat(pairs).hasSizeGreaterThan(1);
        assertThat(pairs[pairs.length - 1]).isLessThan(pairs[0] * 5 / 4);
    }

    @Test
    void shuffledCablingNeedsNoMoreVls() {
        Routes planned = engine.route(task("torus:6x6x6:1", 8));
        Routes shuffled = engine.route(task("torus:6x6x6:1,shuffle", 8));
        assertThat(shuffled.vls().count()).isEqualTo(planned.vls().count());
        assertThat(shuffled.rationale().shape()).isEqualTo("6x6x6 torus");
        assertSound(shuffled);
    }

    @ParameterizedTest
    @ValueSource(strings = {"6M 5M", "4T 4T 3T", "6C 5C"})
    void reducesToDimensionOrderOnOneVl(String radices) {
        assertSound(engine.route(Grid.shuffled(radices, 4).task(1)));
    }

    @Test
    void routesAFabricInComponentsAndOneWithoutSwitches() {
        RoutingTask task = Grid.planned("7T 3M")
                .remove("0,1", "1,1", "2,1", "3,1", "4,1", "5,1", "6,1")
                .task(2);
        Routes routes = engine.route(task);
        assertThat(routes.vls().count()).isEqualTo(2);
        assertThat(IntStream.range(0, 14).filter(routes.floodTree()::isRoot)).hasSize(2);
        assertSound(routes);
        assertSound(engine.route(Samples.task(Topology.EMPTY, 0, 1)));
        assertSound(engine.route(
                Samples.task(new TestFabric().switches("a").hosts("a", 2).build(), 0, 1)));
    }

    @Test
    void givesTheSameBytesOnAnyNumberOfThreads() {
        RoutingTask task = task("random:40:4:2", 8);
        Routes[] results =
                IntStream.of(1, 5).mapToObj(threads -> routeOn(threads, task)).toArray(Routes[]::new);
        assertThat(results[0].vls().serviceLevels())
                .isDeepEqualTo(results[1].vls().serviceLevels());
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            assertThat(results[0].tables().row(sw))
                    .isEqualTo(results[1].tables().row(sw));
        }
    }

    @Test
    void saysWhyAFabricDoesNotFit() {
        assertThatThrownBy(() -> engine.route(task("torus:5x5:1", 1)))
                .hasMessageContaining("5x5 torus need more than 1 VL");
        assertThatThrownBy(() -> engine.route(Grid.planned("260M").task(8))).hasMessageContaining("254 hops or more");
        assertThatThrownBy(() ->
                        engine.route(Samples.task(FabricSpec.parse("fattree2:4").topology(), 2, 8)))
                .hasMessageContaining("LMC must be 0");
    }

    private Routes routeOn(int threads, RoutingTask task) {
        ForkJoinPool pool = new ForkJoinPool(threads);
        try {
            return pool.submit(() -> engine.route(task)).join();
        } finally {
            pool.shutdown();
        }
    }

    private static RoutingTask task(String spec, int vls) {
        return Samples.task(FabricSpec.parse(spec).topology(), 0, vls);
    }
}
