package dev.heddle.model.topology;

import java.util.stream.IntStream;

/** A union-find forest over dense indexes. */
public final class DisjointSets {
    private final int[] parent;

    public DisjointSets(int size) {
        parent = IntStream.range(0, size).toArray();
    }

    public int root(int element) {
        int at = element;
        while (parent[at] != at) {
            parent[at] = parent[parent[at]];
            at = parent[at];
        }
        return at;
    }

    /** Hangs the first set on the second's root, and returns whether they were apart. */
    public boolean join(int one, int other) {
        int first = root(one);
        int second = root(other);
        parent[first] = second;
        return first != second;
    }
}
