package dev.heddle.plan.routing.engine.lash;

import dev.heddle.model.forwarding.SlToVlMap;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Tiers;
import dev.heddle.plan.routing.engine.lattice.Trunks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Puts each pair of switches, with its paths in both directions, in the first layer that takes it, and then evens the
 * layers out.
 */
final class Layering {
    private final RoutingTask task;
    private final Trunks trunks;
    private final SwitchGraph graph;
    private final int[] switches;
    private final PairTurns turns;
    private final List<Layer> layers = new ArrayList<>();
    private final byte[][] sls;

    /** By layer, the pairs of adapters in it. */
    private final long[] traffic = new long[SlToVlMap.SERVICE_LEVELS];

    Layering(RoutingTask task, Trunks trunks, int[][] towards, int[] switches) {
        this.task = task;
        this.trunks = trunks;
        this.switches = switches;
        graph = task.graph();
        turns = new PairTurns(graph, towards);
        sls = new byte[switches.length][switches.length];
    }

    /** Empty if the pairs need more layers than the limit. */
    Optional<VlAssignment> assign(SpanningTree floodTree, int limit) {
        layers.add(flooded(floodTree));
        int[] pairs = pairsInOrder();
        for (int i = 0; i < pairs.length; i++) {
            if (!place(pairs[i] / switches.length, pairs[i] % switches.length, limit)) {
                return Optional.empty();
            }
            if (i % switches.length == 0 || i + 1 == pairs.length) {
                task.progress().report("assigning layers", i + 1, pairs.length);
            }
        }
        if (layers.size() == 1) {
            return Optional.of(VlAssignment.SINGLE);
        }
        long fairShare = Arrays.stream(traffic).sum() / layers.size();
        for (int i = pairs.length - 1; i >= 0; i--) {
            relieve(pairs[i] / switches.length, pairs[i] % switches.length, fairShare);
        }
        return Optional.of(VlAssignment.layered(layers.size(), sls));
    }

    /** Multicast shares the first layer, so its turns go in before any path's. */
    private Layer flooded(SpanningTree tree) {
        Layer layer = new Layer(graph);
        for (int sw : switches) {
            int[] branches = trunks.branches(tree, sw);
            for (int back : branches) {
                for (int out : branches) {
                    if (out != back) {
                        layer.add(trunks.reverse(back), out);
                    }
                }
            }
        }
        return layer;
    }

    /**
     * Pairs of one kind go together, from the hosts upwards: in a tree their paths turn alike, and mixing the kinds
     * spoils every layer. Within a kind, long paths go first, as they are the hardest to place.
     */
    private int[] pairsInOrder() {
        int[] tiers = Tiers.aboveHosts(task.destinations());
        Map<Integer, IntStream.Builder> kinds = new TreeMap<>();
        for (int i = 0; i < switches.length; i++) {
            int one = switches[i];
            for (int j = i + 1; j < switches.length; j++) {
                int other = switches[j];
                int nearness = HopMatrix.UNREACHABLE - task.hops().between(one, other);
                if (nearness > 0) {
                    int kind = Math.max(tiers[one], tiers[other]) << 16 | Math.min(tiers[one], tiers[other]) << 8;
                    kinds.computeIfAbsent(kind | nearness, key -> IntStream.builder())
                            .add(one * switches.length + other);
                }
            }
        }
        return kinds.values().stream().flatMapToInt(IntStream.Builder::build).toArray();
    }

    private boolean place(int one, int other, int limit) {
        turns.between(one, other);
        for (int layer = 0; layer < limit; layer++) {
            if (layer == layers.size()) {
                layers.add(new Layer(graph));
            }
            if (layers.get(layer).tryAdd(turns)) {
                enter(one, other, layer);
                return true;
            }
        }
        return false;
    }

    /** Moves a pair from a layer with more than its share to the emptiest, if that will have it. */
    private void relieve(int one, int other, long fairShare) {
        int crowded = sls[one][other];
        int emptiest = 0;
        for (int layer = 1; layer < layers.size(); layer++) {
            emptiest = traffic[layer] < traffic[emptiest] ? layer : emptiest;
        }
        if (traffic[crowded] > fairShare
                && traffic[emptiest] < fairShare
                && adapterPairs(one, other) > 0
                && layers.get(emptiest).tryAdd(turns.between(one, other))) {
            traffic[crowded] -= adapterPairs(one, other);
            enter(one, other, emptiest);
        }
    }

    private void enter(int one, int other, int layer) {
        sls[one][other] = (byte) layer;
        sls[other][one] = (byte) layer;
        traffic[layer] += adapterPairs(one, other);
    }

    private long adapterPairs(int one, int other) {
        return (long) task.destinations().adapterCount(one)
                * task.destinations().adapterCount(other);
    }
}
