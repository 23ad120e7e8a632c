package dev.heddle.plan.routing.engine.nue;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.engine.sssp.SinkTree;
import java.util.Arrays;

/**
 * Claims the turns of one destination's routes, each on the VL of the switches that send along it. Only routes
 * between busy switches may reorder a VL's channels; the others make do with the turns that agree with the order,
 * so that they take away few turns from the routes that carry the load.
 */
final class TurnClaims {
    private final SwitchGraph graph;
    private final SinkTree tree;
    private final Layers layers;
    private final byte[][] vlsOfPairs;
    private final boolean[] busy;

    /** By switch, a bit for each VL on which all turns of its present route are in use. */
    private final int[] claimed;

    private final int[] unclaimed;
    private byte[] vls = new byte[0];
    private boolean busySink;

    TurnClaims(SwitchGraph graph, Layers layers, byte[][] vlsOfPairs, boolean[] busy) {
        this.busy = busy;
        this.graph = graph;
        tree = new SinkTree(graph);
        this.layers = layers;
        this.vlsOfPairs = vlsOfPairs;
        unclaimed = new int[graph.switchCount()];
        claimed = new int[graph.switchCount()];
    }

    SinkTree tree() {
        return tree;
    }

    void start(int sink) {
        vls = vlsOfPairs[sink];
        busySink = busy[sink];
        forget();
    }

    Layers layers() {
        return layers;
    }

    /** By switch, the VL on which it sends to the present sink. */
    byte[] vls() {
        return vls;
    }

    /** Forgets which routes were checked, since routes have changed. Their turns stay in use. */
    void forget() {
        Arrays.fill(claimed, 0);
    }

    /** Whether no turn is known to be barred to a switch that would send by this channel and then along the tree. */
    boolean mayClaim(int channel) {
        int sender = graph.source(channel);
        int vl = vls[sender];
        for (int in = channel; ; ) {
            int sw = graph.target(in);
            int out = tree.next(sw);
            if (out == NONE) {
                return true;
            } else if (isBusy(sender) ? layers.isBlocked(vl, in, out) : !layers.isOpen(vl, in, out)) {
                return false;
            } else if (isClaimed(sw, vl)) {
                return true;
            }
            in = out;
        }
    }

    /** Uses the turns of that route, as far as the first that closes a cycle, which is blocked from then on. */
    boolean tryClaim(int channel) {
        int sender = graph.source(channel);
        int vl = vls[sender];
        if (!isBusy(sender) && !mayClaim(channel)) {
            return false;
        }
        int length = 0;
        for (int in = channel; in != NONE && !isClaimed(graph.source(in), vl); in = tree.next(graph.target(in))) {
            unclaimed[length++] = in;
        }
        while (length > 0) {
            int in = unclaimed[--length];
            int out = tree.next(graph.target(in));
            if (out != NONE && !layers.tryUse(vl, in, out)) {
                return false;
            }
            claimed[graph.source(in)] |= 1 << vl;
        }
        return true;
    }

    private boolean isClaimed(int sw, int vl) {
        return (claimed[sw] >> vl & 1) != 0;
    }

    private boolean isBusy(int sender) {
        return busySink && busy[sender];
    }
}
