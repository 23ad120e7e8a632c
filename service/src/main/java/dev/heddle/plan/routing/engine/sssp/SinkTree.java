package dev.heddle.plan.routing.engine.sssp;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;

/** The routes of all switches to one destination. It is scratch space, filled anew for each destination. */
public final class SinkTree {
    private final SwitchGraph graph;
    private final int[] next;

    /** The switches that have a next channel, each after the switch that it forwards to. */
    private final int[] order;

    private final boolean[] listed;
    private int size;

    public SinkTree(SwitchGraph graph) {
        this.graph = graph;
        next = new int[graph.switchCount()];
        order = new int[graph.switchCount()];
        listed = new boolean[graph.switchCount()];
    }

    public SwitchGraph graph() {
        return graph;
    }

    public void clear() {
        Arrays.fill(next, NONE);
        size = 0;
    }

    /** The channel by which the switch forwards; {@link SwitchGraph#NONE} at the sink and outside the tree. */
    public int next(int sw) {
        return next[sw];
    }

    /** Adds a switch whose channel leads to the sink, or to a switch that is in the tree. */
    public void attach(int sw, int channel) {
        next[sw] = channel;
        order[size++] = sw;
    }

    /** Takes out a switch and all that forward through it. */
    public void prune(int top) {
        int kept = 0;
        for (int place = 0; place < size; place++) {
            int sw = order[place];
            int parent = graph.target(next[sw]);
            listed[sw] = sw == top || listed[parent];
            if (listed[sw]) {
                next[sw] = NONE;
            } else {
                order[kept++] = sw;
            }
        }
        size = kept;
        Arrays.fill(listed, false);
    }

    public int size() {
        return size;
    }

    /** The members by place: each comes after the switch that it forwards to. The sink is not among them. */
    public int member(int place) {
        return order[place];
    }

    public void write(byte[][] rows, int destination) {
        for (int place = 0; place < size; place++) {
            int sw = order[place];
            rows[sw][destination] = (byte) graph.port(next[sw]);
        }
    }

    public void read(byte[][] rows, int destination) {
        size = 0;
        for (int sw = 0; sw < next.length; sw++) {
            next[sw] = graph.channel(sw, Byte.toUnsignedInt(rows[sw][destination]));
        }
        for (int sw = 0; sw < next.length; sw++) {
            list(sw);
        }
        Arrays.fill(listed, false);
    }

    private void list(int sw) {
        if (!listed[sw] && next[sw] != NONE) {
            listed[sw] = true;
            list(graph.target(next[sw]));
            order[size++] = sw;
        }
    }
}
