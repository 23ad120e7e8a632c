package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.topology.SwitchGraph;

/**
 * The adapter-to-adapter paths that cross each channel, and the weights that follow from them. A channel's weight is
 * its load, and rises more steeply above a knee; the strain is the sum that a search by these weights tends to lower.
 */
final class Loads {
    private static final int STEEPNESS = 8;

    private final SwitchGraph graph;
    private final int[] adapters;
    private final int[] senders;
    private final long[] loads;
    private final long[] weights;
    private long knee = Long.MAX_VALUE;

    /** @param adapters by switch, how many send from it */
    Loads(SwitchGraph graph, int[] adapters) {
        this.graph = graph;
        this.adapters = adapters;
        senders = new int[graph.switchCount()];
        loads = new long[graph.channelCount()];
        weights = new long[graph.channelCount()];
    }

    /** By channel. The array is live: whoever adds to an entry must take the same off again. */
    long[] weights() {
        return weights;
    }

    /** Adds the paths of all adapters along the tree, and returns by how much the strain rose. */
    long add(SinkTree tree) {
        return count(tree, 1);
    }

    /** Returns by how much the strain fell. */
    long remove(SinkTree tree) {
        return -count(tree, -1);
    }

    /** Puts the knee halfway from the mean load to the worst, so that routes made from now on flatten the peaks. */
    void penalisePeaks() {
        long sum = 0;
        for (long load : loads) {
            sum += load;
        }
        setKnee((sum / Math.max(1, loads.length) + worst()) / 2);
    }

    long worst() {
        long worst = 0;
        for (long load : loads) {
            worst = Math.max(worst, load);
        }
        return worst;
    }

    void weighEvenly() {
        setKnee(Long.MAX_VALUE);
    }

    private void setKnee(long load) {
        knee = load;
        for (int channel = 0; channel < loads.length; channel++) {
            weights[channel] = loads[channel] + STEEPNESS * excess(loads[channel]);
        }
    }

    private long count(SinkTree tree, int sign) {
        long strain = 0;
        System.arraycopy(adapters, 0, senders, 0, senders.length);
        for (int place = tree.size() - 1; place >= 0; place--) {
            int sw = tree.member(place);
            if (senders[sw] > 0) {
                int channel = tree.next(sw);
                senders[graph.target(channel)] += senders[sw];
                strain += change(channel, sign * senders[sw]);
            }
        }
        return strain;
    }

    /** A channel's strain is the square of its load, plus a multiple of the square of its excess. */
    private long change(int channel, int paths) {
        long before = loads[channel];
        long after = before + paths;
        long excessBefore = excess(before);
        long excessAfter = excess(after);
        loads[channel] = after;
        weights[channel] = after + STEEPNESS * excessAfter;
        return paths * (after + before) + STEEPNESS * (excessAfter - excessBefore) * (excessAfter + excessBefore);
    }

    private long excess(long load) {
        return load > knee ? load - knee : 0;
    }
}
