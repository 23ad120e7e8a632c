package dev.heddle.plan.routing.engine.lattice;

import static dev.heddle.model.topology.SwitchGraph.NONE;
import static java.util.Objects.requireNonNull;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.BreadthFirst;
import dev.heddle.plan.routing.engine.lattice.Dimension.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Searches for a way to put the switches on the sites of one shape. A switch must sit beside all its placed
 * neighbours, which after the first few leaves one site for nearly every switch; where it leaves several, they are
 * tried in turn. Only links that exist constrain the search, so missing links and switches need no special case.
 */
public final class Embedding {
    /** A right shape takes a few looks at each switch; this many mean that the search is lost. */
    private static final int LOOKS_PER_SWITCH = 150;

    private static final int SPARE_LOOKS = 20_000;

    private final Trunks trunks;
    private final SwitchGraph graph;
    private final LatticeShape shape;
    private final Dimension[] dimensions;
    private final int[] order;
    private final int[] @Nullable [] places;
    private final BitSet taken = new BitSet();
    private final int[] trail;
    private int placed;
    private long looksLeft;

    /** The range of coordinates in use. An open dimension grows both ways, as its ends are not known at first. */
    private int[] low;

    private int[] high;

    private Embedding(Trunks trunks, LatticeShape shape, int[] order) {
        this.trunks = trunks;
        this.graph = trunks.graph();
        this.shape = shape;
        this.order = order;
        dimensions = shape.dimensions().toArray(Dimension[]::new);
        places = new int[order.length][];
        trail = new int[order.length];
        low = new int[dimensions.length];
        high = new int[dimensions.length];
        looksLeft = (long) LOOKS_PER_SWITCH * order.length + SPARE_LOOKS;
    }

    /**
     * @param pins at least one switch with its coordinates; those of open dimensions count only relative to each other
     * @return empty if the fabric does not fit, or is disconnected
     */
    public static Optional<Lattice> find(Trunks trunks, LatticeShape shape, Map<Integer, int[]> pins) {
        int[] pinned = pins.keySet().stream().mapToInt(sw -> sw).sorted().toArray();
        int[] order = new BreadthFirst(trunks.graph()).from(pinned[0]);
        if (order.length < trunks.graph().switchCount() || order.length > shape.sites()) {
            return Optional.empty();
        }
        Embedding search = new Embedding(trunks, shape, order);
        for (int sw : pinned) {
            int[] place = pins.getOrDefault(sw, new int[0]).clone();
            if (!search.fits(sw, place)) {
                return Optional.empty();
            }
            search.place(sw, place);
        }
        return search.solve() ? Optional.of(search.lattice()) : Optional.empty();
    }

    /** Places every switch that has one option, then branches on the switch with the fewest. */
    private boolean solve() {
        while (placed < order.length) {
            int before = placed;
            int tightest = NONE;
            int fewest = Integer.MAX_VALUE;
            for (int sw : order) {
                int[] beside = places[sw] == null ? placedNeighbour(sw) : null;
                if (beside == null) {
                    continue;
                }
                List<int[]> options = options(sw, beside);
                if (options.isEmpty() || --looksLeft < 0) {
                    return false;
                } else if (options.size() == 1) {
                    place(sw, options.get(0));
                } else if (options.size() < fewest) {
                    fewest = options.size();
                    tightest = sw;
                }
            }
            if (placed == before) {
                return branch(tightest);
            }
        }
        return true;
    }

    private boolean branch(int sw) {
        int mark = placed;
        int[] lowBefore = low.clone();
        int[] highBefore = high.clone();
        for (int[] option : options(sw, requireNonNull(placedNeighbour(sw)))) {
            place(sw, option);
            if (solve()) {
                return true;
            }
            while (placed > mark) {
                int undone = trail[--placed];
                taken.clear(shape.site(requireNonNull(places[undone])));
                places[undone] = null;
            }
            low = lowBefore.clone();
            high = highBefore.clone();
        }
        return false;
    }

    private int @Nullable [] placedNeighbour(int sw) {
        for (int trunk : trunks.leaving(sw)) {
            if (places[graph.target(trunk)] != null) {
                return places[graph.target(trunk)];
            }
        }
        return null;
    }

    /** The sites that a switch could take, less those that a symmetry of the shape makes the same as another. */
    private List<int[]> options(int sw, int[] beside) {
        List<int[]> options = new ArrayList<>(2);
        int[] place = beside.clone();
        for (int d = 0; d < dimensions.length; d++) {
            if (isUnused(d) && d > 0 && isUnused(d - 1) && dimensions[d].equals(dimensions[d - 1])) {
                continue;
            }
            int radix = dimensions[d].radix();
            boolean complete = dimensions[d].kind() == Kind.COMPLETE;
            int first = complete || isUnused(d) ? 0 : beside[d] - 1;
            int last = complete ? Math.min(high[d] + 1, radix - 1) : beside[d] + 1;
            for (int coordinate = first; coordinate <= last; coordinate++) {
                place[d] = dimensions[d].isRing() ? Math.floorMod(coordinate, radix) : coordinate;
                if (coordinate != beside[d] && fits(sw, place)) {
                    options.add(place.clone());
                }
            }
            place[d] = beside[d];
        }
        return options;
    }

    private boolean isUnused(int d) {
        return low[d] == high[d];
    }

    private boolean fits(int sw, int[] place) {
        if (taken.get(shape.site(place))) {
            return false;
        }
        for (int d = 0; d < place.length; d++) {
            if (Math.max(high[d], place[d]) - Math.min(low[d], place[d]) >= dimensions[d].radix()) {
                return false;
            }
        }
        for (int trunk : trunks.leaving(sw)) {
            int[] other = places[graph.target(trunk)];
            if (other != null && distance(place, other) != 1) {
                return false;
            }
        }
        return true;
    }

    private int distance(int[] one, int[] other) {
        int distance = 0;
        for (int d = 0; d < one.length; d++) {
            distance += dimensions[d].distance(one[d], other[d]);
        }
        return distance;
    }

    private void place(int sw, int[] place) {
        places[sw] = place;
        taken.set(shape.site(place));
        trail[placed++] = sw;
        for (int d = 0; d < place.length; d++) {
            low[d] = Math.min(low[d], place[d]);
            high[d] = Math.max(high[d], place[d]);
        }
    }

    private Lattice lattice() {
        int[][] coordinates = new int[places.length][];
        Arrays.setAll(
                coordinates,
                sw -> IntStream.range(0, low.length)
                        .map(d -> requireNonNull(places[sw])[d] - low[d])
                        .toArray());
        return new Lattice(trunks, shape, coordinates);
    }
}
