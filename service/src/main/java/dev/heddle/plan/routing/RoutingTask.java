package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.Lanes;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;

/**
 * A fabric to route. It may be in several pieces, or have no switch at all.
 *
 * @param maxLanes the data lanes that the engine may use
 * @param previousLanes those of the routing in force, for an engine that keeps path SLs as they are
 */
public record RoutingTask(
        Destinations destinations, HopMatrix hops, int maxLanes, Progress progress, Lanes previousLanes) {
    public RoutingTask(Destinations destinations, HopMatrix hops, int maxLanes, Progress progress) {
        this(destinations, hops, maxLanes, progress, Lanes.SINGLE);
    }

    public static RoutingTask of(Topology topology, int lmc, int maxLanes) {
        SwitchGraph graph = SwitchGraph.of(topology);
        return new RoutingTask(Destinations.of(graph, lmc), HopMatrix.of(graph), maxLanes, Progress.IGNORED);
    }

    public SwitchGraph graph() {
        return destinations.graph();
    }

    public RoutingTask withMaxLanes(int lanes) {
        return new RoutingTask(destinations, hops, lanes, progress, previousLanes);
    }

    public RoutingTask withPreviousLanes(Lanes lanes) {
        return new RoutingTask(destinations, hops, maxLanes, progress, lanes);
    }
}
