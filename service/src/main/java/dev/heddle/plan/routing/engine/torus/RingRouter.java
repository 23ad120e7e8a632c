package dev.heddle.plan.routing.engine.torus;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.plan.routing.engine.lattice.Row;
import dev.heddle.plan.routing.engine.lattice.RowRouter;

/** Goes the usual way along a row, or the long way round a ring that is broken there and so cannot deadlock. */
enum RingRouter implements RowRouter {
    SHORTEST,

    /** For multicast, which is on SL 0 and so may cross a dateline only in a broken ring. */
    AVOIDING_DATELINES;

    @Override
    public int[][] steps(Row row) {
        int radix = row.length();
        int[][] steps = new int[radix][radix];
        for (int place = 0; place < radix; place++) {
            int forwards = reach(row, place, 1);
            int backwards = reach(row, place, -1);
            for (int goal = 0; goal < radix; goal++) {
                boolean canAscend = Math.floorMod(goal - place, radix) <= forwards;
                boolean canDescend = Math.floorMod(place - goal, radix) <= backwards;
                boolean wraps = this == SHORTEST && row.dimension().wraps(place, goal);
                boolean ascends = canAscend && (!canDescend || (goal > place) != wraps);
                steps[goal][place] = canAscend || canDescend ? Math.floorMod(place + (ascends ? 1 : -1), radix) : NONE;
            }
        }
        return steps;
    }

    /** How many steps can be made in one direction. */
    private static int reach(Row row, int start, int direction) {
        int steps = 0;
        for (int place = start; steps < row.length() - 1; steps++) {
            int next = Math.floorMod(place + direction, row.length());
            if (!row.leadsTo(place, next)) {
                break;
            }
            place = next;
        }
        return steps;
    }
}
