package dev.heddle.plan.routing.engine.updown;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.loads;
import static dev.heddle.plan.routing.Samples.soundly;
import static dev.heddle.plan.routing.Samples.stretch;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UpDownEngineTest {
    private static final UpDownEngine UPDN = new UpDownEngine(List.of());

    private static List<String> roots(Routing routing) {
        Topology topology = routing.tables().graph().topology();
        return routing.rationale().roots().stream()
                .map(root -> topology.node(root).orElseThrow().description())
                .toList();
    }

    @Test
    void findsTheCoresThoughEverySwitchHasAnAggregationNodeAndSomeHostsHangFromAManagementLeaf() {
        TestFabric fabric = Samples.podsWithAggregationNodes();
        fabric.switches("mspine", "mleaf")
                .link("mspine", "core0")
                .link("mleaf", "mspine")
                .hosts("mleaf", 1);
        assertThat(roots(soundly(UPDN, fabric.build()))).hasSize(9).allMatch(name -> name.startsWith("core"));
    }

    @Test
    void passesOverLeavesWhoseHistogramAlsoHasOneBar() {
        Topology manyLeaves = Samples.leavesAndSpines(24, 2, 1, 1).build();
        assertThat(roots(soundly(UPDN, manyLeaves))).containsExactly("spine0", "spine1");
    }

    @Test
    void keepsDegradedRootsAmongTheRoots() {
        assertThat(roots(soundly(UPDN, generate("fattree2:16,fail=0.1")))).hasSize(8);
    }

    @Test
    void ranksAFabricThatIsNoTreeFromItsCentre() {
        TestFabric line =
                new TestFabric().switches("a", "b", "c").link("a", "b").link("b", "c");
        line.hosts("a", 2).hosts("b", 2).hosts("c", 2);
        assertThat(roots(soundly(UPDN, line.build()))).containsExactly("b");
    }

    @Test
    void takesRootsByTheGuidOfASwitchOrOfAnAdapterOnIt() {
        TestFabric fabric = Samples.leavesAndSpines(4, 3, 1, 2);
        List<Guid> listed =
                List.of(fabric.guid("spine1"), fabric.portGuid("leaf2-h0"), fabric.guid("leaf3-h1"), new Guid(7));
        assertThat(roots(soundly(new UpDownEngine(listed), fabric.build())))
                .containsExactlyInAnyOrder("spine1", "leaf2", "leaf3");
    }

    @Test
    void saysSoWhenNoListedRootIsPresent() {
        Routing routing = soundly(new UpDownEngine(List.of(new Guid(7))), generate("fattree2:4"));
        assertThat(routing.rationale().explanation()).startsWith("No listed root");
    }

    @Test
    void takesALongerWayWhereTheShortestGoesDownAndThenUp() {
        assertThat(stretch(soundly(UPDN, generate("torus:6:1")))).isGreaterThan(1);
    }

    @Test
    void reachingEverySwitchCostsAFullTreeNoBalance() {
        Routing routing = soundly(UPDN, generate("fattree3:8"));
        assertThat(loads(routing).worst()).isEqualTo(128 - 4);
        assertThat(stretch(routing)).isEqualTo(1);
    }

    /** Each leaf has two cables into each of two chassis, so the pivot's cables into one chassis form a ring. */
    @Test
    void thePivotLeafKeepsAllItsUplinksIntoDirectors() {
        TestFabric fabric = new TestFabric();
        for (String chassis : List.of("x", "y")) {
            fabric.switches(chassis + "top0", chassis + "top1");
            for (int card = 0; card < 4; card++) {
                fabric.switches(chassis + card)
                        .link(chassis + card, chassis + "top0")
                        .link(chassis + card, chassis + "top1");
            }
        }
        for (int leaf = 0; leaf < 4; leaf++) {
            fabric.switches("leaf" + leaf).hosts("leaf" + leaf, 4);
            for (String card : leaf < 2 ? List.of("x0", "x1", "y0", "y1") : List.of("x2", "x3", "y2", "y3")) {
                fabric.link("leaf" + leaf, card);
            }
        }
        Routing routing = soundly(UPDN, fabric.build());
        SwitchGraph graph = routing.tables().graph();
        assertThat(IntStream.range(0, graph.channelCount())
                        .filter(channel ->
                                graph.node(graph.source(channel)).description().startsWith("leaf"))
                        .mapToLong(loads(routing)::load))
                .containsOnly(12L);
    }

    @Test
    void aPortThatIsBehindDoesNotGetAllTheHostsOfOneLeaf() {
        long oneHost = 432 - 6;
        assertThat(loads(soundly(UPDN, generate("fattree3:12,fail=0.02,shuffle")))
                        .worst())
                .isLessThan(3 * oneHost);
    }

    @Test
    void givesTheLidsOfAPortDifferentPaths() {
        Routing routing = soundly(UPDN, Samples.task(generate("fattree3:6,shuffle"), 1, 1));
        assertThat(Fabrics.diversity(routing.tables())).isEqualTo(1);
    }

    @Test
    void sendsASecondLidToAnotherSwitchBeforeAParallelCable() {
        TestFabric fabric =
                new TestFabric().switches("a", "b", "x", "y").hosts("a", 4).hosts("b", 4);
        List.of("x", "x", "y", "y").forEach(spine -> fabric.link("a", spine).link("b", spine));
        RoutingTask task = Samples.task(fabric.build(), 1, 1);
        Routing routing = soundly(UPDN, task);
        SwitchGraph graph = task.graph();
        int a = graph.indexOf(fabric.guid("a"));
        for (int host = 0; host < 4; host++) {
            int base = task.destinations().indexOf(fabric.portGuid("b-h" + host));
            assertThat(graph.target(routing.tables().channel(a, base)))
                    .isNotEqualTo(graph.target(routing.tables().channel(a, base + 1)));
        }
    }

    /** From the root "top", the middle switch is below both ends; by distance from hosts it is above them. */
    @Test
    void dnupRanksFromTheHostsWhereUpdnRanksFromRoots() {
        TestFabric fabric = new TestFabric()
                .switches("top", "middle", "a", "b")
                .hosts("a", 2)
                .hosts("b", 2);
        fabric.link("a", "top").link("b", "top").link("a", "middle").link("b", "middle");
        Routing fromRoot = soundly(new UpDownEngine(List.of(fabric.guid("top"))), fabric.build());
        Routing fromHosts = soundly(new DownUpEngine(), fabric.build());
        assertThat(loads(fromRoot).worst()).isEqualTo(4);
        assertThat(loads(fromHosts).worst()).isEqualTo(2);
        assertThat(fromHosts.rationale().roots()).isEmpty();
    }
}
