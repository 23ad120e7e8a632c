package dev.heddle.routing.dor;

import static dev.heddle.topology.SwitchGraph.NONE;

import dev.heddle.routing.lattice.Row;
import java.util.Arrays;

/**
 * Routes within a row that never turn back towards its root once they have moved away from it. That changes nothing
 * in a whole mesh or HyperX row, and keeps rings and the detours round failed links free of credit loops.
 */
final class UpDownRow {
    private static final int FAR = Integer.MAX_VALUE / 2;

    private final Row row;

    /** The places that the root reaches, nearest first. A step to an earlier one is up. */
    private final int[] ranked;

    /** @param cut the place that ranks last among its equals, so that routes avoid passing through it */
    UpDownRow(Row row, int root, int cut) {
        this.row = row;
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
        for (int i = 0; i + 1 < size; i++) {
            if (queue[i] == cut && depth[queue[i + 1]] == depth[cut]) {
                queue[i] = queue[i + 1];
                queue[i + 1] = cut;
            }
        }
        ranked = Arrays.copyOf(queue, size);
    }

    int[][] steps() {
        int[][] steps = new int[row.length()][];
        Arrays.setAll(steps, this::towards);
        return steps;
    }

    /** A place that can reach the goal by going down does so; the others go up first. */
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
                choose(place, goal, rank + 1, ranked.length, next, hops);
            }
        }
        for (int rank = 0; rank < ranked.length; rank++) {
            if (hops[ranked[rank]] == FAR) {
                choose(ranked[rank], goal, 0, rank, next, hops);
            }
        }
        return next;
    }

    /** Takes the best neighbour within a range of ranks. The search starts at a varying one, to spread detours. */
    private void choose(int place, int goal, int firstRank, int endRank, int[] next, int[] hops) {
        int count = endRank - firstRank;
        for (int i = 0; i < count; i++) {
            int via = ranked[firstRank + (i + place + goal) % count];
            if (hops[via] + 1 < hops[place] && row.isLinked(place, via)) {
                hops[place] = hops[via] + 1;
                next[place] = via;
            }
        }
    }
}
