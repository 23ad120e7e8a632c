package dev.heddle.plan.routing.engine.dor;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.plan.routing.engine.lattice.Row;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Routes within a row that never turn back towards its root once they have moved away from it. That changes nothing
 * in a whole mesh or HyperX row, and keeps rings and the detours round failed links free of credit loops.
 */
final class UpDownRow {
    private static final int FAR = Integer.MAX_VALUE / 2;

    private final Row row;

    /** The places that the root reaches, nearest first. A step to an earlier one is up. */
    private final int[] ranked;

    /** By the places at its ends, the routes of several hops that begin with a link or take it second. */
    private final int[][] detours;

    /** @param cut the place that ranks last among its equals, so that routes avoid passing through it */
    UpDownRow(Row row, int root, int cut) {
        this.row = row;
        detours = new int[row.length()][row.length()];
        int[] queue = new int[row.length()];
        int[] depth = new int[row.length()];
        Arrays.fill(depth, FAR);
        int size = 0;
        queue[size++] = root;
        depth[root] = 0;
        for (int i = 0; i < size; i++) {
            for (int place = 0; place < depth.length; place++) {
                if (depth[place] == FAR && row.isLinked(queue[i], place)) {
                    depth[place] = depth[queue[i]] + 1;
                    queue[size++] = place;
                }
            }
        }
        // A switch that lacks links ranks late, so that it has many above it to make its detours through.
        ranked = Arrays.stream(queue, 0, size)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(place -> depth[place])
                        .thenComparing(place -> place == cut)
                        .thenComparingLong(place -> -links(row, place)))
                .mapToInt(place -> place)
                .toArray();
    }

    private static long links(Row row, int place) {
        return IntStream.range(0, row.length())
                .filter(other -> row.isLinked(place, other))
                .count();
    }

    int[][] steps() {
        int[][] steps = new int[row.length()][];
        Arrays.setAll(steps, this::towards);
        return steps;
    }

    /** Finds the ways that only go down; then lets each place go up first, unless a route comes down through it. */
    private int[] towards(int goal) {
        int[] next = new int[row.length()];
        int[] hops = new int[row.length()];
        Arrays.fill(next, NONE);
        Arrays.fill(hops, FAR);
        hops[goal] = 0;
        for (int rank = ranked.length - 1; rank >= 0; rank--) {
            int place = ranked[rank];
            if (!row.isPresent(goal) && row.leadsTo(place, goal)) {
                next[place] = goal;
                hops[place] = 1;
            } else if (place != goal) {
                choose(place, rank + 1, ranked.length, next, hops);
            }
        }
        boolean[] enteredFromAbove = new boolean[row.length()];
        for (int rank = 0; rank < ranked.length; rank++) {
            int place = ranked[rank];
            if (hops[place] > 1 && !enteredFromAbove[place]) {
                choose(place, 0, rank, next, hops);
            }
            if (hops[place] > 1 && next[place] != NONE) {
                enteredFromAbove[next[place]] = true;
                detours[place][next[place]]++;
                detours[next[place]][next[next[place]]]++;
            }
        }
        return next;
    }

    /** Takes the nearest neighbour within a range of ranks, and of those the one whose links carry the least. */
    private void choose(int place, int firstRank, int endRank, int[] next, int[] hops) {
        for (int rank = firstRank; rank < endRank; rank++) {
            int via = ranked[rank];
            if (hops[via] < hops[place]
                    && row.isLinked(place, via)
                    && (hops[via] + 1 < hops[place] || load(place, via, next) < load(place, next[place], next))) {
                hops[place] = hops[via] + 1;
                next[place] = via;
            }
        }
    }

    private int load(int place, int via, int[] next) {
        return detours[place][via] + detours[via][next[via]];
    }
}
