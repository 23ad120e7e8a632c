package dev.heddle.plan.routing.engine.lattice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Samples;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MeshAnalysisTest {
    @ParameterizedTest
    @CsvSource({
        "2M, chain of 2",
        "7M, chain of 7",
        "9T, ring of 9",
        "6C, complete graph of 6",
        "3M 3M, 3x3 mesh",
        "4M 4M, 4x4 mesh",
        "2M 8M, 8x2 mesh",
        "3M 5M 4M, 5x4x3 mesh",
        "3T 3T 3T, 3x3x3 torus",
        "4T 6T, 6x4 torus",
        "2T 5T 4T, 5x4x2 torus",
        "5T 6T 7T, 7x6x5 torus",
        "5T 3T 3T 3T, 5x3x3x3 torus",
        "6T 5M, 6Tx5M torus",
        "3T 4M 5M, 5Mx4Mx3T torus",
        "2M 2M 2M, 3-dimensional hypercube",
        "4T 4T 4T, 6-dimensional hypercube (4x4x4 torus)",
        "4C 4C, 4x4 HyperX",
        "8C 3C 2C, 8x3x2 HyperX",
        "5C 6T, 6Tx5C lattice"
    })
    void namesTheShapeWhateverTheGuidsPortsAndParallelLinks(String radices, String name) {
        for (int seed = 0; seed < 3; seed++) {
            Lattice lattice = MeshAnalysis.require(new Grid(radices, 1 + seed % 2, 1, seed).task(1));
            assertThat(lattice.describe()).isEqualTo(name);
            assertEmbedded(lattice);
            assertEmbedded(lattice.withRingsOfFour());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"6T 6T", "7M 6M", "5T 4T 3T", "4T 4T 4T", "6T 5M 3M", "7C 5C", "4C 4C 4C", "8T 6T 2T"})
    void seesThroughMissingLinksAndAMissingSwitch(String radices) {
        for (int seed = 1; seed <= 10; seed++) {
            Grid grid = Grid.shuffled(radices, seed);
            String name = MeshAnalysis.require(grid.task(1)).name();
            grid.cutAtRandom(3, seed).remove(grid.names().get(seed));
            Lattice lattice = MeshAnalysis.require(grid.task(1));
            assertThat(lattice.describe()).startsWith(name + " less 1 switch and ");
            assertEmbedded(lattice);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"demo", "fattree2:8", "fattree3:6", "fattree3:8,fail=0.1", "dragonfly:4:2:1", "random:64:6:1"})
    void otherFabricsAreNoLattice(String spec) {
        assertThat(analyse(FabricSpec.parse(spec).topology())).isEmpty();
    }

    @Test
    void aTwistedTorusIsNoLattice() {
        TestFabric builder = new TestFabric();
        IntStream.range(0, 36).forEach(sw -> builder.switches("s" + sw));
        IntStream.range(0, 36)
                .forEach(sw -> builder.link("s" + sw, "s" + (sw + 1) % 36).link("s" + sw, "s" + (sw + 6) % 36));
        assertThat(analyse(builder.build())).isEmpty();
    }

    @Test
    void aFabricInComponentsOrOfOneSwitchIsNoLattice() {
        TestFabric components = new TestFabric().switches("a", "b", "c", "d");
        assertThat(analyse(components.link("a", "b").link("c", "d").build())).isEmpty();
        assertThat(analyse(new TestFabric().switches("a").build())).isEmpty();
        assertThat(analyse(Topology.EMPTY)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"6T 6T 6T", "4T 4T 5M", "5C 5C"})
    void failedLinksMoveNoCoordinate(String radices) {
        Grid grid = Grid.shuffled(radices, 5);
        assertThat(coordinates(grid.cutAtRandom(8, 1).task(1)))
                .isEqualTo(coordinates(grid.repair().task(1)));
    }

    @Test
    void analysesSeveralFabricsAtOnce() {
        List<RoutingTask> tasks = IntStream.range(0, 12)
                .mapToObj(seed -> Grid.shuffled(seed % 2 == 0 ? "6T 5T" : "4M 3M 3M", seed)
                        .task(1))
                .toList();
        assertThat(tasks.parallelStream().map(MeshAnalysisTest::coordinates).toList())
                .isEqualTo(tasks.stream().map(MeshAnalysisTest::coordinates).toList());
    }

    private static Optional<Lattice> analyse(Topology topology) {
        RoutingTask task = Samples.task(topology, 0, 1);
        return MeshAnalysis.of(task.graph(), task.hops());
    }

    private static List<String> coordinates(RoutingTask task) {
        Lattice lattice = MeshAnalysis.require(task);
        return IntStream.range(0, task.graph().switchCount())
                .mapToObj(sw -> Arrays.toString(lattice.coordinates(sw)))
                .toList();
    }

    private static void assertEmbedded(Lattice lattice) {
        SwitchGraph graph = lattice.graph();
        assertThat(lattice.switches()).hasSize(graph.switchCount());
        assertThat(IntStream.range(0, graph.channelCount()))
                .allMatch(channel -> distance(lattice, graph.source(channel), graph.target(channel)) == 1);
    }

    private static int distance(Lattice lattice, int one, int other) {
        return IntStream.range(0, lattice.shape().rank())
                .map(d ->
                        lattice.shape().dimension(d).distance(lattice.coordinate(one, d), lattice.coordinate(other, d)))
                .sum();
    }
}
