package dev.heddle.plan.routing.engine.torus;

import static dev.heddle.plan.routing.engine.lattice.Grid.assertShortest;
import static dev.heddle.plan.routing.engine.lattice.Grid.assertSound;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.lattice.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Torus2QosEngineTest {
    private final Torus2QosEngine engine = new Torus2QosEngine();

    @ParameterizedTest
    @ValueSource(strings = {"8T", "6T 5T", "4T 4T 4T", "6T 3T 2T", "5T 4M 3M", "4M 4M"})
    void takesShortestPathsOnTwoVls(String radices) {
        RoutingTask task = new Grid(radices, 2, 2, 9).task(2);
        Routes routes = engine.route(task);
        assertSound(routes);
        assertShortest(task, routes);
    }

    @Test
    void theServiceLevelTellsWhichDatelinesAreCrossed() {
        Grid grid = Grid.planned("7T 6T 5T");
        Routes routes = engine.route(grid.task(8));
        assertThat(level(grid, routes, "1,1,1", "3,3,3")).isZero();
        assertThat(level(grid, routes, "6,1,1", "1,3,3")).isEqualTo(0b001);
        assertThat(level(grid, routes, "1,0,4", "3,5,0")).isEqualTo(0b110);
        assertThat(vlsAlong(grid, routes, "6,1,4", "0,2,0", 0)).containsExactly(1, 0, 1);
    }

    @Test
    void theSecondQosLevelHasVlsOfItsOwn() {
        Grid grid = Grid.planned("6T 5T").remove("3,1");
        Routes routes = engine.route(grid.task(8));
        assertThat(vlsAlong(grid, routes, "1,1", "3,3", 0)).containsExactly(0, 0, 2, 0);
        assertThat(vlsAlong(grid, routes, "1,1", "3,3", 8)).containsExactly(4, 4, 6, 4);
        SlToVlMap map = routes.vls().map();
        assertThat(IntStream.range(0, 16).map(level -> map.vl(0, 2, 1, level)))
                .as("towards an adapter")
                .containsExactly(0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
        byte[][] raised = routes.vls().serviceLevels();
        for (byte[] row : raised) {
            IntStream.range(0, row.length).forEach(to -> row[to] |= (byte) 8);
        }
        assertSound(
                new Routes(routes.tables(), new VlAssignment(8, raised, map), routes.floodTree(), routes.rationale()));
    }

    @Test
    void goesTheLongWayRoundABrokenRing() {
        Grid grid = Grid.planned("6T 5T").cut("2,1", "3,1");
        assertThat(grid.path(engine.route(grid.task(8)), "1,1", "3,3"))
                .containsExactly("1,1", "0,1", "5,1", "4,1", "3,1", "3,2", "3,3");
    }

    @Test
    void turnsEarlyBeforeMissingSwitches() {
        Grid grid = Grid.planned("7T 7T").remove("3,1");
        assertThat(grid.path(engine.route(grid.task(8)), "1,1", "3,3"))
                .containsExactly("1,1", "2,1", "2,2", "3,2", "3,3");
        Routes routes = engine.route(grid.remove("3,2").task(8));
        assertThat(grid.path(routes, "1,1", "3,4")).containsExactly("1,1", "2,1", "2,2", "2,3", "3,3", "3,4");
        assertSound(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"6T 6T", "4T 4T", "5T 4T 3T", "4T 4T 4T", "3T 3T 3T"})
    void keepsPathLevelsWhenAnySwitchFailsWhereGuidsFollowTheCabling(String radices) {
        Grid grid = Grid.planned(radices);
        Routes whole = engine.route(grid.task(8));
        for (String name : grid.names()) {
            assertKeepsLevels(whole, engine.route(grid.repair().remove(name).task(8)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"7T", "6T 6T", "4T 4T 3T"})
    void keepsThePreviousDatelinesWhenAnySwitchFailsAndComesBack(String radices) {
        Grid grid = Grid.shuffled(radices, 11);
        Routes whole = engine.route(grid.task(8));
        for (String name : grid.names()) {
            Routes failed = engine.route(grid.remove(name).task(8).withPreviousVls(whole.vls()));
            assertKeepsLevels(whole, failed);
            assertKeepsLevels(whole, engine.route(grid.repair().task(8).withPreviousVls(failed.vls())));
        }
    }

    @Test
    void forgetsThePreviousDatelinesOfAnotherShape() {
        VlAssignment other = engine.route(Grid.planned("6T 5T").task(8)).vls();
        Routes routes = engine.route(Grid.planned("5T 3T 2T").task(8).withPreviousVls(other));
        assertThat(routes.rationale().shape()).isEqualTo("5x3x2 torus");
        assertSound(routes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"8T 7T", "5T 5T 4T"})
    void keepsPathLevelsOnDegradedToriOrRefusesThem(String radices) {
        int routed = 0;
        for (int seed = 1; seed <= 24; seed++) {
            Grid grid = Grid.shuffled(radices, seed);
            Routes whole = engine.route(grid.task(8));
            RoutingTask degraded = grid.cutAtRandom(1 + seed % 5, seed).task(8);
            if (seed % 2 == 0) {
                degraded = grid.remove(grid.names().get(seed)).task(8).withPreviousVls(whole.vls());
            }
            try {
                assertKeepsLevels(whole, engine.route(degraded));
                routed++;
            } catch (UnfitFabricException refusal) {
                assertThat(refusal).hasMessageMatching(".*(into components|credit loop|no way round).*");
            }
        }
        assertThat(routed).isGreaterThanOrEqualTo(12);
    }

    @Test
    void everySeedOfAConfigurationGivesTheSameLevels() {
        Grid grid = Grid.shuffled("4T 5T", 3);
        Torus2QosEngine seeded = configured(grid, """
                torus 1 4 5
                yp_link <0,0> <1,0>
                ym_link <0,0> <3,0>
                zp_link <0,0> <0,1>
                next_seed
                yp_link <2,1> <3,1>
                ym_link <2,1> <1,1>
                zm_link <2,1> <2,0>
                y_dateline -2
                z_dateline -1
                """);
        Routes whole = seeded.route(grid.task(8));
        assertThat(level(grid, whole, "3,1", "0,2")).isEqualTo(0b010);
        assertThat(level(grid, whole, "1,4", "2,0")).isEqualTo(0b100);
        for (String name : grid.names()) {
            assertKeepsLevels(whole, seeded.route(grid.repair().remove(name).task(8)));
        }
        assertThat(seeded.route(grid.repair().remove("0,0").task(8)).rationale().explanation())
                .contains("seed 2");
        assertKeepsLevels(whole, seeded.route(grid.repair().cut("0,0", "0,1").task(8)));
    }

    @Test
    void aLostSeedIsMadeUpForByThePreviousRouting() {
        Grid grid = Grid.shuffled("5T 5T", 3);
        Torus2QosEngine seeded = configured(grid, "torus 5 5 1\nxp_link <1,1> <2,1>\nyp_link <1,1> <1,2>");
        Routes whole = seeded.route(grid.task(8));
        RoutingTask failed = grid.remove("1,1").task(8);
        assertKeepsLevels(whole, seeded.route(failed.withPreviousVls(whole.vls())));
        assertThatThrownBy(() -> seeded.route(failed)).hasMessageContaining("every seed");
    }

    @Test
    void portOrderDecidesWhichAdapterGetsWhichParallelLink() {
        Grid grid = new Grid("2M", 2, 4, 0);
        Routes routes = configured(grid, "mesh 2 1 1\nxm_link <1> <0>\nport_order 1 3 3")
                .route(grid.task(8));
        Destinations destinations = routes.tables().destinations();
        assertThat(IntStream.range(destinations.firstAdapter(1), destinations.end(1))
                        .map(adapter -> routes.tables().port(0, adapter)))
                .containsExactly(5, 5, 6, 6);
    }

    @Test
    void saysWhyAFabricDoesNotFit() {
        Grid grid = Grid.planned("7T 6T");
        assertRefused(engine, grid.task(1), "datelines need 2 VLs");
        assertRefused(engine, Samples.task(grid.task(8).graph().topology(), 1, 8), "LMC must be 0");
        assertRefused(
                configured(grid, "torus 6 7 1\nxp_link <0,0> <1,0>\nyp_link <0,0> <0,1>"),
                grid.task(8),
                "does not match the configured 6x7 torus");
        assertRefused(engine, grid.cut("2,1", "3,1").cut("3,1", "4,1").task(8), "into components");
        assertRefused(engine, grid.repair().remove("3,1", "4,1").task(8), "credit loop on 8 VLs");
        assertRefused(engine, grid.repair().remove("3,1").task(2), "credit loop on 2 VLs");
        assertRefused(engine, Grid.planned("5C 4C").task(8), "is a 5x4 HyperX");
        assertRefused(engine, Grid.planned("3T 3T 3T 3T").task(8), "up to three dimensions");
    }

    private static void assertRefused(Torus2QosEngine engine, RoutingTask task, String reason) {
        assertThatThrownBy(() -> engine.route(task))
                .isInstanceOf(UnfitFabricException.class)
                .hasMessageContaining(reason);
    }

    /** A switch's name in angle brackets stands for its GUID. */
    private static Torus2QosEngine configured(Grid grid, String template) {
        String text = template;
        for (String name : grid.names()) {
            text = text.replace("<" + name + ">", grid.guid(name).toString());
        }
        return new Torus2QosEngine(TorusConfigs.parse("torus-2QoS.conf", text));
    }

    private static void assertKeepsLevels(Routes before, Routes after) {
        assertSound(after);
        SwitchGraph graph = after.tables().graph();
        int[] old = IntStream.range(0, graph.switchCount())
                .map(sw -> before.tables().graph().indexOf(graph.node(sw).guid()))
                .toArray();
        assertThat(IntStream.range(0, old.length * old.length)
                        .filter(pair -> after.vls().serviceLevel(pair / old.length, pair % old.length)
                                != before.vls().serviceLevel(old[pair / old.length], old[pair % old.length]))
                        .count())
                .as("path SLs that changed")
                .isZero();
    }

    private static int level(Grid grid, Routes routes, String from, String to) {
        SwitchGraph graph = routes.tables().graph();
        return routes.vls().serviceLevel(graph.indexOf(grid.guid(from)), graph.indexOf(grid.guid(to)));
    }

    private static List<Integer> vlsAlong(Grid grid, Routes routes, String from, String to, int qos) {
        SwitchGraph graph = routes.tables().graph();
        int level = level(grid, routes, from, to) | qos;
        List<Integer> vls = new ArrayList<>();
        int inPort = 1;
        for (int channel : Grid.channels(routes, graph.indexOf(grid.guid(from)), graph.indexOf(grid.guid(to)))) {
            vls.add(routes.vls().map().vl(graph.source(channel), inPort, graph.port(channel), level));
            inPort = graph.port(graph.reverse(channel));
        }
        return vls;
    }
}
