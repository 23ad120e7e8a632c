package dev.heddle.plan.routing.engine.dor;

import static dev.heddle.plan.routing.engine.lattice.Grid.assertShortest;
import static dev.heddle.plan.routing.engine.lattice.Grid.assertSound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.lattice.Grid;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DimensionOrderEngineTest {
    private final DimensionOrderEngine engine = new DimensionOrderEngine();

    @Test
    void correctsOneDimensionAfterAnotherHoweverTheCablesArePlugged() {
        Grid grid = Grid.shuffled("3M 5M 4M", 7);
        Routes routes = engine.route(grid.task(1));
        assertThat(grid.path(routes, "0,0,3", "2,2,2"))
                .containsExactly("0,0,3", "0,1,3", "0,2,3", "0,2,2", "1,2,2", "2,2,2");
        assertThat(routes.rationale().shape()).isEqualTo("5x4x3 mesh");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2M", "5M 4M", "3M 3M 3M", "4T 4T 2T", "3T 3T", "6C 4C", "5C 3M"})
    void takesShortestPathsOnOneVlWithoutLongRings(String radices) {
        RoutingTask task = Grid.shuffled(radices, 3).task(8);
        Routes routes = engine.route(task);
        assertSound(routes);
        assertShortest(task, routes);
        assertThat(routes.vls().isSingle()).isTrue();
    }

    @Test
    void passesNoRouteStraightThroughOneSwitchOfARing() {
        Grid grid = Grid.planned("7T");
        Routes routes = engine.route(grid.task(1));
        assertThat(grid.path(routes, "6", "1")).containsExactly("6", "5", "4", "3", "2", "1");
        assertThat(grid.path(routes, "5", "0")).containsExactly("5", "6", "0");
        assertSound(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"6T 5T", "5T 4T 3T", "4T 4T", "5C 4C"})
    void routesRoundAnyOneSwitchOrLink(String radices) {
        Grid grid = Grid.shuffled(radices, 2);
        for (int i = 0; i < grid.names().size(); i++) {
            assertSound(engine.route(grid.repair().remove(grid.names().get(i)).task(1)));
            assertSound(engine.route(grid.repair().cutAtRandom(1, i).task(1)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"7T 6T", "5T 5T 3T", "8C 6C"})
    void isSoundOnDegradedLatticesOrRefusesThem(String radices) {
        int routed = 0;
        for (int seed = 1; seed <= 30; seed++) {
            Grid grid = Grid.shuffled(radices, seed).cutAtRandom(1 + seed % 4, seed);
            if (seed % 2 == 0) {
                grid.remove(grid.names().get(seed));
            }
            try {
                assertSound(engine.route(grid.task(1)));
                routed++;
            } catch (UnfitFabricException refusal) {
                assertThat(refusal).hasMessageMatching(".*(into components|credit loop|no way round).*");
            }
        }
        assertThat(routed).isGreaterThanOrEqualTo(15);
    }

    @Test
    void detoursWithinACompleteRowShareNoLink() {
        RoutingTask task = Grid.planned("8C").cut("1", "2").cut("1", "3").task(1);
        Routes routes = engine.route(task);
        assertThat(ChannelLoads.of(routes.tables()).worst()).isEqualTo(2);
        assertSound(routes);
    }

    @Test
    void spreadsAdaptersOverParallelLinks() {
        Routes routes = engine.route(new Grid("2M", 3, 6, 0).task(1));
        Destinations destinations = routes.tables().destinations();
        assertThat(IntStream.range(destinations.firstAdapter(1), destinations.end(1))
                        .map(adapter -> routes.tables().port(0, adapter)))
                .containsExactly(7, 8, 9, 7, 8, 9);
    }

    @Test
    void saysWhyAFabricDoesNotFit() {
        assertThatThrownBy(() ->
                        engine.route(Samples.task(FabricSpec.parse("fattree2:8").topology(), 0, 1)))
                .hasMessageContaining("not cabled as one mesh");
        assertThatThrownBy(() ->
                        engine.route(Samples.task(FabricSpec.parse("mesh:3x3:1").topology(), 1, 1)))
                .hasMessageContaining("LMC must be 0");
        assertThatThrownBy(() ->
                        engine.route(Grid.planned("5M 5M").cut("1,2", "2,2").task(1)))
                .hasMessageContaining("cut a row of the 5x5 mesh into components");
    }
}
