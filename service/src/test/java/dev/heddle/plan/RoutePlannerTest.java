package dev.heddle.plan;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Progress;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.engine.EngineCatalogue;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import dev.heddle.plan.routing.engine.updown.DownUpEngine;
import dev.heddle.plan.routing.repair.RouteNotes;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutePlannerTest {
    private static final Topology RING = generate("torus:7:1");

    private static RoutePlanner replacing(Set<String> names, RoutingPolicy policy, Engine behaviour) {
        return new RoutePlanner(
                policy,
                name -> names.contains(name) ? behaviour : EngineCatalogue.create(name, policy.options()),
                new PhaseTimer(() -> 0),
                Progress.IGNORED);
    }

    private static Routes crash(RoutingTask task) {
        throw new IllegalStateException("out of order");
    }

    @Test
    void triesEnginesInOrderAndSaysWhyEachWasRefused() {
        RoutePlan plan = Planners.of(Planners.policy("ftree", "minhop", "dnup")).fresh(generate("torus:5x5:1"));
        assertThat(plan.engine()).isEqualTo("dnup");
        assertThat(plan.refusals()).extracting(Refusal::engine).containsExactly("ftree", "minhop");
        assertThat(plan.refusals().get(0).reason()).contains("not a tree");
        assertThat(plan.refusals().get(1).verdict().totals().creditLoops()).isPositive();
    }

    @Test
    void anEngineThatThrowsIsRefusedAndUpdnIsTheLastResort() {
        RoutePlan plan = replacing(Set.of("nue", "auto"), Planners.policy("nue"), RoutePlannerTest::crash)
                .fresh(RING);
        assertThat(plan.engine()).isEqualTo("updn");
        assertThat(plan.refusals())
                .hasSize(2)
                .allMatch(refusal -> refusal.reason().contains("out of order"));
        assertThatThrownBy(() -> replacing(Set.of("auto", "updn"), RoutingPolicy.DEFAULT, RoutePlannerTest::crash)
                        .fresh(RING))
                .isInstanceOf(UnroutableException.class);
    }

    @Test
    void allowingCreditLoopsExcusesNothingElse() {
        RoutingPolicy policy = Planners.policy("minhop").withAllowCreditLoops(true);
        RoutePlan looped = Planners.of(policy).fresh(RING);
        assertThat(looped.engine()).isEqualTo("minhop");
        assertThat(looped.verdict().isSound()).isFalse();

        RoutePlan plan = replacing(Set.of("minhop"), policy, task -> {
                    Routes routes = new DownUpEngine().route(task);
                    byte[][] rows = rows(routes.tables());
                    rows[0][task.destinations().firstAdapter(3)] = 0;
                    return new Routes(
                            new UnicastTables(task.destinations(), rows),
                            routes.vls(),
                            routes.floodTree(),
                            routes.rationale());
                })
                .fresh(RING);
        assertThat(plan.refusals().get(0).reason()).contains("unreachable");
    }

    @Test
    void autoUsesVlsOnlyWhenToldToAndOtherEnginesUseWhatPortsOffer() {
        Topology torus = generate("torus:5x5:1");
        assertThat(vls(RoutingPolicy.DEFAULT, torus)).isEqualTo(1);
        assertThat(vls(RoutingPolicy.DEFAULT.withMaxVls(4), torus)).isEqualTo(4);
        assertThat(vls(Planners.policy("torus-2QoS"), torus)).isEqualTo(8);
        assertThat(vls(Planners.policy("torus-2QoS").withMaxVls(15), torus)).isEqualTo(8);
    }

    private static int vls(RoutingPolicy policy, Topology topology) {
        return Planners.of(policy).fresh(topology).routing().vls().count();
    }

    @Test
    void timesRoutingAndVerifyingApart() {
        PhaseTimer timer = new PhaseTimer(new AtomicLong()::incrementAndGet);
        new RoutePlanner(Planners.policy("minhop"), timer, Progress.IGNORED).fresh(RING);
        assertThat(timer.elapsed(PhaseTimer.Phase.ROUTING)).isEqualTo(Duration.ofNanos(3));
        assertThat(timer.elapsed(PhaseTimer.Phase.VERIFYING)).isEqualTo(Duration.ofNanos(2));
    }

    @Test
    void thePolicyTakesNamesInAnyCaseAndRefusesWhatItCannotUse() {
        assertThat(Planners.policy(" FTree", "TORUS-2qos", "ftree").engines()).containsExactly("ftree", "torus-2QoS");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Planners.policy("ar_updn"))
                .withMessageContainingAll("'ar_updn'", "minhop");
        assertThatIllegalArgumentException().isThrownBy(() -> RoutingPolicy.DEFAULT.withMaxVls(0));
        assertThatIllegalArgumentException().isThrownBy(() -> RoutingPolicy.DEFAULT.withLmc(8));
    }

    @ParameterizedTest
    @MethodSource("dev.heddle.plan.routing.Samples#seeds")
    void enginesThatClaimSoundnessAreSoundOnAnyFabricThatTheyAccept(int seed) {
        Topology topology = Fabrics.arbitrary(seed);
        for (String engine : List.of("updn", "dnup", "ftree", "auto")) {
            RoutingPolicy policy = Planners.policy(engine).withLmc(seed % 5 / 4).withMaxVls(seed % 3 == 0 ? 4 : 1);
            RoutePlan plan = Planners.of(policy).fresh(topology);
            assertThat(plan.verdict().isSound()).isTrue();
            assertThat(plan.refusals()).allMatch(refusal -> refusal.reason().startsWith("the fabric is not a tree"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"auto", "minhop", "updn", "dnup", "ftree"})
    void routesFabricsWithNoCableBetweenSwitches(String engine) {
        RoutePlanner planner = Planners.of(Planners.policy(engine));
        for (Topology topology : List.of(
                Topology.EMPTY,
                new TestFabric().adapter("a").adapter("b").link("a", "b").build(),
                new TestFabric().switches("alone").build(),
                new TestFabric().switches("s").link("s", "s").hosts("s", 2).build())) {
            RoutePlan plan = planner.fresh(topology);
            assertThat(plan.refusals()).isEmpty();
            assertThat(planner.repair(plan, topology).refusals()).isEmpty();
            assertThat(planner.adopt(plan.routing().tables(), RouteNotes.NONE).refusals())
                    .isEmpty();
        }
    }
}
