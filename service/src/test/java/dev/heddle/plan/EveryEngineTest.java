package dev.heddle.plan;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import dev.heddle.plan.routing.engine.file.FileEngine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every engine that makes its own routes. */
class EveryEngineTest {
    private static final Set<String> MAY_CLOSE_CREDIT_LOOPS = Set.of("minhop", "sssp");

    static Stream<String> engines() {
        return EngineCatalogue.names().stream().filter(name -> !name.equals(FileEngine.NAME));
    }

    @ParameterizedTest
    @MethodSource("engines")
    void givesTheSameBytesForAnyNumberOfThreadsAndOrderOfDiscovery(String engine) {
        Topology topology = generate(
                switch (engine) {
                    case "dor", "lash", "torus-2QoS" -> "torus:6x5:2,shuffle";
                    case "dfsssp", "nue" -> "dragonfly:4:2:2,shuffle";
                    default -> "fattree3:10,fail=0.05,shuffle";
                });
        List<Node> reordered = new ArrayList<>(topology.nodes());
        Collections.shuffle(reordered, new Random(1));
        assertThat(routeAndRepair(engine, Topology.of(reordered), 5))
                .isDeepEqualTo(routeAndRepair(engine, topology, 1));
    }

    private static Object[][] routeAndRepair(String engine, Topology topology, int threads) {
        RoutePlanner planner = Planners.of(Planners.policy(engine).withAllowCreditLoops(true));
        Link cable = topology.links().stream()
                .filter(link -> Stream.of(link.a(), link.b())
                        .allMatch(end -> topology.node(end.node()).orElseThrow().isSwitch()))
                .findFirst()
                .orElseThrow();
        ForkJoinPool pool = new ForkJoinPool(threads);
        try {
            return pool.submit(() -> {
                        RoutePlan fresh = planner.fresh(topology);
                        assertThat(fresh.refusals()).isEmpty();
                        RoutePlan repaired = planner.repair(fresh, topology.without(Set.of(cable), Set.of()));
                        return new Object[][] {contents(fresh.routing()), contents(repaired.routing())};
                    })
                    .join();
        } finally {
            pool.shutdown();
        }
    }

    private static Object[] contents(Routing routing) {
        return new Object[] {
            rows(routing.tables()),
            routing.vls().serviceLevels(),
            routing.floodTree().towardsRoot()
        };
    }

    @ParameterizedTest
    @MethodSource("engines")
    void routesAnOddFabricSoundlyOrSaysWhyItDoesNotFit(String engine) {
        for (Topology topology : oddFabrics()) {
            for (int lmc : new int[] {0, 2}) {
                for (int vls : new int[] {1, 3, 8}) {
                    RoutePlanner planner =
                            Planners.of(Planners.policy(engine).withLmc(lmc).withMaxVls(vls));
                    RoutePlan plan = planner.fresh(topology);
                    assertThat(plan.verdict().isSound()).isTrue();
                    assertThat(plan.refusals())
                            .noneMatch(refusal -> refusal.reason().contains("failed:"))
                            .allMatch(refusal -> refusal.engine().equals(engine) && !engine.equals("auto"))
                            .allMatch(refusal -> refusal.verdict() == null || MAY_CLOSE_CREDIT_LOOPS.contains(engine));
                }
            }
        }
    }

    private static List<Topology> oddFabrics() {
        return List.of(
                Topology.EMPTY,
                new TestFabric().adapter("a").adapter("b").link("a", "b").build(),
                new TestFabric().switches("alone").build(),
                new TestFabric().switches("s").link("s", "s").hosts("s", 2).build(),
                new TestFabric().switches("a", "b").host("bridge", "a", "b").build(),
                new TestFabric()
                        .switches("a", "b")
                        .link("a", "b")
                        .link("a", "b")
                        .hosts("a", 1)
                        .build(),
                ring(5).build(),
                ring(6).link("s0", "s0")
                        .link("s1", "s2")
                        .hosts("s0", 2)
                        .hosts("s3", 1)
                        .build(),
                ring(5).hosts("s0", 2)
                        .hosts("s2", 2)
                        .switches("x", "y", "z")
                        .link("x", "y")
                        .hosts("y", 3)
                        .build(),
                generate("mesh:40:1"));
    }

    private static TestFabric ring(int size) {
        TestFabric builder = new TestFabric();
        for (int i = 0; i < size; i++) {
            builder.switches("s" + i);
        }
        for (int i = 0; i < size; i++) {
            builder.link("s" + i, "s" + (i + 1) % size);
        }
        return builder;
    }
}
