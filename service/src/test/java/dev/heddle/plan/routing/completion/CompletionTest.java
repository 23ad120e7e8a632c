package dev.heddle.plan.routing.completion;

import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.ftree.FatTreeEngine;
import dev.heddle.plan.routing.engine.minhop.MinHopEngine;
import dev.heddle.plan.routing.engine.sssp.DfssspEngine;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import dev.heddle.plan.routing.engine.updown.DownUpEngine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompletionTest {
    private static Routing completeAdapterPaths(RoutingTask task, Routes routes) {
        UnicastTables paths = Kept.ADAPTER_PATHS.of(routes.tables()).tables();
        Routing routing = Completion.complete(task, new Routes(paths, routes.vls(), null, routes.rationale()));
        assertThat(rows(Kept.ADAPTER_PATHS.of(routing.tables()).tables())).isDeepEqualTo(rows(paths));
        return routing;
    }

    @Test
    void leavesCompleteRoutesAlone() {
        RoutingTask task = Fabrics.task("fattree2:8", 1);
        Routes routes = new DownUpEngine().route(task);
        Routing routing = Completion.complete(task, routes);
        assertThat(routing.tables()).isSameAs(routes.tables());
        assertThat(routing.floodTree()).isSameAs(routes.floodTree());
    }

    @ParameterizedTest
    @ValueSource(strings = {"fattree2:8", "fattree3:8,shuffle", "fattree3:8,fail=0.1", "fattree3:6,fail=0.2,shuffle"})
    void completesATreeSoundlyAroundItsAdapterPaths(String spec) {
        RoutingTask task = Fabrics.task(spec, 1);
        Routing routing = completeAdapterPaths(task, new FatTreeEngine(List.of(), List.of(), List.of()).route(task));
        assertThat(Samples.verdict(routing).summary()).startsWith("sound");
    }

    @Test
    void completesRoutesOnSeveralVls() {
        RoutingTask task = Fabrics.task("torus:5x5:1", 8);
        Routing routing = completeAdapterPaths(task, new DfssspEngine().route(task));
        assertThat(routing.vls().count()).isGreaterThan(1);
        assertThat(Samples.verdict(routing).summary()).startsWith("sound");
    }

    @ParameterizedTest
    @MethodSource("dev.heddle.plan.routing.Samples#seeds")
    void everyPathArrivesEvenWhereNoCompletionIsSafe(int seed) {
        RoutingTask task = Samples.task(Fabrics.arbitrary(seed), seed % 3 / 2, 1);
        assertThat(Samples.verdict(completeAdapterPaths(task, new MinHopEngine().route(task)))
                        .permits(true))
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("dev.heddle.plan.routing.Samples#seeds")
    void routesAnyFabricSoundlyFromBlankTables(int seed) {
        RoutingTask task = Samples.task(Fabrics.arbitrary(seed), 0, 1);
        UnicastTables blank = new UnicastTables(task.destinations(), UnicastTables.localRows(task.destinations()));
        Routing routing =
                Completion.complete(task, new Routes(blank, VlAssignment.SINGLE, null, new Rationale("none", "")));
        assertThat(Samples.verdict(routing).summary()).startsWith("sound");
    }
}
