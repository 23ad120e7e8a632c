package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.balance.Freedom;
import dev.heddle.plan.routing.balance.LocalSearch;
import dev.heddle.plan.routing.engine.updown.FullTree;
import java.util.Optional;

/** Shortest paths, balanced over all channels of the fabric at once. It does nothing to avoid credit loops. */
public record SsspEngine(Priorities priorities) implements Engine {
    public static final String NAME = "sssp";

    @Override
    public Routes route(RoutingTask task) {
        Rationale rationale = new Rationale(
                NAME, "Shortest paths, balanced by the load on their whole length, with no regard to credit loops.");
        Balancer balancer = routeAdapters(task);
        Optional<FullTree> tree = FullTree.of(task, () -> NextHops.shortest(task.graph(), task.hops()));
        tree.ifPresent(full -> balancer.routeSwitches(full.nextHops()));
        return new Routes(
                balancer.tables(),
                VlAssignment.SINGLE,
                tree.map(FullTree::floodTree).orElse(null),
                rationale);
    }

    Balancer routeAdapters(RoutingTask task) {
        Balancer balancer = new Balancer(task, new ShortestPaths(task.graph()));
        for (int[] adapters : priorities.groups(task.destinations())) {
            balancer.route(adapters);
        }
        // One destination can bring a slow link more than its share, so its senders must be moved one by one.
        LocalSearch.weighRates(
                balancer.tables(),
                () -> Freedom.among(NextHops.shortest(task.graph(), task.hops()), task.destinations()));
        return balancer;
    }
}
