package dev.heddle.plan.routing.engine.nue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.analysis.Bisection;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.sssp.DfssspEngine;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NueEngineTest {
    private final NueEngine engine = new NueEngine();

    @Test
    void isSoundOnAnyFabricWithAnyVls() {
        for (int seed = 0; seed < 300; seed++) {
            int vls = new int[] {1, 1, 2, 3, 8, 5, 1}[seed % 7];
            Routes routes = engine.route(Samples.task(Fabrics.arbitrary(seed), seed % 3, vls));
            assertThat(Fabrics.verdict(routes).findings()).as("seed %d", seed).isEmpty();
            assertThat(routes.vls().count()).isBetween(1, vls);
        }
    }

    @Test
    void routesFabricsWithNoSwitch() {
        Topology backToBack =
                new TestFabric().adapter("a").adapter("b").link("a", "b").build();
        for (Topology topology : List.of(Topology.EMPTY, backToBack)) {
            assertThat(Fabrics.verdict(engine.route(Samples.task(topology, 0, 8)))
                            .isSound())
                    .isTrue();
        }
    }

    @Test
    void lengthensPathsWhereShortestOnesNeedMoreVls() {
        RoutingTask task = Fabrics.task("torus:6x6:2", 1);
        Routes routes = engine.route(task);

        assertThat(new DfssspEngine().tryRoute(task)).isEmpty();
        assertThat(Fabrics.verdict(routes).isSound()).isTrue();
        assertThat(ChannelLoads.of(routes.tables()).stretch(task.hops())).isStrictlyBetween(1.0, 1.2);
    }

    @Test
    void turnsMoreVlsIntoShorterPathsAndLessLoad() {
        RoutingTask task = Fabrics.task("random:80:6:3", 1);
        ChannelLoads one = ChannelLoads.of(engine.route(task).tables());
        ChannelLoads eight = ChannelLoads.of(engine.route(task.withMaxVls(8)).tables());

        assertThat(eight.stretch(task.hops())).isLessThan(one.stretch(task.hops()));
        assertThat(eight.worst()).isLessThan(one.worst());
    }

    @Test
    void getsOutOfImpassesByDetoursAndEscapePaths() {
        Routes routes = NueEngine.attempt(Fabrics.task("torus:6x6x6:2", 8), 8).routes();

        assertThat(routes.rationale().explanation()).containsPattern("detour: [1-9].*escape path: [1-9]");
        assertThat(Fabrics.verdict(routes).findings()).isEmpty();
    }

    @Test
    void leavesVlsUnusedWhereTheyWouldRaiseTheLoad() {
        RoutingTask task = Fabrics.task("torus:8x8x8:1", 8);
        Routes routes = engine.route(task);

        assertThat(routes.vls().isSingle()).isTrue();
        assertThat(ChannelLoads.of(routes.tables()).worst())
                .isLessThan(NueEngine.attempt(task, 8).worstLoad());
    }

    @Test
    void givesTheSameTablesEveryTime() {
        RoutingTask task = Fabrics.task("random:40:4:2", 3);
        Routes first = engine.route(task);
        Routes second = engine.route(task);
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            assertThat(second.tables().row(sw)).isEqualTo(first.tables().row(sw));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dragonfly:8:4:4", "dragonfly:8:4:3,fail=0.05,slow=0.02,shuffle", "random:120:12:5"})
    void theWayForLargeFabricsIsSoundAndBalancesAsWell(String spec) {
        RoutingTask task = Fabrics.task(spec, 1);

        Routes full = NueEngine.attempt(task, 1, false).routes();
        Routes quick = NueEngine.attempt(task, 1, true).routes();

        assertThat(Samples.rows(quick.tables())).isNotEqualTo(Samples.rows(full.tables()));
        assertThat(Fabrics.verdict(quick).findings()).isEmpty();
        assertThat(Bisection.of(quick.tables()).byRate())
                .isGreaterThan(Bisection.of(full.tables()).byRate() - 0.005);
    }

    @Test
    void theWayForLargeFabricsGivesTheSameTablesOnAnyNumberOfThreads() {
        RoutingTask task = Fabrics.task("random:60:12:4", 1);

        assertThat(rowsOnThreads(task, 5)).isEqualTo(rowsOnThreads(task, 1));
    }

    private static byte[][] rowsOnThreads(RoutingTask task, int threads) {
        ForkJoinPool pool = new ForkJoinPool(threads);
        try {
            return Samples.rows(pool.submit(() -> NueEngine.attempt(task, 1, true))
                    .join()
                    .routes()
                    .tables());
        } finally {
            pool.shutdown();
        }
    }

    @Test
    void keepsToShortestPathsInATree() {
        RoutingTask task = Fabrics.task("fattree3:8,shuffle", 1);
        assertThat(ChannelLoads.of(engine.route(task).tables()).stretch(task.hops()))
                .isEqualTo(1);
    }

    @Test
    void sendsTheLidsOfOnePortDifferentWays() {
        assertThat(diversity("fattree3:6")).isEqualTo(1);
        // Here blocked turns leave some switches only one way.
        assertThat(diversity("random:40:6:2")).isGreaterThan(0.6);
    }

    private double diversity(String spec) {
        RoutingTask task = Samples.task(FabricSpec.parse(spec).topology(), 1, 1);
        return Fabrics.diversity(engine.route(task).tables());
    }
}
