package dev.heddle.plan.routing.engine.lattice;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;

/**
 * Recognises a mesh, torus, hypercube, HyperX or a product of their dimensions from the cabling alone. It lists the
 * shapes that the fabric's counts allow and takes the one with the fewest links into which the fabric fits, so an
 * answer is always a true embedding.
 */
public final class MeshAnalysis {
    private MeshAnalysis() {}

    /** Empty if the fabric is no lattice, is disconnected, or has fewer than two switches. */
    public static Optional<Lattice> of(SwitchGraph graph, HopMatrix hops) {
        if (graph.switchCount() < 2 || looksLikeTree(graph, 0) || looksLikeTree(graph, graph.switchCount() - 1)) {
            return Optional.empty();
        }
        Trunks trunks = new Trunks(graph);
        int origin = bestConnected(trunks, hops);
        int[] withinHops = withinHops(hops.row(origin));
        if (withinHops.length > HopMatrix.FARTHEST) {
            return Optional.empty();
        }
        return Candidates.of(trunks.count(), trunks.leaving(origin).length, withinHops).stream()
                .flatMap(shape -> Embedding.find(trunks, shape, Map.of(origin, new int[shape.rank()])).stream())
                .findFirst()
                .map(Frame::settle);
    }

    /** @throws UnfitFabricException if the fabric is no lattice */
    public static Lattice require(RoutingTask task) {
        return of(task.graph(), task.hops())
                .orElseThrow(() -> new UnfitFabricException(
                        "the switches are not cabled as one mesh, torus, hypercube or HyperX"));
    }

    /**
     * In a lattice, two switches share more than two neighbours only within a complete row, whose members are
     * neighbours of each other. Switches of a fat tree do so without that.
     */
    private static boolean looksLikeTree(SwitchGraph graph, int sw) {
        BitSet near = neighbours(graph, sw);
        int[] shared = new int[graph.switchCount()];
        near.stream().forEach(via -> neighbours(graph, via).stream().forEach(far -> shared[far]++));
        shared[sw] = 0;
        return near.stream().allMatch(neighbour -> shared[neighbour] == 0)
                && Arrays.stream(shared).anyMatch(count -> count > 2);
    }

    private static BitSet neighbours(SwitchGraph graph, int sw) {
        BitSet neighbours = new BitSet(graph.switchCount());
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            neighbours.set(graph.target(channel));
        }
        return neighbours;
    }

    /** The most central of the switches with the most neighbours: the place least touched by edges and failures. */
    private static int bestConnected(Trunks trunks, HopMatrix hops) {
        int best = 0;
        long bestScore = Long.MIN_VALUE;
        for (int sw = 0; sw < trunks.graph().switchCount(); sw++) {
            long score = ((long) trunks.leaving(sw).length << Integer.SIZE) - totalHops(hops, sw);
            if (score > bestScore) {
                best = sw;
                bestScore = score;
            }
        }
        return best;
    }

    /** The sum of a switch's distances to all others; the lower, the more central it is. */
    public static int totalHops(HopMatrix hops, int sw) {
        int total = 0;
        for (byte distance : hops.row(sw)) {
            total += Byte.toUnsignedInt(distance);
        }
        return total;
    }

    private static int[] withinHops(byte[] distances) {
        int[] counts = new int[HopMatrix.UNREACHABLE + 1];
        int farthest = 0;
        for (byte distance : distances) {
            counts[Byte.toUnsignedInt(distance)]++;
            farthest = Math.max(farthest, Byte.toUnsignedInt(distance));
        }
        for (int distance = 1; distance <= farthest; distance++) {
            counts[distance] += counts[distance - 1];
        }
        return Arrays.copyOf(counts, farthest + 1);
    }
}
