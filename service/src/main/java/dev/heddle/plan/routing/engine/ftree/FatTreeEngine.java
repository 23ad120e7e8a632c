package dev.heddle.plan.routing.engine.ftree;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.balance.Freedom;
import dev.heddle.plan.routing.balance.LocalSearch;
import dev.heddle.plan.routing.balance.SlowLinks;
import dev.heddle.plan.routing.engine.updown.Orientation;
import dev.heddle.plan.routing.engine.updown.Roots;
import dev.heddle.plan.routing.engine.updown.TreeShape;
import dev.heddle.util.parallel.Parallel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Routes trees, full or degraded, on one VL. It is sound wherever it accepts the fabric. */
public final class FatTreeEngine implements Engine {
    public static final String NAME = "ftree";

    private final List<Guid> givenRoots;
    private final Set<Guid> computeNodes;
    private final Set<Guid> ioNodes;

    /** Each list may be empty, and may hold node or port GUIDs. */
    public FatTreeEngine(List<Guid> givenRoots, List<Guid> computeNodes, List<Guid> ioNodes) {
        this.givenRoots = List.copyOf(givenRoots);
        this.computeNodes = Set.copyOf(computeNodes);
        this.ioNodes = Set.copyOf(ioNodes);
    }

    @Override
    public Routes route(RoutingTask task) {
        Survey survey = survey(task);
        survey.shape.objection().ifPresent(objection -> {
            throw new UnfitFabricException("the fabric is not a tree: " + objection);
        });
        return survey.route();
    }

    /** Ranks the fabric, which costs little, without routing it yet. */
    public Survey survey(RoutingTask task) {
        return new Survey(task);
    }

    /** A fabric as this engine sees it. */
    public final class Survey {
        private final RoutingTask task;
        private final Roles roles;
        private final BitSet listedRoots;
        private final TreeShape shape;

        private Survey(RoutingTask task) {
            this.task = task;
            roles = new Roles(task.destinations(), computeNodes, ioNodes);
            listedRoots = Roots.named(task.destinations(), givenRoots);
            shape = TreeShape.of(task, roles.computeNodesPerSwitch(), listedRoots);
        }

        public TreeShape shape() {
            return shape;
        }

        public Routes route() {
            Destinations destinations = task.destinations();
            Orientation orientation = new Orientation(destinations, shape.heights());
            NextHops nextHops = orientation.nextHops();
            Planes planes = new Planes(shape, destinations.lmc() > 0);
            int[] adapters = roles.inTreeOrder(shape);
            MainPaths paths = new MainPaths(destinations, shape, planes, adapters);
            byte[][] rows = new byte[task.graph().switchCount()][];
            Parallel.setAll(rows, sw -> new TreeRow(destinations, planes, paths, shape.heights(), sw).fill(nextHops));
            // Each switch balances only its own ports, and cannot see that a link farther on is missing or slow.
            if (planes.isUneven() || !SlowLinks.in(destinations).isEmpty()) {
                new LocalSearch(destinations, rows, Freedom.among(nextHops, destinations)).balance();
            }
            return new Routes(
                    new UnicastTables(destinations, rows),
                    VlAssignment.SINGLE,
                    orientation.floodTree(),
                    rationale(adapters));
        }

        private Rationale rationale(int[] adapters) {
            List<Guid> hostOrder = new ArrayList<>();
            for (int adapter : adapters) {
                if (roles.isCompute(adapter)) {
                    hostOrder.add(task.destinations().endPort(adapter).guid());
                }
            }
            StringJoiner levels = new StringJoiner(", ");
            for (int height = 0; height < shape.levelCount(); height++) {
                levels.add(Integer.toString(shape.level(height).length));
            }
            String ranking = !listedRoots.isEmpty()
                    ? "Ranked from the root list"
                    : givenRoots.isEmpty()
                            ? "Ranked from the cabling"
                            : "No listed root is in the fabric, so ranked from the cabling";
            String explanation = shape.levelCount() == 0
                    ? "There is no switch to route."
                    : ranking + ". Switches by level, from the bottom: " + levels + ". Compute nodes: "
                            + hostOrder.size() + ".";
            return new Rationale(
                    NAME,
                    explanation,
                    shape.levelCount() + "-level tree",
                    Roots.guids(task.graph(), shape.roots()),
                    List.copyOf(hostOrder));
        }
    }
}
