package dev.heddle.plan.routing.engine.torus;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.engine.lattice.DetourCheck;
import dev.heddle.plan.routing.engine.lattice.DimensionOrder;
import dev.heddle.plan.routing.engine.lattice.Lattice;
import dev.heddle.plan.routing.engine.lattice.MeshAnalysis;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Dimension-order routing of a torus in which a path's SL tells which datelines it would cross in the whole torus.
 * Detours round failures keep that SL, so running connections need not ask for their paths again.
 */
public final class Torus2QosEngine implements Engine {
    public static final String NAME = "torus-2QoS";

    private final @Nullable TorusConfig config;

    /** Finds the torus by mesh analysis. */
    public Torus2QosEngine() {
        this(null);
    }

    public Torus2QosEngine(@Nullable TorusConfig config) {
        this.config = config;
    }

    @Override
    public Routes route(RoutingTask task) {
        return route(task, () -> MeshAnalysis.require(task));
    }

    /** Routes a fabric that has been analysed already. */
    public Routes route(RoutingTask task, Lattice lattice) {
        return route(task, () -> lattice);
    }

    private Routes route(RoutingTask task, Supplier<Lattice> analysis) {
        DimensionOrder.requireOneLidPerPort(task);
        if (task.maxVls() < 2) {
            throw new UnfitFabricException("datelines need 2 VLs, a failed switch 4 and two QoS levels 8, but only "
                    + task.maxVls() + " may be used");
        }
        Torus torus = config != null
                ? Torus.configured(task, config)
                : Torus.remembered(task).orElseGet(() -> Torus.analysed(analysis.get()));
        Lattice lattice = torus.lattice();
        int count = Integer.highestOneBit(Math.min(task.maxVls(), DatelineMap.VLS_FOR_TWO_QOS_LEVELS));
        int[][] towards = new DimensionOrder(lattice, RingRouter.SHORTEST).routes();
        SpanningTree tree = floodTree(lattice);
        VlAssignment vls = new VlAssignment(count, torus.serviceLevels(), new DatelineMap(torus, count));
        DetourCheck.require(lattice, towards, tree, vls);
        return new Routes(
                lattice.trunks().tables(task.destinations(), towards, sw -> adapters(task.destinations(), sw)),
                vls,
                tree,
                new Rationale(NAME, explain(torus, count), lattice.name(), List.of(), List.of()));
    }

    private static SpanningTree floodTree(Lattice lattice) {
        int[] middle = lattice.shape().dimensions().stream()
                .mapToInt(dimension -> dimension.radix() / 2)
                .toArray();
        return new DimensionOrder(lattice, RingRouter.AVOIDING_DATELINES)
                .comb(DimensionOrder.clearOfHoles(lattice, middle));
    }

    /** A switch's adapters: those on the configured ports first, and the rest by port. */
    private int[] adapters(Destinations destinations, int sw) {
        List<Integer> ports = config == null ? List.of() : config.portOrder();
        return IntStream.range(destinations.firstAdapter(sw), destinations.end(sw))
                .boxed()
                .sorted(Comparator.comparingInt(adapter -> {
                    int rank = ports.indexOf(destinations.portOf(adapter));
                    return rank < 0 ? ports.size() : rank;
                }))
                .mapToInt(adapter -> adapter)
                .toArray();
    }

    private static String explain(Torus torus, int vls) {
        return "Routed the " + torus.lattice().describe() + " in dimension order, with " + vls + " VLs set up for "
                + (vls == DatelineMap.VLS_FOR_TWO_QOS_LEVELS ? "two QoS levels" : "one QoS level, as two need 8")
                + ". Datelines are " + torus.origin() + ".";
    }
}
