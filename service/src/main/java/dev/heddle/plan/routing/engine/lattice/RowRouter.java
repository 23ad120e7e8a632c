package dev.heddle.plan.routing.engine.lattice;

/** Routes within one row of a lattice. */
@FunctionalInterface
public interface RowRouter {
    /**
     * By destination place and then place, the next place; NONE where there is no way. The place of a missing switch
     * is a destination too, for routes that would have turned there.
     */
    int[][] steps(Row row);
}
