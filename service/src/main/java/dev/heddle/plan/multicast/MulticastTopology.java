package dev.heddle.plan.multicast;

import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Routing;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A routed fabric as multicast sees it: a switch whose table is too small for an MLID does not exist for that MLID. */
final class MulticastTopology {
    private final Routing routing;
    private final SwitchGraph graph;
    private final int[] capacity;
    private final int[] distinctCapacities;

    /** The hop counts, by how many of the distinct MFT capacities are too small for an MLID. */
    private final Map<Long, HopMatrix> hopsByClass = new ConcurrentHashMap<>();

    MulticastTopology(Routing routing, HopMatrix hops) {
        this.routing = routing;
        graph = routing.tables().graph();
        capacity = new int[graph.switchCount()];
        Arrays.setAll(
                capacity,
                sw -> Objects.requireNonNull(graph.node(sw).switchTraits()).multicastCapacity());
        distinctCapacities = Arrays.stream(capacity).distinct().toArray();
        hopsByClass.put(0L, hops);
    }

    Routing routing() {
        return routing;
    }

    SwitchGraph graph() {
        return graph;
    }

    Destinations destinations() {
        return routing.tables().destinations();
    }

    boolean forwards(int sw, Lid mlid) {
        return fits(mlid, capacity[sw]);
    }

    private static boolean fits(Lid mlid, int entries) {
        return mlid.value() - Lid.FIRST_MULTICAST < entries;
    }

    /** The least hops through switches that forward this MLID. The others are connected to nothing. */
    HopMatrix hops(Lid mlid) {
        long tooSmall = Arrays.stream(distinctCapacities)
                .filter(entries -> !fits(mlid, entries))
                .count();
        return hopsByClass.computeIfAbsent(tooSmall, key -> {
            Set<Link> useless = IntStream.range(0, graph.channelCount())
                    .filter(channel -> !forwards(graph.source(channel), mlid))
                    .mapToObj(graph::link)
                    .collect(Collectors.toSet());
            return HopMatrix.of(SwitchGraph.of(graph.topology().without(useless, Set.of())));
        });
    }

    /** Whether the channel's link runs this VL. */
    boolean runs(int channel, int vl) {
        return vl == 0
                || (vl < routing.vls().count()
                        && vl < graph.virtualLanes(channel)
                        && vl < graph.virtualLanes(graph.reverse(channel)));
    }
}
