package dev.heddle.util.collect;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class SortedTreeTest {
    @Test
    void behavesAsATreeMapAndLeavesEarlierVersionsAlone() {
        Random random = new Random(1);
        NavigableMap<Integer, Integer> expected = new TreeMap<>();
        SortedTree<Integer, Integer> tree = SortedTree.empty();
        for (int step = 0; step < 3000; step++) {
            SortedTree<Integer, Integer> earlier = tree;
            List<Integer> earlierValues = List.copyOf(expected.values());
            int key = random.nextInt(200);
            if (random.nextInt(5) < 3) {
                expected.put(key, step);
                tree = tree.with(key, step);
            } else {
                expected.remove(key);
                tree = tree.without(key);
            }
            int probe = random.nextInt(200);
            assertThat(List.copyOf(earlier.values())).isEqualTo(earlierValues);
            assertThat(tree.size()).isEqualTo(expected.size());
            assertThat(tree.get(probe).orElse(null)).isEqualTo(expected.get(probe));
            assertThat(tree.from(probe).toList())
                    .isEqualTo(List.copyOf(expected.tailMap(probe).values()));
        }
    }

    @Test
    void staysShallowWhenKeysComeAndGoInOrder() {
        SortedTree<Integer, Integer> tree = SortedTree.empty();
        for (int key = 0; key < 20_000; key++) {
            tree = tree.with(key, key).without(key - 10_000);
        }
        assertThat(tree.size()).isEqualTo(10_000);
        assertThat(tree.height()).isLessThanOrEqualTo(19);
    }
}
