package dev.heddle.plan.routing.engine.nue;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.engine.sssp.Balancer;
import dev.heddle.plan.routing.engine.sssp.SinkTree;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@link TurnSearch} for one VL whose order of channels is {@linkplain Layers#freeze final}. A route may take any turn
 * towards a higher rank, so the search claims nothing, and several can run at once. It gives up at an impasse.
 */
final class RankedSearch implements Balancer.Shortcut {
    /** An offer is a cost above the index of its channel in {@link Feeders}, so that the least names its channel. */
    private static final int INDEX_BITS = 22;

    private static final long UNREACHED = Long.MAX_VALUE;

    /** Lower than any offer, so that a switch in the tree takes none. */
    private static final long SETTLED = -1;

    /**
     * The channels into each switch by rising rank, under the numbers of those that leave it.
     *
     * @param packed each as its source, with the place of its reverse among the switch's own in the low byte
     * @param openEnds for each, the end of those that may turn into it at the switch that it leaves
     */
    private record Feeders(int[] channels, int[] packed, int[] openEnds) {
        static Feeders of(SwitchGraph graph, Layers layers) {
            long[] keys = new long[graph.channelCount()];
            Arrays.setAll(keys, back -> key(layers, graph.reverse(back)));
            for (int sw = 0; sw < graph.switchCount(); sw++) {
                Arrays.sort(keys, graph.firstChannel(sw), graph.endChannel(sw));
            }
            Feeders feeders = new Feeders(new int[keys.length], new int[keys.length], new int[keys.length]);
            for (int i = 0; i < keys.length; i++) {
                int channel = (int) keys[i];
                int sw = graph.source(channel);
                int place = graph.reverse(channel) - graph.firstChannel(graph.target(channel));
                feeders.channels[i] = channel;
                feeders.packed[i] = sw << Byte.SIZE | place;
                feeders.openEnds[i] = ~Arrays.binarySearch(keys, graph.firstChannel(sw), graph.endChannel(sw), keys[i]);
            }
            return feeders;
        }

        private static long key(Layers layers, int channel) {
            return (long) layers.rank(0, channel) << Integer.SIZE | channel;
        }
    }

    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final Feeders feeders;
    private final long hopCost;
    private final SinkTree tree;
    private final long[] offer;

    /** The switches that are not in the tree, and those of them that join it next. */
    private final int[] outside;

    private final int[] joining;
    private int outsideCount;

    /**
     * Makes the order final, and returns so many searches within it.
     *
     * @param hopCost as for {@link TurnSearch}
     */
    static List<Balancer.Shortcut> within(Layers layers, RoutingTask task, long hopCost, int count) {
        layers.freeze();
        Feeders feeders = Feeders.of(task.graph(), layers);
        return Stream.<Balancer.Shortcut>generate(() -> new RankedSearch(task.graph(), task.hops(), feeders, hopCost))
                .limit(count)
                .toList();
    }

    private RankedSearch(SwitchGraph graph, HopMatrix hops, Feeders feeders, long hopCost) {
        this.graph = graph;
        this.hops = hops;
        this.feeders = feeders;
        this.hopCost = hopCost;
        tree = new SinkTree(graph);
        offer = new long[graph.switchCount()];
        outside = new int[graph.switchCount()];
        joining = new int[graph.switchCount()];
    }

    @Override
    public @Nullable SinkTree tryGrow(int sink, long[] weights) {
        start(sink);
        offerTo(graph.firstChannel(sink), graph.endChannel(sink), hopCost, weights);
        while (outsideCount > 0) {
            long least = leastOffer();
            if (least == UNREACHED) {
                return null;
            }
            // No hop costs less than hopCost, so all offers within that of the least are final.
            int count = takeBelow(least + (hopCost << INDEX_BITS));
            for (int i = 0; i < count; i++) {
                settle(joining[i], weights);
            }
        }
        return tree;
    }

    private void start(int sink) {
        tree.clear();
        Arrays.fill(offer, UNREACHED);
        offer[sink] = SETTLED;
        outsideCount = 0;
        for (int sw = 0; sw < offer.length; sw++) {
            if (sw != sink && hops.connected(sink, sw)) {
                outside[outsideCount++] = sw;
            }
        }
    }

    private long leastOffer() {
        long least = UNREACHED;
        for (int i = 0; i < outsideCount; i++) {
            least = Math.min(least, offer[outside[i]]);
        }
        return least;
    }

    /** Moves the switches with such offers from those outside to those that join. It is written to need no branch. */
    private int takeBelow(long limit) {
        int count = 0;
        int kept = 0;
        for (int i = 0; i < outsideCount; i++) {
            int sw = outside[i];
            int joins = (int) ((offer[sw] - limit) >>> (Long.SIZE - 1));
            joining[count] = sw;
            outside[kept] = sw;
            count += joins;
            kept += 1 - joins;
        }
        outsideCount = kept;
        return count;
    }

    private void settle(int sw, long[] weights) {
        int index = (int) offer[sw] & ((1 << INDEX_BITS) - 1);
        long cost = offer[sw] >> INDEX_BITS;
        offer[sw] = SETTLED;
        tree.attach(sw, feeders.channels[index]);
        if (outsideCount > 0) {
            offerTo(graph.firstChannel(sw), feeders.openEnds[index], cost + hopCost, weights);
        }
    }

    /** Most of the time goes here. */
    private void offerTo(int first, int end, long cost, long[] weights) {
        int[] packed = feeders.packed;
        long[] offers = offer;
        for (int i = first; i < end; i++) {
            int source = packed[i] >>> Byte.SIZE;
            long through = (cost + weights[first + (packed[i] & 0xFF)]) << INDEX_BITS | i;
            if (through < offers[source]) {
                offers[source] = through;
            }
        }
    }
}
