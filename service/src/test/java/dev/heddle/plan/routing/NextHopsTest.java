package dev.heddle.plan.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.engine.updown.Orientation;
import dev.heddle.plan.routing.engine.updown.TreeShape;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NextHopsTest {
    @ParameterizedTest
    @ValueSource(strings = {"fattree3:8,fail=0.2,shuffle", "torus:13x11:1,fail=0.45", "random:70:4:1"})
    void choicesHoldExactlyTheChannelsThatLeadNearer(String spec) {
        SwitchGraph graph = SwitchGraph.of(Samples.generate(spec));
        HopMatrix hops = HopMatrix.of(graph);
        NextHops nextHops = NextHops.shortest(graph, hops);
        IntStream.range(0, graph.switchCount()).forEach(sw -> {
            int[][] found = new int[graph.switchCount()][0];
            nextHops.choices(sw)
                    .forEach(choice ->
                            Arrays.stream(choice.targets()).forEach(target -> found[target] = choice.channels()));
            int[][] expected = new int[found.length][];
            Arrays.setAll(
                    expected,
                    target -> IntStream.range(graph.firstChannel(sw), graph.endChannel(sw))
                            .filter(channel -> hops.between(graph.target(channel), target) < hops.between(sw, target))
                            .toArray());
            assertThat(found).isDeepEqualTo(expected);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"fattree3:8,shuffle", "fattree3:8,fail=0.2,shuffle", "mesh:70:1"})
    void aSwitchIsTransitIfANeighbourMaySendItTrafficForAnother(String spec) {
        RoutingTask task = Samples.task(Samples.generate(spec), 0, 1);
        SwitchGraph graph = task.graph();
        NextHops nextHops =
                new Orientation(task.destinations(), TreeShape.of(task).heights()).nextHops();
        int[] passed = IntStream.range(0, graph.channelCount())
                .filter(channel -> IntStream.range(0, graph.switchCount())
                        .anyMatch(target -> target != graph.target(channel) && nextHops.allows(channel, target)))
                .map(graph::target)
                .distinct()
                .sorted()
                .toArray();

        assertThat(IntStream.range(0, graph.switchCount())
                        .filter(nextHops::isTransit)
                        .toArray())
                .isEqualTo(passed)
                .hasSizeLessThan(graph.switchCount());
    }
}
