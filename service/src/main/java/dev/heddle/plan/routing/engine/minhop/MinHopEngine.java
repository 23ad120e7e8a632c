package dev.heddle.plan.routing.engine.minhop;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.PortCounters;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.balance.Freedom;
import dev.heddle.plan.routing.balance.LocalSearch;
import dev.heddle.plan.routing.engine.updown.FullTree;
import java.util.Optional;

/**
 * Sends every adapter's traffic by a shortest path, with no regard for credit loops. Switch LIDs get other routes:
 * shortest paths between spines would close a loop even in a full tree.
 */
public final class MinHopEngine implements Engine {
    public static final String NAME = "minhop";

    private static final Rationale RATIONALE =
            new Rationale(NAME, "Shortest paths, spread by each switch over its least used ports.");

    @Override
    public Routes route(RoutingTask task) {
        NextHops shortest = NextHops.shortest(task.graph(), task.hops());
        Optional<FullTree> tree = FullTree.of(task, () -> shortest);
        NextHops nextHops = tree.map(FullTree::nextHops).orElse(shortest);
        UnicastTables tables = LocalSearch.weighRates(
                PortCounters.fill(task.destinations(), nextHops, tree.isPresent()),
                () -> Freedom.among(nextHops, task.destinations()));
        return new Routes(
                tables, VlAssignment.SINGLE, tree.map(FullTree::floodTree).orElse(null), RATIONALE);
    }
}
