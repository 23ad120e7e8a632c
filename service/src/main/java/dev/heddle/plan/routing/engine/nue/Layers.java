package dev.heddle.plan.routing.engine.nue;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.TurnSink;
import dev.heddle.plan.routing.completion.Forest;
import dev.heddle.plan.routing.engine.sssp.CentralTree;

/**
 * The complete channel dependency graph of each VL. A turn is unused, used or blocked there. The used ones hold no
 * cycle, and start as those of the escape tree. A turn is blocked once it is found to close a cycle, so none is tried
 * twice.
 */
final class Layers implements TurnSink {
    private final SwitchGraph graph;
    private final TurnGraph[] orders;

    /** By out channel: added to the reverse of an in channel, it gives the number of that turn. */
    private final int[] offsets;

    /** By turn, a bit for each VL. */
    private final short[] used;

    private final short[] blocked;
    private final int maxSearch;
    private boolean frozen;

    /** @param maxSearch a turn is blocked once the search for a cycle has visited more channels than this */
    Layers(CentralTree escape, int vls, int maxSearch) {
        this.maxSearch = maxSearch;
        graph = escape.tree().graph();
        offsets = new int[graph.channelCount()];
        int turns = 0;
        for (int out = 0; out < offsets.length; out++) {
            offsets[out] = turns - graph.firstChannel(graph.source(out));
            turns += graph.degree(graph.source(out));
        }
        used = new short[turns];
        blocked = new short[turns];
        orders = new TurnGraph[vls];
        int[] channels = upThenDown(escape.order());
        for (int vl = 0; vl < vls; vl++) {
            orders[vl] = new TurnGraph(graph, 1);
            orders[vl].order(channels);
        }
        Forest.of(escape.tree()).forEachTurn(this);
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

    /** Reserves a turn of the escape tree on every VL. It always agrees with the first order. */
    @Override
    public void accept(int in, int out) {
        for (int vl = 0; vl < orders.length; vl++) {
            tryUse(vl, in, out);
        }
    }

    /** For hot loops: at {@link #offset} of an out channel plus the reverse of an in channel, a bit for each VL. */
    short[] blockedVls() {
        return blocked;
    }

    int offset(int out) {
        return offsets[out];
    }

    boolean isBlocked(int vl, int in, int out) {
        return (blocked[offsets[out] + graph.reverse(in)] >> vl & 1) != 0;
    }

    /** Whether the turn agrees with the present order of the VL's channels, as all used ones do. */
    boolean isOpen(int vl, int in, int out) {
        return orders[vl].rank(in) < orders[vl].rank(out);
    }

    int rank(int vl, int channel) {
        return orders[vl].rank(channel);
    }

    /** Makes the order final. From then on a route may take any turn that agrees with it, without telling. */
    void freeze() {
        frozen = true;
    }

    boolean tryUse(int vl, int in, int out) {
        int turn = offsets[out] + graph.reverse(in);
        return (used[turn] >> vl & 1) != 0 || ((blocked[turn] >> vl & 1) == 0 && decide(vl, turn, in, out));
    }

    private boolean decide(int vl, int turn, int in, int out) {
        boolean acyclic = frozen ? isOpen(vl, in, out) : orders[vl].tryAdd(in, out, maxSearch);
        short[] state = acyclic ? used : blocked;
        state[turn] = (short) (state[turn] | 1 << vl);
        return acyclic;
    }
}
