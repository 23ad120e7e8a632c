package dev.heddle.plan.multicast;

import dev.heddle.model.topology.HopMatrix;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Every switch's merit as a root. The cost is by switches that have members, however many members each has. */
final class RootScores {
    private final int[] farthest;

    /** The measure in whole numbers, so that ties are exact: for the average, the sum of the hops. */
    private final int[] points;

    private final int divisor;

    RootScores(TreeMembers members, HopMatrix hops, RootMeasure measure) {
        farthest = new int[hops.row(members.anySwitch()).length];
        points = measure == RootMeasure.MAX_HOPS ? farthest : new int[farthest.length];
        int count = 0;
        for (TreeMembers.OnSwitch group : members.switches()) {
            byte[] row = hops.row(group.sw());
            int reach = group.reach();
            for (int root = 0; root < row.length; root++) {
                farthest[root] = Math.max(farthest[root], (row[root] & 0xFF) + reach);
            }
            if (measure == RootMeasure.AVERAGE_HOPS) {
                addHops(row, group.ports().length, group.adapters());
            }
            count += group.ports().length;
        }
        divisor = measure == RootMeasure.MAX_HOPS ? 1 : count;
        for (int root = 0; root < points.length; root++) {
            if (!hops.connected(members.anySwitch(), root)) {
                points[root] = Integer.MAX_VALUE;
            }
        }
    }

    private void addHops(byte[] row, int members, int adapters) {
        for (int root = 0; root < row.length; root++) {
            points[root] += (row[root] & 0xFF) * members + adapters;
        }
    }

    double score(int root) {
        return (double) points[root] / divisor;
    }

    boolean isBetter(int root, int other) {
        return points[root] < points[other];
    }

    int betterThan(int root) {
        int count = 0;
        for (int score : points) {
            count += score < points[root] ? 1 : 0;
        }
        return count;
    }

    /** The first of {@link #ranked}, without the cost of sorting. */
    int best(int[] treesRooted) {
        int least = IntStream.of(points).min().orElseThrow();
        return IntStream.range(0, points.length)
                .filter(root -> points[root] == least)
                .boxed()
                .min(order(treesRooted))
                .orElseThrow();
    }

    List<Integer> ranked(int[] treesRooted) {
        return IntStream.range(0, points.length)
                .filter(root -> points[root] != Integer.MAX_VALUE)
                .boxed()
                .sorted(order(treesRooted))
                .toList();
    }

    /** Of roots with equal scores, the shallower comes first, then the one that fewer trees have as their root. */
    private Comparator<Integer> order(int[] treesRooted) {
        return Comparator.<Integer>comparingInt(root -> points[root])
                .thenComparingInt(root -> farthest[root])
                .thenComparingInt(root -> treesRooted[root])
                .thenComparingInt(root -> root);
    }
}
