package dev.heddle.plan.routing;

import java.util.Arrays;

/**
 * A sequence of vertices in which a few can be moved far without touching those in between. Ranks rise along it with
 * gaps, and where a gap runs out the ranks around it are spread again (after Dietz and Sleator, 1987).
 */
final class Ranking {
    private static final int HIGHEST = Integer.MAX_VALUE;

    /** Two more vertices mark the ends of the sequence, and keep the ranks 0 and {@link #HIGHEST}. */
    private final int head;

    private final int tail;
    private final int[] rank;
    private final int[] next;
    private final int[] previous;

    /** The vertices start in the order of their numbers. */
    Ranking(int vertices) {
        head = vertices;
        tail = vertices + 1;
        rank = new int[vertices + 2];
        next = new int[rank.length];
        previous = new int[rank.length];
        rank[tail] = HIGHEST;
        int[] order = new int[vertices];
        Arrays.setAll(order, vertex -> vertex);
        reset(order);
    }

    Ranking(Ranking original) {
        head = original.head;
        tail = original.tail;
        rank = original.rank.clone();
        next = original.next.clone();
        previous = original.previous.clone();
    }

    int of(int vertex) {
        return rank[vertex];
    }

    /** @param order all vertices */
    void reset(int[] order) {
        link(head, tail);
        insert(order, order.length, head);
    }

    /** Puts the first {@code count} of these vertices right after another, in the order that they had. */
    void moveAfter(int anchor, int[] vertices, int count) {
        takeOut(vertices, count);
        insert(vertices, count, anchor);
    }

    /** As {@link #moveAfter}, right before the other. */
    void moveBefore(int anchor, int[] vertices, int count) {
        takeOut(vertices, count);
        insert(vertices, count, previous[anchor]);
    }

    /** Leaves the vertices sorted by rank. */
    private void takeOut(int[] vertices, int count) {
        long[] keys = new long[count];
        for (int i = 0; i < count; i++) {
            int vertex = vertices[i];
            keys[i] = (long) rank[vertex] << Integer.SIZE | vertex;
            link(previous[vertex], next[vertex]);
        }
        Arrays.sort(keys);
        for (int i = 0; i < count; i++) {
            vertices[i] = (int) keys[i];
        }
    }

    private void insert(int[] vertices, int count, int after) {
        int before = next[after];
        int last = after;
        for (int i = 0; i < count; i++) {
            link(last, vertices[i]);
            last = vertices[i];
        }
        link(last, before);
        spread(after, before, count);
    }

    /** Ranks the vertices between these two. The wider the range must grow, the wider the gaps that it must leave. */
    private void spread(int after, int before, int inserted) {
        int low = after;
        int high = before;
        int count = inserted;
        while (gap(low, high, count) <= count - inserted && (low != head || high != tail)) {
            if (low != head) {
                low = previous[low];
                count++;
            }
            if (high != tail) {
                high = next[high];
                count++;
            }
        }
        int gap = gap(low, high, count);
        for (int vertex = next[low]; vertex != high; vertex = next[vertex]) {
            rank[vertex] = rank[previous[vertex]] + gap;
        }
    }

    private int gap(int low, int high, int between) {
        return (rank[high] - rank[low]) / (between + 1);
    }

    private void link(int first, int second) {
        next[first] = second;
        previous[second] = first;
    }
}
