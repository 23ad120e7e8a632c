package dev.heddle.plan.routing.engine.sssp;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.topology.SwitchGraph;

/** Hands out adapters, each at most once, whose routes cross whichever channel is then the heaviest. */
final class Peaks {
    private final SwitchGraph graph;
    private final byte[][] rows;
    private final int[] adapters;
    private final int lidOffset;
    private final boolean[] handedOut;

    /** By channel, how many of the adapters were looked at for it. */
    private final int[] cursors;

    Peaks(SwitchGraph graph, byte[][] rows, int[] adapters, int lidOffset) {
        this.graph = graph;
        this.rows = rows;
        this.adapters = adapters;
        this.lidOffset = lidOffset;
        handedOut = new boolean[adapters.length];
        cursors = new int[graph.channelCount()];
    }

    /** The destination of the adapter's base LID, or {@link SwitchGraph#NONE} if the heaviest channels have no more. */
    int nextAdapter(Weights weights) {
        for (int channel = heaviest(weights); channel != NONE; channel = heaviest(weights)) {
            int adapter = nextThrough(channel);
            if (adapter != NONE) {
                return adapter;
            }
        }
        return NONE;
    }

    private int heaviest(Weights weights) {
        int heaviest = NONE;
        long most = 0;
        for (int channel = 0; channel < cursors.length; channel++) {
            if (weights.of(channel) > most && cursors[channel] < adapters.length) {
                most = weights.of(channel);
                heaviest = channel;
            }
        }
        return heaviest;
    }

    private int nextThrough(int channel) {
        byte[] row = rows[graph.source(channel)];
        byte port = (byte) graph.port(channel);
        for (int i = cursors[channel]; i < adapters.length; i++) {
            if (row[adapters[i] + lidOffset] == port && !handedOut[i]) {
                handedOut[i] = true;
                cursors[channel] = i + 1;
                return adapters[i];
            }
        }
        cursors[channel] = adapters.length;
        return NONE;
    }
}
