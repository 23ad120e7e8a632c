package dev.heddle.plan.routing.engine.lash;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.engine.lattice.Dimension;
import dev.heddle.plan.routing.engine.lattice.Lattice;
import dev.heddle.plan.routing.engine.lattice.MeshAnalysis;
import dev.heddle.plan.routing.engine.lattice.Trunks;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Shortest paths that take the first link that will do: by dimension in a lattice, and elsewhere by tier and GUID. */
final class OrderedPaths {
    private final SwitchGraph graph;
    private final HopMatrix hops;
    private final @Nullable Lattice lattice;
    private final int[] switches;
    private final int[][] links;

    private OrderedPaths(
            Trunks trunks, HopMatrix hops, @Nullable Lattice lattice, int[] switches, IntUnaryOperator key) {
        this.graph = trunks.graph();
        this.hops = hops;
        this.lattice = lattice;
        this.switches = switches;
        links = new int[switches.length][];
        Arrays.setAll(
                links,
                sw -> Arrays.stream(trunks.leaving(sw))
                        .boxed()
                        .sorted(Comparator.comparingInt(key::applyAsInt))
                        .mapToInt(trunk -> trunk)
                        .toArray());
    }

    /** @param tiers by switch, the hops to the nearest host */
    static OrderedPaths of(Trunks trunks, HopMatrix hops, int[] tiers) {
        IntUnaryOperator rank = sw -> tiers[sw] * tiers.length + sw;
        int[] switches = IntStream.range(0, tiers.length)
                .map(rank)
                .sorted()
                .map(key -> key % tiers.length)
                .toArray();
        return new OrderedPaths(
                trunks,
                hops,
                null,
                switches,
                trunk -> rank.applyAsInt(trunks.graph().target(trunk)));
    }

    static OrderedPaths of(Lattice lattice, HopMatrix hops) {
        return new OrderedPaths(lattice.trunks(), hops, lattice, lattice.switches(), trunk -> {
            int d = lattice.dimensionOf(trunk);
            return d * lattice.shape().sites()
                    + lattice.coordinate(lattice.graph().target(trunk), d);
        });
    }

    /** By coordinate in a lattice, and elsewhere by tier and GUID. */
    int[] switches() {
        return switches;
    }

    /** Opposite switches of a ring avoid the link that closes it. */
    int[][] routes() {
        return routes(false);
    }

    /** Opposite switches of a ring take turns to use the link that closes it. */
    int[][] sharingRings() {
        return routes(true);
    }

    private int[][] routes(boolean shareRings) {
        return IntStream.range(0, switches.length)
                .parallel()
                .mapToObj(to -> {
                    int[] next = new int[switches.length];
                    Arrays.setAll(next, sw -> first(sw, to, shareRings));
                    return next;
                })
                .toArray(int[][]::new);
    }

    private int first(int sw, int to, boolean shareRings) {
        int first = NONE;
        for (int trunk : links[sw]) {
            if (isShortest(trunk, to)) {
                if (lattice == null) {
                    return trunk;
                } else if (first != NONE && lattice.dimensionOf(trunk) != lattice.dimensionOf(first)) {
                    break;
                } else if (first == NONE || goesTheUsualWay(lattice, trunk, to, shareRings)) {
                    first = trunk;
                }
            }
        }
        return first;
    }

    private boolean goesTheUsualWay(Lattice lattice, int trunk, int to, boolean shareRings) {
        int d = lattice.dimensionOf(trunk);
        Dimension dimension = lattice.shape().dimension(d);
        int place = lattice.coordinate(graph.source(trunk), d);
        int next = lattice.coordinate(graph.target(trunk), d);
        int goal = lattice.coordinate(to, d);
        if (!dimension.isRing()) {
            // Detours round the failed links of a complete row are spread over its members.
            return next <= (place + goal) % dimension.radix();
        }
        boolean wraps = shareRings ? dimension.wraps(place, goal) : 2 * Math.abs(place - goal) > dimension.radix();
        return next == Math.floorMod(place + ((goal > place) != wraps ? 1 : -1), dimension.radix());
    }

    private boolean isShortest(int trunk, int to) {
        return hops.between(to, graph.target(trunk)) < hops.between(to, graph.source(trunk));
    }

    /**
     * Shortest paths to the most central switch of each component, by the last link: the reverse of the routes from it.
     */
    SpanningTree floodTree() {
        int[] remoteness = new int[switches.length];
        Arrays.setAll(remoteness, sw -> MeshAnalysis.totalHops(hops, sw));
        int[] towardsRoot = new int[switches.length];
        for (int sw : switches) {
            int root = NONE;
            for (int other : switches) {
                if (hops.connected(sw, other) && (root == NONE || remoteness[other] < remoteness[root])) {
                    root = other;
                }
            }
            towardsRoot[sw] = NONE;
            for (int trunk : links[sw]) {
                if (isShortest(trunk, root)) {
                    towardsRoot[sw] = trunk;
                }
            }
        }
        return new SpanningTree(graph, towardsRoot);
    }
}
