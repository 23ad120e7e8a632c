package dev.heddle.plan.routing.engine.lattice;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.plan.routing.UnfitFabricException;
import java.util.Arrays;

/** The sites of a lattice that differ in one coordinate only, which is their place in the row. */
public final class Row {
    private final Lattice lattice;
    private final int axis;
    private final int[] members;
    private final int[][] trunks;

    Row(Lattice lattice, int axis, int[] members) {
        this.lattice = lattice;
        this.axis = axis;
        this.members = members;
        trunks = new int[members.length][members.length];
        for (int place = 0; place < members.length; place++) {
            Arrays.fill(trunks[place], NONE);
            if (isPresent(place)) {
                for (int trunk : lattice.trunks().leaving(members[place])) {
                    if (lattice.dimensionOf(trunk) == axis) {
                        trunks[place][lattice.coordinate(lattice.graph().target(trunk), axis)] = trunk;
                    }
                }
            }
        }
    }

    /** The index of the dimension along which it runs. */
    public int axis() {
        return axis;
    }

    public Dimension dimension() {
        return lattice.shape().dimension(axis);
    }

    public int length() {
        return members.length;
    }

    public boolean isPresent(int place) {
        return members[place] != NONE;
    }

    public boolean isLinked(int from, int to) {
        return trunks[from][to] != NONE;
    }

    /** Whether a route can make this step: over a link, or to the edge of the gap that a missing switch leaves. */
    public boolean leadsTo(int from, int to) {
        return isLinked(from, to)
                || (isPresent(from) && !isPresent(to) && dimension().distance(from, to) == 1);
    }

    int member(int place) {
        return members[place];
    }

    int trunk(int from, int to) {
        return trunks[from][to];
    }

    UnfitFabricException split(int from, int to) {
        return new UnfitFabricException("failures have cut a row of the " + lattice.name()
                + " into components: dimension order has no way from switch "
                + lattice.graph().node(members[from]).guid()
                + (isPresent(to) ? " to " + lattice.graph().node(members[to]).guid() : " past the missing switches"));
    }
}
