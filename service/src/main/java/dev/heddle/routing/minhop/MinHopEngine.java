package dev.heddle.routing.minhop;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.Lanes;
import dev.heddle.routing.Engine;
import dev.heddle.routing.NextHops;
import dev.heddle.routing.PortCounters;
import dev.heddle.routing.Rationale;
import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.updown.Orientation;
import dev.heddle.routing.updown.TreeShape;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Sends every adapter's traffic by a shortest path, with no regard for credit loops. Switch LIDs get other routes:
 * shortest paths between spines would close a loop even in a full tree.
 */
public final class MinHopEngine implements Engine {
    public static final String NAME = "minhop";

    private static final Rationale RATIONALE =
            new Rationale(NAME, "Shortest paths, spread by each switch over its least used ports.");

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Routes route(RoutingTask task) {
        NextHops shortest = NextHops.shortest(task.graph(), task.hops());
        return inTree(task, shortest)
                .orElseGet(() -> new Routes(
                        PortCounters.fill(task.destinations(), shortest, false), Lanes.SINGLE, null, RATIONALE));
    }

    /**
     * In a full tree every shortest path to an adapter goes up and then down. The same rule then reaches the other
     * switches safely, which spares the completion pass a search that takes several times as long as the routing.
     */
    private static Optional<Routes> inTree(RoutingTask task, NextHops shortest) {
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
        return shortest.fittedInto(orientation.nextHops(), withAdapters)
                .map(all -> new Routes(
                        PortCounters.fill(destinations, all, true), Lanes.SINGLE, orientation.floodTree(), RATIONALE));
    }
}
