package dev.heddle.routing.nue;

import dev.heddle.routing.TurnGraph;
import dev.heddle.routing.sssp.CentralTree;
import dev.heddle.topology.SwitchGraph;

/**
 * The complete channel dependency graph of one lane. Each turn is unused, used or blocked. The used ones hold no cycle,
 * and start as those of the escape tree. A turn is blocked once it is found to close a cycle, so none is tried twice.
 */
final class Layer implements CentralTree.TurnSink {
    private static final byte USED = 1;
    private static final byte BLOCKED = 2;

    private final TurnGraph used;

    /** By out channel: added to the reverse of an in channel, it gives the place of that turn's state. */
    private final int[] offsets;

    private final SwitchGraph graph;
    private final byte[] states;

    Layer(CentralTree escape) {
        graph = escape.tree().graph();
        offsets = new int[graph.channelCount()];
        int turns = 0;
        for (int out = 0; out < offsets.length; out++) {
            offsets[out] = turns - graph.firstChannel(graph.source(out));
            turns += graph.degree(graph.source(out));
        }
        states = new byte[turns];
        used = new TurnGraph(graph, 1);
        used.order(upThenDown(escape.order()));
        escape.forEachTurn(this);
    }

    private Layer(Layer original) {
        graph = original.graph;
        offsets = original.offsets;
        states = original.states.clone();
        used = original.used.copy();
    }

    Layer copy() {
        return new Layer(this);
    }

    /** Channels towards the root come first. Most turns agree with this order, and so need no search for a cycle. */
    private int[] upThenDown(int[] nearestFirst) {
        int[] channels = new int[graph.channelCount()];
        boolean[] passed = new boolean[graph.switchCount()];
        int down = channels.length / 2;
        for (int sw : nearestFirst) {
            passed[sw] = true;
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (!passed[graph.target(channel)]) {
                    channels[channels.length - 1 - down] = graph.reverse(channel);
                    channels[down++] = channel;
                }
            }
        }
        return channels;
    }

    /** The turn is given by the two channels that leave its switch: the way back, and the way on. */
    boolean isBlocked(int back, int out) {
        return states[offsets[out] + back] == BLOCKED;
    }

    /** Whether the turn agrees with the present order of the channels, as all used ones do. */
    boolean isOpen(int in, int out) {
        return used.rank(in) < used.rank(out);
    }

    /** Reserves a turn of the escape tree, which always agrees with the first order. */
    @Override
    public void accept(int in, int out) {
        states[offsets[out] + graph.reverse(in)] = USED;
        used.addUnchecked(in, out);
    }

    boolean tryUse(int in, int out) {
        int turn = offsets[out] + graph.reverse(in);
        if (states[turn] == 0) {
            states[turn] = used.tryAdd(in, out) ? USED : BLOCKED;
        }
        return states[turn] == USED;
    }
}
