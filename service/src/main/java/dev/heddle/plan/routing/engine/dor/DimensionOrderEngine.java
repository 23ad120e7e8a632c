package dev.heddle.plan.routing.engine.dor;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.lattice.DetourCheck;
import dev.heddle.plan.routing.engine.lattice.Dimension;
import dev.heddle.plan.routing.engine.lattice.DimensionOrder;
import dev.heddle.plan.routing.engine.lattice.Lattice;
import dev.heddle.plan.routing.engine.lattice.MeshAnalysis;
import java.util.Arrays;
import java.util.List;

/**
 * Dimension-order routing (Dally and Seitz, 1987) on the coordinates that mesh analysis finds. It needs one VL: a
 * ring is kept free of a credit loop by passing no route straight through one of its switches.
 */
public final class DimensionOrderEngine implements Engine {
    public static final String NAME = "dor";

    @Override
    public Routes route(RoutingTask task) {
        return route(task, MeshAnalysis.require(task));
    }

    /** Routes a fabric that has been analysed already. */
    public Routes route(RoutingTask task, Lattice lattice) {
        DimensionOrder.requireOneLidPerPort(task);
        try {
            return route(task, lattice, lattice.name());
        } catch (UnfitFabricException unfit) {
            // A row of two is cut by one failed link; a ring of four has another way round.
            Lattice folded = lattice.withRingsOfFour();
            if (folded.shape().rank() == lattice.shape().rank()) {
                throw unfit;
            }
            return route(task, folded, lattice.name());
        }
    }

    private static Routes route(RoutingTask task, Lattice lattice, String shapeName) {
        // With the cuts level with a missing switch, no route carries straight on after an early turn.
        int[] cuts = lattice.holes().stream()
                .findFirst()
                .orElse(new int[lattice.shape().rank()]);
        int[] opposite = new int[cuts.length];
        Arrays.setAll(opposite, d -> opposite(lattice.shape().dimension(d), cuts[d]));
        int[] root = DimensionOrder.clearOfHoles(lattice, opposite);
        DimensionOrder order =
                new DimensionOrder(lattice, row -> new UpDownRow(row, root[row.axis()], cuts[row.axis()]).steps());
        int[][] towards = order.routes();
        SpanningTree tree = order.comb(root);
        DetourCheck.require(lattice, towards, tree, VlAssignment.SINGLE);
        return new Routes(
                lattice.trunks().tables(task.destinations(), towards),
                VlAssignment.SINGLE,
                tree,
                new Rationale(NAME, explain(lattice), shapeName, List.of(), List.of()));
    }

    private static int opposite(Dimension dimension, int cut) {
        return (dimension.radix() / 2 + (dimension.isRing() ? cut : 0)) % dimension.radix();
    }

    private static String explain(Lattice lattice) {
        return "Routed the " + lattice.describe() + " in dimension order on one VL."
                + (lattice.shape().hasLongRing()
                        ? " Each ring has a switch that no route passes straight through."
                        : "");
    }
}
