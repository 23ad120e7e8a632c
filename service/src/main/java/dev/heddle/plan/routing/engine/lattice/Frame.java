package dev.heddle.plan.routing.engine.lattice;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Chooses among the coordinate systems that a lattice's symmetries allow. The choice rests on where the GUIDs sit and
 * not on links, so no link failure moves it. Where GUIDs follow the cabling it rests on that pattern, which no single
 * switch failure changes; elsewhere it rests on the few switches with the lowest GUIDs.
 */
public final class Frame {
    /** GUIDs that count along the dimensions take steps at least twice as long in each as in the next. */
    private static final double DISTINCT_STEP = 1.5;

    private final Lattice lattice;
    private final LatticeShape shape;
    private final int switches;

    private Frame(Lattice lattice) {
        this.lattice = lattice;
        shape = lattice.shape();
        switches = lattice.graph().switchCount();
    }

    public static Lattice settle(Lattice lattice) {
        Frame frame = new Frame(lattice);
        int[] axes = frame.axes();
        int[][] coordinates = new int[frame.switches][axes.length];
        for (int d = 0; d < axes.length; d++) {
            int[] renumbered = frame.renumber(axes[d]);
            for (int sw = 0; sw < coordinates.length; sw++) {
                coordinates[sw][d] = renumbered[lattice.coordinate(sw, axes[d])];
            }
        }
        LatticeShape shape = new LatticeShape(
                Arrays.stream(axes).mapToObj(frame.shape::dimension).toList());
        return new Lattice(lattice.trunks(), shape, coordinates);
    }

    /** The dimensions by falling radix; equal ones by the step that GUIDs take along them, or by the lowest GUIDs. */
    private int[] axes() {
        double[] steps =
                IntStream.range(0, shape.rank()).mapToDouble(this::guidStep).toArray();
        double[] sorted = Arrays.stream(steps).sorted().toArray();
        boolean counted = IntStream.range(1, sorted.length).allMatch(i -> sorted[i] > DISTINCT_STEP * sorted[i - 1]);
        Comparator<Integer> tieBreak = counted
                ? Comparator.comparingDouble(d -> -steps[d])
                : Comparator.comparing(this::distancesFromLowest, Arrays::compare);
        return IntStream.range(0, shape.rank())
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(
                                d -> -shape.dimension(d).radix())
                        .thenComparing(d -> shape.dimension(d).kind())
                        .thenComparing(tieBreak))
                .mapToInt(d -> d)
                .toArray();
    }

    /** The mean difference in GUID rank between switches that share a row. */
    private double guidStep(int d) {
        long total = 0;
        int pairs = 0;
        for (int sw = 0; sw < switches; sw++) {
            for (int place = 0; place < lattice.coordinate(sw, d); place++) {
                int other = lattice.along(sw, d, place);
                if (other != NONE) {
                    total += Math.abs(sw - other);
                    pairs++;
                }
            }
        }
        return (double) total / Math.max(1, pairs);
    }

    private int[] distancesFromLowest(int d) {
        return IntStream.range(0, switches)
                .map(sw -> shape.dimension(d).distance(lattice.coordinate(0, d), lattice.coordinate(sw, d)))
                .toArray();
    }

    /** By old coordinate, the new one. */
    private int[] renumber(int d) {
        int radix = shape.dimension(d).radix();
        int[] byGuid = placesByGuid(d);
        int[] renumbered = new int[radix];
        switch (shape.dimension(d).kind()) {
            case COMPLETE -> IntStream.range(0, radix).forEach(rank -> renumbered[byGuid[rank]] = rank);
            case OPEN -> {
                int sign = direction(byGuid, place -> radix - 1 - 2 * place);
                Arrays.setAll(renumbered, place -> sign > 0 ? place : radix - 1 - place);
            }
            case RING -> {
                int origin = byGuid[0];
                int sign = direction(
                        byGuid, place -> place == origin ? 0 : radix - 2 * Math.floorMod(place - origin, radix));
                Arrays.setAll(renumbered, place -> Math.floorMod(sign * (place - origin), radix));
            }
        }
        return renumbered;
    }

    /** The direction that puts in the lower half the first place that is on one side or the other. */
    private static int direction(int[] places, IntUnaryOperator side) {
        return Arrays.stream(places)
                .map(side)
                .filter(lean -> lean != 0)
                .map(Integer::signum)
                .findFirst()
                .orElse(1);
    }

    /** The places in the GUID order of every full row if those agree, or else by the lowest GUID that each has. */
    private int[] placesByGuid(int d) {
        List<List<Integer>> orders = lattice.rows(d).stream()
                .filter(row -> IntStream.range(0, row.length()).allMatch(row::isPresent))
                .map(row -> IntStream.range(0, row.length())
                        .boxed()
                        .sorted(Comparator.comparingInt(row::member))
                        .toList())
                .distinct()
                .limit(2)
                .toList();
        if (orders.size() == 1) {
            return orders.get(0).stream().mapToInt(place -> place).toArray();
        }
        IntStream occupied = IntStream.range(0, switches).map(sw -> lattice.coordinate(sw, d));
        return IntStream.concat(occupied, IntStream.range(0, shape.dimension(d).radix()))
                .distinct()
                .toArray();
    }
}
