package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;

/**
 * A fabric to route. It may be disconnected, or have no switch at all.
 *
 * @param maxVls the data VLs that the engine may use
 * @param previousVls the VLs of the routing in force, for an engine that keeps path SLs as they are
 */
public record RoutingTask(
        Destinations destinations, HopMatrix hops, int maxVls, Progress progress, VlAssignment previousVls) {
    public RoutingTask(Destinations destinations, HopMatrix hops, int maxVls, Progress progress) {
        this(destinations, hops, maxVls, progress, VlAssignment.SINGLE);
    }

    public SwitchGraph graph() {
        return destinations.graph();
    }

    public RoutingTask withMaxVls(int vls) {
        return new RoutingTask(destinations, hops, vls, progress, previousVls);
    }

    public RoutingTask withPreviousVls(VlAssignment vls) {
        return new RoutingTask(destinations, hops, maxVls, progress, vls);
    }
}
