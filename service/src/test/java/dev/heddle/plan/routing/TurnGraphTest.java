package dev.heddle.plan.routing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnGraphTest {
    private record Turn(int from, int to) {}

    /** Fifteen VLs on five ports need more than one word of successors. */
    @ParameterizedTest
    @CsvSource({"torus:3x3:1, 1, 1", "random:12:4:1, 1, 2", "fattree2:6, 2, 3", "hyperx:6:1, 15, 4"})
    void agreesWithAPlainSearchForCycles(String spec, int vls, int seed) {
        SwitchGraph graph = SwitchGraph.of(Samples.generate(spec));
        Random random = new Random(seed);
        TurnGraph turns = new TurnGraph(graph, vls);
        List<Turn> model = new ArrayList<>();
        int refused = 0;
        for (int step = 0; step < 1200; step++) {
            Turn turn = anyTurn(graph, turns, vls, random);
            if (model.contains(turn) && random.nextBoolean()) {
                turns.remove(turn.from, turn.to);
                model.remove(turn);
            } else {
                boolean safe = !reaches(model, turn.to, turn.from);
                TurnGraph inBulk = turns.copy();
                inBulk.addUnchecked(turn.from, turn.to);
                assertThat(inBulk.sort()).isEqualTo(safe);
                assertThat(turns.tryAdd(turn.from, turn.to)).isEqualTo(safe);
                refused += safe ? 0 : 1;
                if (safe && !model.contains(turn)) {
                    model.add(turn);
                }
            }
            assertThat(turns.contains(turn.from, turn.to)).isEqualTo(model.contains(turn));
            assertThat(model).allMatch(each -> turns.rank(each.from) < turns.rank(each.to));
        }
        assertThat(refused).isPositive();
    }

    private static Turn anyTurn(SwitchGraph graph, TurnGraph turns, int vls, Random random) {
        int in = random.nextInt(graph.channelCount());
        int out = graph.firstChannel(graph.target(in)) + random.nextInt(graph.degree(graph.target(in)));
        return new Turn(turns.vertex(in, random.nextInt(vls)), turns.vertex(out, random.nextInt(vls)));
    }

    private static boolean reaches(List<Turn> turns, int from, int to) {
        Set<Integer> seen = new HashSet<>(Set.of(from));
        for (Deque<Integer> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
            int vertex = open.remove();
            for (Turn turn : turns) {
                if (turn.from == vertex && seen.add(turn.to)) {
                    open.add(turn.to);
                }
            }
        }
        return seen.contains(to);
    }
}
