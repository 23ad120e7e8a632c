package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The weights by which a search avoids loaded channels. A channel's weight is its load, and rises more steeply above a
 * knee; the strain is the sum that a search by these weights tends to lower.
 */
final class Weights {
    private static final int STEEPNESS = 8;

    private final SwitchGraph graph;
    private final ChannelLoads loads;
    private final int[] demand;
    private final int[] senders;
    private final int[] slots;
    private final long[] weights;
    private long knee = Long.MAX_VALUE;

    /** @param slot gives the place of a channel's weight */
    Weights(UnicastTables blank, IntUnaryOperator slot) {
        graph = blank.graph();
        loads = ChannelLoads.idle(blank);
        demand = new int[graph.switchCount()];
        Arrays.setAll(demand, sw -> ChannelLoads.demand(blank.destinations(), sw));
        senders = new int[graph.switchCount()];
        weights = new long[graph.channelCount()];
        slots = new int[weights.length];
        Arrays.setAll(slots, slot);
    }

    /** The array is live: whoever adds to an entry must take the same off again. */
    long[] bySlot() {
        return weights;
    }

    long of(int channel) {
        return weights[slots[channel]];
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
        long sum = IntStream.range(0, weights.length).mapToLong(loads::load).sum();
        setKnee((sum / Math.max(1, weights.length) + loads.worst()) / 2);
    }

    void weighEvenly() {
        setKnee(Long.MAX_VALUE);
    }

    private void setKnee(long load) {
        knee = load;
        for (int channel = 0; channel < weights.length; channel++) {
            weights[slots[channel]] = loads.load(channel) + STEEPNESS * excess(loads.load(channel));
        }
    }

    private long count(SinkTree tree, int sign) {
        long strain = 0;
        System.arraycopy(demand, 0, senders, 0, senders.length);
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
        long before = loads.load(channel);
        loads.add(channel, paths);
        long after = loads.load(channel);
        long excessBefore = excess(before);
        long excessAfter = excess(after);
        weights[slots[channel]] = after + STEEPNESS * excessAfter;
        return (after - before) * (after + before)
                + STEEPNESS * (excessAfter - excessBefore) * (excessAfter + excessBefore);
    }

    private long excess(long load) {
        return load > knee ? load - knee : 0;
    }
}
