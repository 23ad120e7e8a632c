package dev.heddle.routing.minhop;

import dev.heddle.forwarding.Lanes;
import dev.heddle.routing.Engine;
import dev.heddle.routing.NextHops;
import dev.heddle.routing.PortCounters;
import dev.heddle.routing.Rationale;
import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;

/**
 * Sends every adapter's traffic by a shortest path, with no regard for credit loops. Switch LIDs are left to the
 * completion pass: shortest paths between spines would close a loop even in a full tree.
 */
public final class MinHopEngine implements Engine {
    public static final String NAME = "minhop";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Routes route(RoutingTask task) {
        return new Routes(
                PortCounters.fill(task.destinations(), NextHops.shortest(task.graph(), task.hops()), false),
                Lanes.SINGLE,
                null,
                new Rationale(NAME, "Shortest paths, spread by each switch over its least used ports."));
    }
}
