package dev.heddle.plan.routing.engine.updown;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.RoutingTask;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A tree in which every shortest path to an adapter goes up and then down. The same rule then reaches the switches
 * safely, which spares an engine of shortest paths a completion that takes longer than its routing.
 *
 * @param nextHops all shortest ways to switches that have adapters, and safe ways to the others
 */
public record FullTree(NextHops nextHops, SpanningTree floodTree) {
    public static Optional<FullTree> of(RoutingTask task, Supplier<NextHops> shortest) {
        Destinations destinations = task.destinations();
        BitSet withAdapters = new BitSet();
        IntStream.range(0, task.graph().switchCount())
                .filter(sw -> destinations.adapterCount(sw) > 0)
                .forEach(withAdapters::set);
        if (withAdapters.cardinality() == task.graph().switchCount()) {
            return Optional.empty();
        }
        TreeShape shape = TreeShape.of(task);
        if (!shape.isClean()) {
            return Optional.empty();
        }
        Orientation orientation = new Orientation(destinations, shape.heights());
        return shortest.get()
                .fittedInto(orientation.nextHops(), withAdapters)
                .map(nextHops -> new FullTree(nextHops, orientation.floodTree()));
    }
}
