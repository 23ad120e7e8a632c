package dev.heddle.plan.routing.repair;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.loads;
import static dev.heddle.plan.routing.Samples.rows;
import static dev.heddle.plan.routing.Samples.stretch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutePlan;
import dev.heddle.plan.RoutePlan.Origin;
import dev.heddle.plan.RoutePlanner;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RepairTest {
    private static final Topology TREE = generate("fattree3:8");
    private static final SwitchGraph GRAPH = SwitchGraph.of(TREE);
    private static final RoutePlanner AUTO = Planners.of(RoutingPolicy.DEFAULT);

    private static Topology cut(Topology topology, Link... links) {
        return topology.without(Set.of(links), Set.of());
    }

    private static Topology remove(Topology topology, Guid node) {
        return topology.without(Set.of(), Set.of(node));
    }

    private static List<Guid> hosts(Topology topology) {
        return topology.nodes().stream()
                .filter(node -> !node.isSwitch())
                .map(Node::guid)
                .toList();
    }

    private static byte[][] tables(RoutePlan plan) {
        return rows(plan.routing().tables());
    }

    /** By switch and destination GUID, so that tables of different fabrics compare. */
    private static Map<List<Guid>, Integer> entries(RoutePlan plan) {
        UnicastTables tables = plan.routing().tables();
        Destinations destinations = tables.destinations();
        Map<List<Guid>, Integer> entries = new HashMap<>();
        for (int sw = 0; sw < tables.graph().switchCount(); sw++) {
            for (int destination = 0; destination < destinations.count(); destination++) {
                entries.put(
                        List.of(
                                tables.graph().node(sw).guid(),
                                destinations.endPort(destination).guid()),
                        tables.port(sw, destination));
            }
        }
        return entries;
    }

    private static void assertKeeps(RoutePlan larger, RoutePlan smaller) {
        assertThat(entries(larger).entrySet().containsAll(entries(smaller).entrySet()))
                .isTrue();
    }

    private static void assertSameServiceLevels(RoutePlan before, RoutePlan after) {
        SwitchGraph all = before.routing().tables().graph();
        SwitchGraph now = after.routing().tables().graph();
        for (int from = 0; from < now.switchCount(); from++) {
            for (int to = 0; to < now.switchCount(); to++) {
                int expected = before.routing()
                        .vls()
                        .serviceLevel(
                                all.indexOf(now.node(from).guid()),
                                all.indexOf(now.node(to).guid()));
                assertThat(after.routing().vls().serviceLevel(from, to)).isEqualTo(expected);
            }
        }
    }

    /** Some of these cables are in the flood tree, and some carry all traffic between the spines of different planes. */
    @Test
    void anyCutInATreeMovesOnlyBrokenRoutesAndSpreadsThem() {
        RoutePlan before = AUTO.fresh(TREE);
        for (int channel = 0; channel < GRAPH.channelCount(); channel += channel < 8 ? 1 : 13) {
            RoutePlan after = AUTO.repair(before, cut(TREE, GRAPH.link(channel)));
            assertThat(after.origin()).isEqualTo(Origin.REPAIRED);
            assertThat(after.engine()).isEqualTo("ftree");
            assertOnlyBrokenRoutesMoved(
                    before.routing().tables(), after.routing().tables(), channel);
            // Three cables do the work of four, which is 166 paths each at best.
            assertThat(loads(after.routing()).worst()).isLessThanOrEqualTo(190);
            assertThat(stretch(after.routing())).isEqualTo(1);
        }
    }

    private static void assertOnlyBrokenRoutesMoved(UnicastTables before, UnicastTables after, int channel) {
        for (int sw = 0; sw < GRAPH.switchCount(); sw++) {
            for (int destination = 0; destination < before.destinations().count(); destination++) {
                if (before.port(sw, destination) != after.port(sw, destination)) {
                    assertThat(Fabrics.path(before, sw, destination)).containsAnyOf(channel, GRAPH.reverse(channel));
                }
            }
        }
    }

    @Test
    void aHostThatRebootsMovesNoRouteAndGetsItsOwnBackEvenWhileALinkIsDown() {
        Topology degraded = cut(TREE, GRAPH.link(0));
        RoutePlan before = AUTO.repair(AUTO.fresh(TREE), degraded);
        for (Guid host : hosts(TREE).subList(0, 5)) {
            RoutePlan away = AUTO.repair(before, remove(degraded, host));
            assertKeeps(before, away);
            assertThat(away.routing().rationale().hostOrder()).hasSize(127);
            RoutePlan back = AUTO.repair(away, degraded);
            assertThat(tables(back)).isDeepEqualTo(tables(before));
            assertThat(back.routing().rationale()).isEqualTo(before.routing().rationale());
        }
    }

    @ParameterizedTest
    @CsvSource({"ftree, fattree3:8", "nue, random:30:4:2", "lash, torus:5x5:2", "torus-2QoS, torus:5x5:2"})
    void aHostThatWasNeverSeenMovesNoRoute(String engine, String spec) {
        RoutePlanner planner = Planners.of(Planners.policy(engine));
        Topology all = generate(spec);
        RoutePlan before = planner.fresh(remove(all, hosts(all).get(7)));
        RoutePlan after = planner.repair(before, all);
        assertThat(after.origin()).isEqualTo(Origin.REPAIRED);
        assertKeeps(after, before);
    }

    @Test
    void aSwitchThatReturnsBeforeItsHostsEndsWithTheTablesFromBefore() {
        RoutePlan before = AUTO.fresh(TREE);
        Set<Guid> itsHosts = Set.copyOf(hosts(TREE).subList(0, 4));
        Topology bare = TREE.without(Set.of(), itsHosts);
        RoutePlan gone = AUTO.repair(before, remove(bare, GRAPH.node(0).guid()));
        assertThat(tables(AUTO.repair(AUTO.repair(gone, bare), TREE))).isDeepEqualTo(tables(before));
    }

    @Test
    void oneOfTwoLinksGetsItsShareBackWhileTheOtherIsStillDown() {
        RoutePlan plan = AUTO.fresh(TREE);
        plan = AUTO.repair(plan, cut(TREE, GRAPH.link(9)));
        plan = AUTO.repair(plan, cut(TREE, GRAPH.link(9), GRAPH.link(70)));
        plan = AUTO.repair(plan, cut(TREE, GRAPH.link(70)));
        assertThat(loads(plan.routing()).load(9)).isGreaterThanOrEqualTo(120);
    }

    @Test
    void aLinkThatWasNeverSeenGetsItsShareWithoutMovingMuchElse() {
        RoutePlanner planner = Planners.of(Planners.policy("nue").withMaxVls(2));
        RoutePlan before = planner.fresh(cut(TREE, GRAPH.link(9)));
        RoutePlan after = planner.repair(before, TREE);
        assertThat(after.origin()).isEqualTo(Origin.REPAIRED);
        assertThat(loads(after.routing()).load(9)).isBetween(80L, 160L);
        assertThat(loads(after.routing()).load(GRAPH.reverse(9))).isBetween(80L, 160L);
        assertThat(RouteChanges.between(
                                before.routing().tables(), after.routing().tables())
                        .forAdapters())
                .isLessThan(200);
    }

    @Test
    void aClusterThatIsSwitchedOnAfterItsManagerIsRoutedAfresh() {
        List<Guid> hosts = hosts(TREE);
        RoutePlan early = AUTO.fresh(TREE.without(Set.of(), Set.copyOf(hosts.subList(1, hosts.size()))));
        assertThat(tables(AUTO.repair(early, TREE))).isDeepEqualTo(tables(AUTO.fresh(TREE)));
    }

    @Test
    void aPlanFromAnotherPolicyIsReplaced() {
        assertThat(Planners.of(Planners.policy("dnup"))
                        .repair(AUTO.fresh(TREE), TREE)
                        .engine())
                .isEqualTo("dnup");
    }

    @Test
    void tablesWithAnAcceptedCreditLoopAreRepairedToo() {
        RoutePlanner planner = Planners.of(Planners.policy("minhop").withAllowCreditLoops(true));
        Topology torus = generate("torus:5x5:1");
        RoutePlan after = planner.repair(
                planner.fresh(torus), cut(torus, SwitchGraph.of(torus).link(0)));
        assertThat(after.origin()).isEqualTo(Origin.REPAIRED);
        assertThat(after.verdict().totals().unreachablePairs()).isZero();
    }

    @Test
    void torusRoutingKeepsItsEngineAndServiceLevels() {
        RoutePlanner planner = Planners.of(RoutingPolicy.DEFAULT.withMaxVls(8));
        Topology torus = generate("torus:5x5:1,shuffle");
        RoutePlan before = planner.fresh(torus);
        RoutePlan after =
                planner.repair(before, remove(torus, torus.switches().get(0).guid()));
        assertThat(after.engine()).isEqualTo("torus-2QoS");
        assertSameServiceLevels(before, after);
    }

    @ParameterizedTest
    @MethodSource("dev.heddle.plan.routing.Samples#seeds")
    void anyRunOfFailuresIsRepairedAndUndone(int seed) {
        Random random = new Random(seed);
        Topology whole = seed % 5 == 0 ? Samples.podsWithAggregationNodes().build() : Fabrics.arbitrary(seed);
        String engine = List.of("auto", "updn", "nue", "dfsssp", "lash", "minhop", "dnup")
                .get(seed % 7);
        RoutingPolicy policy = Planners.policy(engine).withLmc(seed % 11 / 10);
        RoutePlanner planner = Planners.of(policy);
        RoutePlan first = planner.fresh(whole);
        List<Link> links = whole.links();
        Set<Link> down = new HashSet<>();
        RoutePlan plan = first;
        for (int step = 0; step < 5 && !links.isEmpty(); step++) {
            down.stream().sorted().findFirst().ifPresent(down::remove);
            random.ints(2, 0, links.size()).mapToObj(links::get).forEach(down::add);
            Set<Guid> off = random.ints(step % 2, 0, whole.switches().size())
                    .mapToObj(sw -> whole.switches().get(sw).guid())
                    .collect(Collectors.toSet());
            plan = planner.repair(plan, whole.without(down, off));
            assertThat(plan.origin()).isEqualTo(Origin.REPAIRED);
            assertThat(plan.verdict().isSound()).isTrue();
            assertSameServiceLevels(first, plan);
        }
        assertThat(tables(planner.repair(plan, whole))).isDeepEqualTo(tables(first));
    }
}
