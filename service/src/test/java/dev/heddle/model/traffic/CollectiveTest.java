package dev.heddle.model.traffic;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.traffic.Collective.Pattern;
import dev.heddle.model.traffic.FlowList.Flow;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CollectiveTest {
    private static List<Guid> rail(int first, int ranks) {
        return LongStream.range(first, first + ranks).mapToObj(Guid::new).toList();
    }

    private static Collective of(Pattern pattern, int ranks) {
        return new Collective(pattern, List.of(rail(0, ranks)));
    }

    private static String arrows(List<Flow> flows) {
        return flows.stream()
                .map(flow -> flow.from().value() + ">" + flow.to().value())
                .collect(joining(" "));
    }

    @Test
    void eachRailRunsByItself() {
        List<List<Guid>> rails = List.of(rail(0, 3), rail(5, 1), rail(7, 2));
        assertThat(arrows(Flows.of(new Collective(Pattern.RING, rails)))).isEqualTo("0>1 1>2 2>0 7>8 8>7");
        assertThat(arrows(Flows.of(new Collective(Pattern.ALL_TO_ALL, rails))))
                .isEqualTo("0>1 0>2 1>2 1>0 2>0 2>1 7>8 8>7");
        assertThat(new Collective(Pattern.RING, rails).ports()).hasSize(6);
    }

    @ParameterizedTest
    @EnumSource
    void flowsAreCountedAndNoPortExceedsItsRate(Pattern pattern) {
        for (int ranks = 0; ranks <= 130; ranks++) {
            Collective traffic = of(pattern, ranks);
            assertThat(Flows.of(traffic)).hasSize((int) traffic.flowCount());
            for (var totals : List.of(Flows.totals(traffic, Flow::from), Flows.totals(traffic, Flow::to))) {
                assertThat(totals).hasSize(ranks < 2 ? 0 : ranks).allSatisfy(total -> {
                    assertThat(total).isLessThan(1 + 1e-9);
                    if (pattern != Pattern.TREE) {
                        assertThat(total).isCloseTo(1, within(1e-9));
                    }
                });
            }
        }
    }

    /** The edges of the first or second tree, from child to parent. */
    private static List<Flow> upwards(int ranks, int tree) {
        List<Flow> flows = Flows.of(of(Pattern.TREE, ranks));
        return IntStream.range(tree * (ranks - 1), (tree + 1) * (ranks - 1))
                .mapToObj(edge -> flows.get(2 * edge))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({
        "8, 1>2 2>4 3>2 4>0 5>6 6>4 7>6, 6>5 5>3 4>5 3>7 2>1 1>3 0>1",
        "7, 1>2 2>4 3>2 4>0 5>6 6>4,     2>3 3>5 4>3 5>1 6>0 0>5"
    })
    void theSecondTreeIsTheFirstMirroredOrShifted(int ranks, String first, String second) {
        assertThat(arrows(upwards(ranks, 0))).isEqualTo(first);
        assertThat(arrows(upwards(ranks, 1))).isEqualTo(second);
    }

    @Test
    void bothTreesAreBinaryAndSpanAllRanks() {
        for (int ranks = 2; ranks <= 130; ranks++) {
            for (int tree = 0; tree < 2; tree++) {
                DisjointSets joined = new DisjointSets(ranks);
                for (Flow edge : upwards(ranks, tree)) {
                    assertThat(joined.join(
                                    (int) edge.from().value(), (int) edge.to().value()))
                            .isTrue();
                }
                Map<Guid, Long> children = upwards(ranks, tree).stream().collect(groupingBy(Flow::to, counting()));
                assertThat(children.values()).allMatch(count -> count <= 2);
            }
            List<Flow> flows = Flows.of(of(Pattern.TREE, ranks));
            assertThat(flows.stream().map(flow -> new Flow(flow.to(), flow.from(), flow.weight())))
                    .containsExactlyInAnyOrderElementsOf(flows);
        }
    }
}
