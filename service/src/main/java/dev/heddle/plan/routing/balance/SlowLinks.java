package dev.heddle.plan.routing.balance;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Tiers;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Finds the channels that are slower than their peers. Peers join the same two tiers above the hosts, so that a tree
 * whose levels differ in rate has no slow link for that.
 */
public final class SlowLinks {
    private SlowLinks() {}

    /** By channel, its rate over that of the fastest of its peers. */
    static double[] shares(Destinations destinations) {
        SwitchGraph graph = destinations.graph();
        int[] tiers = Tiers.aboveHosts(destinations);
        // Neighbours are at most one tier apart, so the sum of two tiers names the pair.
        double[] fastest = new double[2 * tiers.length];
        int[] pairs = new int[graph.channelCount()];
        for (int channel = 0; channel < pairs.length; channel++) {
            pairs[channel] = tiers[graph.source(channel)] + tiers[graph.target(channel)];
            fastest[pairs[channel]] = Math.max(fastest[pairs[channel]], graph.gbps(channel));
        }
        double[] shares = new double[pairs.length];
        Arrays.setAll(shares, channel -> graph.gbps(channel) / fastest[pairs[channel]]);
        return shares;
    }

    public static BitSet in(Destinations destinations) {
        BitSet slow = new BitSet();
        if (!destinations.graph().hasEqualRates()) {
            double[] shares = shares(destinations);
            IntStream.range(0, shares.length)
                    .filter(channel -> shares[channel] < 1)
                    .forEach(slow::set);
        }
        return slow;
    }
}
