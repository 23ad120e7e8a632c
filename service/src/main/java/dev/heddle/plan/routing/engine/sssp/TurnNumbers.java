package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;

/** A dense number for each turn from one channel into the next. Those out of one channel are consecutive. */
final class TurnNumbers {
    private final int[] first;

    /** By in channel: added to an out channel, it gives the turn. */
    private final int[] offsets;

    private final int[] ins;

    TurnNumbers(SwitchGraph graph) {
        first = new int[graph.channelCount() + 1];
        offsets = new int[graph.channelCount()];
        for (int in = 0; in < offsets.length; in++) {
            offsets[in] = first[in] - graph.firstChannel(graph.target(in));
            first[in + 1] = first[in] + graph.degree(graph.target(in));
        }
        ins = new int[count()];
        for (int in = 0; in < offsets.length; in++) {
            Arrays.fill(ins, first[in], first[in + 1], in);
        }
    }

    int count() {
        return first[offsets.length];
    }

    int channelCount() {
        return offsets.length;
    }

    int of(int in, int out) {
        return offsets[in] + out;
    }

    int first(int in) {
        return first[in];
    }

    int end(int in) {
        return first[in + 1];
    }

    int in(int turn) {
        return ins[turn];
    }

    int out(int turn) {
        return turn - offsets[ins[turn]];
    }
}
