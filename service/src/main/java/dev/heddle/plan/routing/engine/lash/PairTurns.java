package dev.heddle.plan.routing.engine.lash;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;

/** The turns between two switches, there and back. One instance is refilled for pair after pair. */
final class PairTurns {
    static final int CAPACITY = 2 * HopMatrix.FARTHEST;

    private final SwitchGraph graph;
    private final int[][] towards;
    private final int[] from = new int[CAPACITY];
    private final int[] to = new int[CAPACITY];
    private int size;

    PairTurns(SwitchGraph graph, int[][] towards) {
        this.graph = graph;
        this.towards = towards;
    }

    PairTurns between(int one, int other) {
        size = 0;
        follow(one, other);
        follow(other, one);
        return this;
    }

    private void follow(int source, int destination) {
        int[] next = towards[destination];
        for (int held = next[source]; graph.target(held) != destination; held = to[size++]) {
            from[size] = held;
            to[size] = next[graph.target(held)];
        }
    }

    int size() {
        return size;
    }

    int from(int turn) {
        return from[turn];
    }

    int to(int turn) {
        return to[turn];
    }
}
