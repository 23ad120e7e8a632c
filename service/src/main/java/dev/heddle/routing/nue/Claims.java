package dev.heddle.routing.nue;

import static dev.heddle.topology.SwitchGraph.NONE;

import dev.heddle.routing.sssp.SinkTree;
import dev.heddle.topology.SwitchGraph;
import java.util.Arrays;

/**
 * Claims the turns of one destination's routes, each on the lane of the switches that send along it. Only routes
 * between busy switches may reorder a lane's channels; the others make do with the turns that agree with the order,
 * so that they take away few turns from the routes that carry the load.
 */
final class Claims {
    private final SwitchGraph graph;
    private final SinkTree tree;
    private final Layer[] layers;
    private final byte[][] lanesOfPairs;
    private final boolean[] busy;

    /** By switch, a bit for each lane on which all turns of its present route are in use. */
    private final int[] claimed;

    private byte[] lanes = new byte[0];
    private boolean busySink;

    Claims(SwitchGraph graph, Layer[] layers, byte[][] lanesOfPairs, boolean[] busy) {
        this.busy = busy;
        this.graph = graph;
        tree = new SinkTree(graph);
        this.layers = layers;
        this.lanesOfPairs = lanesOfPairs;
        claimed = new int[graph.switchCount()];
    }

    SinkTree tree() {
        return tree;
    }

    void start(int sink) {
        lanes = lanesOfPairs[sink];
        busySink = busy[sink];
        forget();
    }

    Layer layerOf(int sender) {
        return layers[lanes[sender]];
    }

    /** Routes have changed. Their turns stay in use. */
    void forget() {
        Arrays.fill(claimed, 0);
    }

    /** Whether no turn is known to be barred to a switch that would send by this channel and then along the tree. */
    boolean mayClaim(int channel) {
        int sender = graph.source(channel);
        int lane = lanes[sender];
        for (int in = channel; ; ) {
            int sw = graph.target(in);
            int out = tree.next(sw);
            if (out == NONE) {
                return true;
            } else if (isBusy(sender)
                    ? layers[lane].isBlocked(graph.reverse(in), out)
                    : !layers[lane].isOpen(in, out)) {
                return false;
            } else if ((claimed[sw] >>> lane & 1) != 0) {
                return true;
            }
            in = out;
        }
    }

    /** Uses the turns of that route, as far as the first that closes a cycle, which is blocked from then on. */
    boolean tryClaim(int channel) {
        int sender = graph.source(channel);
        return (isBusy(sender) || mayClaim(channel)) && tryClaim(channel, lanes[sender]);
    }

    private boolean isBusy(int sender) {
        return busySink && busy[sender];
    }

    private boolean tryClaim(int in, int lane) {
        int sw = graph.target(in);
        int out = tree.next(sw);
        boolean free = out == NONE
                || (((claimed[sw] >>> lane & 1) != 0 || tryClaim(out, lane)) && layers[lane].tryUse(in, out));
        if (free) {
            claimed[graph.source(in)] |= 1 << lane;
        }
        return free;
    }
}
