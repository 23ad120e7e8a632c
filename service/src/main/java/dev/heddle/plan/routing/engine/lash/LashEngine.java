package dev.heddle.plan.routing.engine.lash;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Tiers;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.lattice.Lattice;
import dev.heddle.plan.routing.engine.lattice.MeshAnalysis;
import dev.heddle.plan.routing.engine.lattice.Trunks;
import dev.heddle.util.text.Counted;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Layered shortest paths (Skeie, Lysne and Theiss, 2002). Each pair of switches gets shortest paths and a layer in
 * which they close no credit loop; a layer is an SL and a VL. In a lattice the paths follow dimension order and the
 * pairs are taken by coordinate, so the result does not depend on GUIDs or ports.
 */
public final class LashEngine implements Engine {
    public static final String NAME = "lash";

    /** A way to choose among shortest paths, which gives the trunk to take by destination switch and then switch. */
    private record Choice(String description, Supplier<int[][]> routes) {}

    @Override
    public Routes route(RoutingTask task) {
        return MeshAnalysis.of(task.graph(), task.hops())
                .map(lattice -> route(task, lattice))
                .orElseGet(() -> routeIrregular(task));
    }

    /** Routes a fabric that has been analysed already. */
    public Routes route(RoutingTask task, Lattice lattice) {
        OrderedPaths paths = OrderedPaths.of(lattice, task.hops());
        String description = "in dimension order through the " + lattice.describe();
        List<Choice> choices =
                List.of(new Choice(description, paths::sharingRings), new Choice(description, paths::routes));
        return firstThatFits(task, lattice.trunks(), paths, choices, lattice.name());
    }

    private static Routes routeIrregular(RoutingTask task) {
        Trunks trunks = new Trunks(task.graph());
        int[] tiers = Tiers.aboveHosts(task.destinations());
        OrderedPaths paths = OrderedPaths.of(trunks, task.hops(), tiers);
        List<Choice> choices = List.of(
                new Choice("balanced by load", () -> BalancedPaths.improve(task, trunks, paths.routes(), tiers)),
                new Choice("by lowest GUID, as balanced ones need more VLs", paths::routes));
        return firstThatFits(task, trunks, paths, choices, "");
    }

    /** The later choices are less even, but take fewer different turns and so need fewer layers. */
    private static Routes firstThatFits(
            RoutingTask task, Trunks trunks, OrderedPaths paths, List<Choice> choices, String shape) {
        if (task.destinations().lmc() > 0) {
            throw new UnfitFabricException("LASH gives one path between two switches, so LMC must be 0");
        }
        requireKnownDistances(task);
        int limit = Math.min(task.maxVls(), VlAssignment.MAX);
        SpanningTree tree = paths.floodTree();
        for (Choice choice : choices) {
            int[][] towards = choice.routes().get();
            Optional<VlAssignment> vls = new Layering(task, trunks, towards, paths.switches()).assign(tree, limit);
            if (vls.isPresent()) {
                String explanation = "Chose shortest paths " + choice.description() + ". They need "
                        + Counted.of(vls.get().count(), "VL") + ".";
                return new Routes(
                        trunks.tables(task.destinations(), towards),
                        vls.get(),
                        tree,
                        new Rationale(NAME, explanation, shape, List.of(), List.of()));
            }
        }
        throw new UnfitFabricException("the shortest paths of this " + (shape.isEmpty() ? "fabric" : shape)
                + " need more than " + Counted.of(limit, "VL") + " to be free of credit loops");
    }

    private static void requireKnownDistances(RoutingTask task) {
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            for (byte hops : task.hops().row(sw)) {
                if (hops == (byte) HopMatrix.FARTHEST) {
                    throw new UnfitFabricException("some switches are " + HopMatrix.FARTHEST + " hops or more apart");
                }
            }
        }
    }
}
