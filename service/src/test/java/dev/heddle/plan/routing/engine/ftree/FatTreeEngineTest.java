package dev.heddle.plan.routing.engine.ftree;

import static dev.heddle.plan.routing.Samples.generate;
import static dev.heddle.plan.routing.Samples.leavesAndSpines;
import static dev.heddle.plan.routing.Samples.loads;
import static dev.heddle.plan.routing.Samples.soundly;
import static dev.heddle.plan.routing.Samples.stretch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.Samples;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.sssp.Fabrics;
import dev.heddle.plan.routing.engine.updown.UpDownEngine;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FatTreeEngineTest {
    private static final FatTreeEngine FTREE = new FatTreeEngine(List.of(), List.of(), List.of());

    /** The most flows on one channel when every host sends to the one a fixed distance on, over all distances. */
    private static int shiftContention(Routing routing, List<Guid> hosts) {
        Destinations destinations = routing.tables().destinations();
        int worst = 0;
        for (int shift = 1; shift < hosts.size(); shift++) {
            int[] flows = new int[destinations.graph().channelCount()];
            for (int from = 0; from < hosts.size(); from++) {
                int source = destinations.switchOf(destinations.indexOf(hosts.get(from)));
                int destination = destinations.indexOf(hosts.get((from + shift) % hosts.size()));
                for (int channel : Fabrics.path(routing.tables(), source, destination)) {
                    worst = Math.max(worst, ++flows[channel]);
                }
            }
        }
        return worst;
    }

    static Stream<Topology> fullTrees() {
        return Stream.of(
                generate("fattree2:8"),
                generate("fattree2:12,shuffle"),
                generate("fattree3:8"),
                generate("fattree3:8,shuffle,seed=5"),
                generate("fattree3:8:3,shuffle"),
                leavesAndSpines(5, 3, 2, 6).build(),
                leavesAndSpines(6, 6, 1, 4).build(),
                Samples.podsWithAggregationNodes().build());
    }

    @ParameterizedTest
    @MethodSource("fullTrees")
    void shiftTrafficInHostOrderMeetsNoContention(Topology tree) {
        Routing routing = soundly(FTREE, tree);
        assertThat(routing.rationale().hostOrder()).doesNotHaveDuplicates().isNotEmpty();
        assertThat(shiftContention(routing, routing.rationale().hostOrder())).isEqualTo(1);
    }

    @Test
    void updnDoesNotKeepShiftTrafficApartOnAShuffledTree() {
        Topology tree = generate("fattree3:8,shuffle,seed=5");
        List<Guid> order = soundly(FTREE, tree).rationale().hostOrder();
        assertThat(shiftContention(soundly(new UpDownEngine(List.of()), tree), order))
                .isGreaterThan(1);
    }

    @Test
    void ranksATreeWithHostsOnASpineAndAnEmptyLeaf() {
        TestFabric fabric = leavesAndSpines(6, 3, 1, 6).hosts("spine1", 4).switches("empty");
        IntStream.range(0, 3).forEach(spine -> fabric.link("empty", "spine" + spine));
        Routing routing = soundly(FTREE, fabric.build());
        assertThat(routing.rationale().shape()).isEqualTo("2-level tree");
        assertThat(routing.rationale().roots())
                .containsExactly(fabric.guid("spine0"), fabric.guid("spine1"), fabric.guid("spine2"));
        assertThat(stretch(routing)).isEqualTo(1);
    }

    @Test
    void ranksATreeWithHostsOnACoreAndAnEmptyPod() {
        TestFabric fabric = Samples.podsWithAggregationNodes().hosts("core4", 1);
        IntStream.range(0, 27).forEach(host -> fabric.host("more" + host, "leaf" + (3 + host / 3)));
        Set<Guid> firstPod = Set.copyOf(IntStream.range(0, 9)
                .mapToObj(host -> fabric.guid("leaf" + host / 3 + "-h" + host % 3))
                .toList());
        Routing routing = soundly(FTREE, fabric.build().without(Set.of(), firstPod));
        assertThat(routing.rationale().shape()).isEqualTo("3-level tree");
        assertThat(routing.rationale().roots()).hasSize(9);
    }

    @Test
    void spreadsTheHostThatAMissingUplinkLeavesOver() {
        Topology full = generate("fattree2:16");
        SwitchGraph graph = SwitchGraph.of(full);
        Link uplink = graph.link(graph.firstChannel(0));
        // Each of the seven uplinks that are left carries 8/7 of 120 paths at best; sharing one would give 240.
        assertThat(loads(soundly(FTREE, full.without(Set.of(uplink), Set.of()))).worst())
                .isLessThan(160);
    }

    @Test
    void doesNotOverloadTheLastOfTwoParallelCables() {
        TestFabric fabric = leavesAndSpines(12, 4, 2, 8);
        SwitchGraph graph = SwitchGraph.of(fabric.build());
        Link uplink = graph.link(graph.firstChannel(graph.indexOf(fabric.guid("leaf3"))));
        assertThat(loads(soundly(FTREE, fabric.build().without(Set.of(uplink), Set.of())))
                        .worst())
                .isLessThan(120);
    }

    @Test
    void balancesADegradedTreeBetterThanUpdn() {
        Topology degraded = generate("fattree3:12,fail=0.05,shuffle");
        Routing routing = soundly(FTREE, degraded);
        assertThat(loads(routing).worst() * 5 / 4)
                .isLessThan(
                        loads(soundly(new UpDownEngine(List.of()), degraded)).worst());
        assertThat(stretch(routing)).isEqualTo(1);
    }

    /** A core that has lost a pod needs a valley, which must not cost the spine in it all its uplinks but one. */
    @Test
    void detoursOfSwitchesDoNotNarrowTheRoutesOfHosts() {
        long intact = 3456 - 12;
        assertThat(loads(soundly(FTREE, generate("fattree3:24,fail=0.1"))).worst())
                .isLessThan(2 * intact);
    }

    @Test
    void ranksFromTheRootList() {
        TestFabric fabric = leavesAndSpines(4, 3, 1, 3);
        List<Guid> roots = List.of(fabric.guid("spine0"), fabric.guid("spine2"));
        Routing routing = soundly(new FatTreeEngine(roots, List.of(), List.of()), fabric.build());
        assertThat(routing.rationale().roots()).isEqualTo(roots);
    }

    /** Each leaf has four hosts on two uplinks, so only two of them can have a path of their own. */
    @Test
    void listedComputeNodesAndIoNodesAreEachKeptApart() {
        TestFabric fabric = leavesAndSpines(4, 2, 1, 4);
        List<Guid> compute = hosts(fabric, 0, 2);
        List<Guid> io = hosts(fabric, 1, 3);
        Routing routing = soundly(new FatTreeEngine(List.of(), compute, io), fabric.build());
        assertThat(routing.rationale().hostOrder()).isEqualTo(compute);
        assertThat(shiftContention(routing, compute)).isEqualTo(1);
        assertThat(shiftContention(routing, io)).isEqualTo(1);
        assertThat(shiftContention(soundly(FTREE, fabric.build()), compute)).isEqualTo(2);
        Routing ioAlone = soundly(new FatTreeEngine(List.of(), List.of(), io), fabric.build());
        assertThat(ioAlone.rationale().hostOrder()).isEqualTo(compute);
    }

    private static List<Guid> hosts(TestFabric fabric, int first, int second) {
        return IntStream.range(0, 8)
                .mapToObj(i -> fabric.portGuid("leaf" + i / 2 + "-h" + (i % 2 == 0 ? first : second)))
                .toList();
    }

    @Test
    void givesTheLidsOfAPortDifferentPathsAndKeepsBaseLidsBalanced() {
        Routing routing = soundly(FTREE, Samples.task(generate("fattree3:8,shuffle"), 2, 1));
        assertThat(Fabrics.diversity(routing.tables())).isEqualTo(1);
        assertThat(shiftContention(routing, routing.rationale().hostOrder())).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mesh:6x6:2", "torus:5x5:1", "dragonfly:4:2:2", "random:40:6:2"})
    void saysWhyAFabricIsNoTree(String spec) {
        assertThatThrownBy(() -> soundly(FTREE, generate(spec)))
                .isInstanceOf(UnfitFabricException.class)
                .hasMessageMatching("the fabric is not a tree: \\d+% of its .*");
    }
}
