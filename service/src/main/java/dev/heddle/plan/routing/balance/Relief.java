package dev.heddle.plan.routing.balance;

import dev.heddle.analysis.ChannelLoads;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Leaves slow channels their share of the traffic, whether or not they are the busiest of the fabric. Each has a limit
 * that starts at the load that it would have at full rate, and rises until the channel has shed all that is above it.
 * So its routes spread thinly over many ways, and none ends up busier than the channel itself.
 */
final class Relief {
    private static final double STEP = 1.04;

    private Relief() {}

    static void of(BitSet channels, Moves moves, long maxEffort) {
        ChannelLoads loads = moves.loads();
        Shedding shedding = new Shedding(moves);
        double[] shares = SlowLinks.shares(moves.tables().destinations());
        long[] limits = new long[shares.length];
        Arrays.setAll(limits, channel -> (long) (shares[channel] * loads.load(channel)));
        long[] worthTrying = new long[shares.length];
        int[] open = channels.stream().toArray();
        while (open.length > 0) {
            for (int channel : open) {
                limits[channel] = (long) (STEP * limits[channel]) + 1;
                if (limits[channel] >= worthTrying[channel] && shedding.effort() < maxEffort) {
                    worthTrying[channel] = shed(shedding, channel, limits[channel]);
                }
            }
            open = Arrays.stream(open)
                    .filter(channel -> loads.load(channel) > limits[channel])
                    .toArray();
        }
    }

    private static long shed(Shedding shedding, int channel, long limit) {
        long worthTrying = Long.MAX_VALUE;
        for (Shedding.Range range : Shedding.Range.values()) {
            worthTrying = Math.min(worthTrying, shedding.shed(channel, limit, range));
        }
        return worthTrying;
    }
}
