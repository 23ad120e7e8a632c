package dev.heddle.plan.routing.engine.lattice;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Routes that correct one coordinate after another. A route that would turn at a missing switch turns one hop early and
 * steps back into its own dimension beyond the gap.
 */
public final class DimensionOrder {
    private final Lattice lattice;

    /** By dimension and switch: its row, and the routes within that row. */
    private final Row[][] rows;

    private final int[][][][] steps;

    public DimensionOrder(Lattice lattice, RowRouter router) {
        this.lattice = lattice;
        rows = new Row[lattice.shape().rank()][lattice.graph().switchCount()];
        steps = new int[rows.length][lattice.graph().switchCount()][][];
        for (int d = 0; d < rows.length; d++) {
            for (Row row : lattice.rows(d)) {
                int[][] within = router.steps(row);
                for (int place = 0; place < row.length(); place++) {
                    if (row.isPresent(place)) {
                        rows[d][row.member(place)] = row;
                        steps[d][row.member(place)] = within;
                    }
                }
            }
        }
    }

    public static void requireOneLidPerPort(RoutingTask task) {
        if (task.destinations().lmc() > 0) {
            throw new UnfitFabricException("dimension order gives one path between two switches, so LMC must be 0");
        }
    }

    /**
     * By destination switch and then switch, the trunk to take.
     *
     * @throws UnfitFabricException if failures have split a row
     */
    public int[][] routes() {
        int[][] towards = new int[lattice.graph().switchCount()][lattice.graph().switchCount()];
        for (int to = 0; to < towards.length; to++) {
            fill(towards[to], to);
        }
        return towards;
    }

    private void fill(int[] trunks, int to) {
        for (int sw = 0; sw < trunks.length; sw++) {
            if (sw == to) {
                trunks[sw] = NONE;
            } else {
                int d = lattice.firstDifference(sw, to);
                int trunk = step(sw, d, lattice.coordinate(to, d));
                trunks[sw] = trunk == NONE ? earlyTurn(sw, d, to) : trunk;
            }
        }
    }

    /** The trunk towards a place in the switch's row; NONE if the next switch is the missing one. */
    private int step(int sw, int d, int goal) {
        int place = lattice.coordinate(sw, d);
        int next = steps[d][sw][goal][place];
        if (next == NONE) {
            throw rows[d][sw].split(place, goal);
        }
        return rows[d][sw].trunk(place, next);
    }

    /** Sidesteps in the next dimension to be corrected, to a switch whose link back into this dimension works. */
    private int earlyTurn(int sw, int blocked, int to) {
        int d = blocked + 1;
        while (lattice.coordinate(sw, d) == lattice.coordinate(to, d)) {
            d++;
        }
        int usual = step(sw, d, lattice.coordinate(to, d));
        int aside = d;
        return IntStream.concat(
                        IntStream.of(usual), Arrays.stream(lattice.trunks().leaving(sw)))
                .filter(trunk -> trunk != NONE && lattice.dimensionOf(trunk) == aside)
                .filter(trunk -> leadsBack(lattice.graph().target(trunk), blocked, to))
                .findFirst()
                .orElseThrow(() -> new UnfitFabricException("failures beside switch "
                        + lattice.graph().node(sw).guid() + " leave no way round the missing switch of the "
                        + lattice.name()));
    }

    private boolean leadsBack(int sw, int d, int to) {
        return rows[d][sw].leadsTo(lattice.coordinate(sw, d), lattice.coordinate(to, d));
    }

    /**
     * The tree of routes out from a root. Flooding it inwards turns against dimension order, but only on the way to
     * the root, and nothing that leaves the root's row comes back to it. Early turns would come back, so the switches
     * into which they lead hang on the tree as leaves.
     *
     * @param root coordinates from {@link #clearOfHoles}
     */
    public SpanningTree comb(int[] root) {
        boolean[] holed = holedPlaces(lattice, 0);
        int[] towardsRoot = new int[lattice.graph().switchCount()];
        for (int sw = 0; sw < towardsRoot.length; sw++) {
            int d = holed[lattice.coordinate(sw, 0)] ? 0 : root.length - 1;
            while (d >= 0 && lattice.coordinate(sw, d) == root[d]) {
                d--;
            }
            towardsRoot[sw] = d < 0 ? NONE : step(sw, d, root[d]);
        }
        return new SpanningTree(lattice.graph(), towardsRoot);
    }

    /** The nearest coordinates to the wanted ones that no missing switch shares. */
    public static int[] clearOfHoles(Lattice lattice, int[] wanted) {
        int[] clear = new int[wanted.length];
        Arrays.setAll(clear, d -> {
            boolean[] holed = holedPlaces(lattice, d);
            return IntStream.range(0, holed.length)
                    .map(offset -> (wanted[d] + offset) % holed.length)
                    .filter(place -> !holed[place])
                    .findFirst()
                    .orElseThrow(() -> new UnfitFabricException("too many switches of the " + lattice.name()
                            + " are missing for dimension order to route round them"));
        });
        return clear;
    }

    private static boolean[] holedPlaces(Lattice lattice, int d) {
        boolean[] holed = new boolean[lattice.shape().dimension(d).radix()];
        List<int[]> holes = lattice.holes();
        holes.forEach(hole -> holed[hole[d]] = true);
        return holed;
    }
}
