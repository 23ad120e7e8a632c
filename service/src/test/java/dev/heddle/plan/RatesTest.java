package dev.heddle.plan;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.loads;
import static dev.heddle.plan.routing.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.analysis.Balance;
import dev.heddle.analysis.ChannelLoads;
import dev.heddle.format.generate.FabricBuilder;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.balance.SlowLinks;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RatesTest {
    private static final RoutePlanner AUTO = Planners.of(RoutingPolicy.DEFAULT);

    /** Eight leaves of eight hosts under eight spines. The cables to the first few spines have the other speed. */
    private static Topology tree(LinkSpeed hosts, LinkSpeed trunks, int otherSpines, LinkSpeed other) {
        FabricBuilder builder = new FabricBuilder();
        IntStream.range(0, 8).forEach(i -> builder.switches("spine" + i, "leaf" + i));
        for (int i = 0; i < 64; i++) {
            builder.rate(LinkWidth.X4, hosts).host("host" + i, "leaf" + i / 8);
            builder.rate(LinkWidth.X4, i % 8 < otherSpines ? other : trunks).link("leaf" + i / 8, "spine" + i % 8);
        }
        return builder.build();
    }

    private static Balance balance(RoutePlan plan) {
        return Balance.of(plan.routing().tables(), plan.hops());
    }

    private static byte[][] tables(RoutePlan plan) {
        return rows(plan.routing().tables());
    }

    @Test
    void weightedFiguresCountASlowLinkForWhatItIsAndTheOthersDoNot() {
        RoutePlan even = AUTO.fresh(tree(LinkSpeed.NDR, LinkSpeed.NDR, 0, LinkSpeed.EDR));
        Destinations mixed = AUTO.destinations(tree(LinkSpeed.NDR, LinkSpeed.NDR, 4, LinkSpeed.EDR));

        Balance before = balance(even);
        Balance after = Balance.of(new UnicastTables(mixed, tables(even)), even.hops());

        assertThat(before.worstRateLoad()).isEqualTo(before.worstLoad()).isEqualTo(56);
        assertThat(before.rateBisection()).isCloseTo(before.bisection(), within(1e-9));
        assertThat(after.worstLoad()).isEqualTo(56);
        assertThat(after.worstRateLoad()).isEqualTo(4 * 56);
        assertThat(after.bisection()).isEqualTo(before.bisection());
        assertThat(after.rateBisection()).isLessThan(0.75 * before.bisection());
    }

    @Test
    void trunksThatAreFasterThanTheHostsLetFlowsShareThem() {
        Balance balance = balance(AUTO.fresh(tree(LinkSpeed.EDR, LinkSpeed.NDR, 0, LinkSpeed.EDR)));

        assertThat(balance.bisection()).isLessThan(0.8);
        assertThat(balance.rateBisection()).isGreaterThan(0.99);
    }

    /** A leaf sends 448 paths over the capacity of five fast cables, which is 90 each at best. */
    @ParameterizedTest
    @ValueSource(strings = {"auto", "ftree", "sssp", "dfsssp", "nue", "updn", "dnup", "minhop"})
    void slowSpinesGetTheirShareAndNoMore(String engine) {
        RoutePlan plan =
                Planners.of(Planners.policy(engine)).fresh(tree(LinkSpeed.NDR, LinkSpeed.NDR, 4, LinkSpeed.EDR));

        assertThat(plan.refusals()).isEmpty();
        assertThat(balance(plan).worstRateLoad()).isBetween(90L, 112L);
    }

    /** Four pods of two leaves and two spines under four cores. */
    private static Topology pods(LinkSpeed upper, LinkSpeed firstUplink) {
        FabricBuilder builder = new FabricBuilder();
        IntStream.range(0, 4).forEach(core -> builder.switches("core" + core));
        IntStream.range(0, 8).forEach(i -> builder.switches("spine" + i, "leaf" + i));
        for (int i = 0; i < 16; i++) {
            builder.rate(LinkWidth.X4, LinkSpeed.EDR)
                    .host("host" + i, "leaf" + i / 2)
                    .host("other" + i, "leaf" + i / 2);
            builder.rate(LinkWidth.X4, i == 0 ? firstUplink : LinkSpeed.EDR)
                    .link("leaf" + i / 2, "spine" + (i / 4 * 2 + i % 2));
            builder.rate(LinkWidth.X4, upper).link("spine" + i / 2, "core" + i % 4);
        }
        return builder.build();
    }

    @Test
    void levelsThatDifferInRateChangeNoRoute() {
        assertThat(tables(AUTO.fresh(pods(LinkSpeed.NDR, LinkSpeed.EDR))))
                .isDeepEqualTo(tables(AUTO.fresh(pods(LinkSpeed.EDR, LinkSpeed.EDR))));
    }

    @Test
    void aSlowLinkIsRelievedEvenWhereASlowerLevelHasTheWorstLoad() {
        RoutePlan even = AUTO.fresh(pods(LinkSpeed.SDR, LinkSpeed.EDR));
        RoutePlan plan = AUTO.fresh(pods(LinkSpeed.SDR, LinkSpeed.FDR));
        int slow = SlowLinks.in(plan.routing().tables().destinations()).nextSetBit(0);

        assertThat(loads(plan.routing()).load(slow))
                .isLessThan(loads(plan.routing()).worst() / 2);
        assertThat(loads(plan.routing()).paths(slow))
                .isLessThan(loads(even.routing()).paths(slow));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dor", "lash", "torus-2QoS"})
    void enginesWithFixedPathsPreferTheFasterOfParallelLinks(String engine) {
        FabricBuilder builder = new FabricBuilder();
        IntStream.range(0, 5).forEach(sw -> builder.switches("s" + sw));
        IntStream.range(0, 50).forEach(host -> builder.host("host" + host, "s" + host % 5));
        for (int i = 0; i < 10; i++) {
            builder.rate(i < 5 ? LinkWidth.X4 : LinkWidth.X1, LinkSpeed.EDR).link("s" + i % 5, "s" + (i + 1) % 5);
        }

        RoutePlan plan = Planners.of(Planners.policy(engine)).fresh(builder.build());

        assertThat(plan.engine()).isEqualTo(engine);
        assertThat((double) balance(plan).worstRateLoad())
                .isLessThan(1.2 * balance(plan).worstLoad());
    }

    @ParameterizedTest
    @CsvSource({
        "auto, fattree3:12, 0",
        "auto, fattree3:12, 2",
        "auto, hyperx:6x6:4, 0",
        "dfsssp, fattree2:24, 0",
        "nue, random:40:8:4, 0"
    })
    void routesLeaveLinksThatRetrainAndComeBackWithTheirRate(String engine, String spec, int lmc) {
        RoutePlanner planner = Planners.of(Planners.policy(engine).withLmc(lmc));
        Topology slow = generate(spec + ",slow=0.02");
        RoutePlan before = planner.fresh(generate(spec));
        long unmoved = ChannelLoads.of(new UnicastTables(planner.destinations(slow), tables(before)))
                .worst();

        RoutePlan after = planner.repair(before, slow);

        assertThat(after.origin()).isEqualTo(RoutePlan.Origin.REPAIRED);
        assertThat(after.routing().tables().graph().hasEqualRates()).isFalse();
        assertThat(loads(after.routing()).worst()).isLessThan(unmoved * 2 / 3);
        assertThat((double) loads(after.routing()).worst())
                .isLessThan(1.25 * loads(planner.fresh(slow).routing()).worst());
        assertThat(tables(planner.repair(after, generate(spec)))).isDeepEqualTo(tables(before));
    }

    @ParameterizedTest
    @CsvSource({"dfsssp, 8", "nue, 4"})
    void severalVlsDoNoWorseOnSlowLinksThanOne(String engine, int vls) {
        Topology slow = generate("dragonfly:4:2:2,slow=0.02");

        RoutePlan several = Planners.of(Planners.policy(engine).withMaxVls(vls)).fresh(slow);

        assertThat(several.refusals()).isEmpty();
        assertThat(loads(several.routing()).worst())
                .isLessThanOrEqualTo(loads(AUTO.fresh(slow).routing()).worst());
    }

    @Test
    void aLinkThatIsSeenDownOnItsWayToEachRateStillBringsTheTablesFromBefore() {
        Topology slow = generate("fattree3:8,slow=0.004");
        Destinations destinations = AUTO.destinations(slow);
        Link retraining = destinations.graph().link(SlowLinks.in(destinations).nextSetBit(0));
        Set<Link> dead = Set.of(destinations.graph().link(90));
        Topology fast = generate("fattree3:8").without(dead, Set.of());
        Topology down = fast.without(Set.of(retraining), Set.of());
        RoutePlan before = AUTO.repair(AUTO.fresh(generate("fattree3:8")), fast);

        RoutePlan narrow = AUTO.repair(AUTO.repair(before, down), slow.without(dead, Set.of()));
        RoutePlan back = AUTO.repair(AUTO.repair(narrow, down), fast);

        SwitchGraph graph = narrow.routing().tables().graph();
        int channel = graph.channel(
                graph.indexOf(retraining.a().node()), retraining.a().number());
        assertThat(loads(narrow.routing()).paths(channel)).isBetween(15L, 45L);
        assertThat(tables(back)).isDeepEqualTo(tables(before));
    }

    @Test
    void aLinkThatWasOnlyEverSeenSlowGetsItsShareAtFullRate() {
        RoutePlan slow = AUTO.fresh(generate("fattree2:24,slow=0.004"));
        int channel = SlowLinks.in(slow.routing().tables().destinations()).nextSetBit(0);

        RoutePlan fast = AUTO.repair(slow, generate("fattree2:24"));

        assertThat(loads(slow.routing()).paths(channel)).isLessThan(80);
        assertThat(loads(fast.routing()).paths(channel)).isGreaterThan(240);
    }

    @ParameterizedTest
    @MethodSource("dev.heddle.plan.routing.Samples#seeds")
    void anyRunOfRetrainingsAndCutsStaysSoundAndIsUndone(int seed) {
        Random random = new Random(seed);
        String spec = List.of("fattree3:4", "torus:4x4:2", "random:14:4:2", "dragonfly:3:1:2")
                        .get(seed % 4) + ",seed=" + seed;
        String engine = List.of("auto", "nue", "updn", "dfsssp", "lash").get(seed % 5);
        RoutePlanner planner = Planners.of(Planners.policy(engine).withLmc(seed % 3 / 2));
        RoutePlan first = planner.fresh(generate(spec + ",slow=0.1"));
        RoutePlan plan = first;

        for (int step = 0; step < 4; step++) {
            Topology next = generate(spec + ",slow=0.1" + random.nextInt(10));
            plan = planner.repair(
                    plan,
                    next.without(
                            Set.of(next.links().get(random.nextInt(next.links().size()))), Set.of()));

            assertThat(plan.origin()).isEqualTo(RoutePlan.Origin.REPAIRED);
            assertThat(plan.verdict().isSound()).isTrue();
        }

        assertThat(first.refusals()).noneMatch(refusal -> refusal.reason().contains("failed"));
        assertThat(tables(planner.repair(plan, generate(spec + ",slow=0.1")))).isDeepEqualTo(tables(first));
    }
}
