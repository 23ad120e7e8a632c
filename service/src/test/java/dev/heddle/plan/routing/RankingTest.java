package dev.heddle.plan.routing;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RankingTest {
    private static final int VERTICES = 40;

    /** With few anchors the gaps beside them run out again and again. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, VERTICES})
    void agreesWithAList(int anchors) {
        Random random = new Random(anchors);
        Ranking ranking = new Ranking(VERTICES);
        List<Integer> model =
                new ArrayList<>(IntStream.range(0, VERTICES).boxed().toList());
        for (int step = 0; step < 2000; step++) {
            int anchor = random.nextInt(anchors);
            int[] moved = random.ints(3, 0, VERTICES)
                    .filter(vertex -> vertex != anchor)
                    .distinct()
                    .toArray();
            List<Integer> inOrder =
                    model.stream().filter(Ints.asList(moved)::contains).toList();
            model.removeAll(inOrder);
            if (random.nextBoolean()) {
                ranking.moveAfter(anchor, moved, moved.length);
                model.addAll(model.indexOf(anchor) + 1, inOrder);
            } else {
                ranking.moveBefore(anchor, moved, moved.length);
                model.addAll(model.indexOf(anchor), inOrder);
            }

            assertThat(model.stream().mapToInt(ranking::of).toArray())
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
    }
}
