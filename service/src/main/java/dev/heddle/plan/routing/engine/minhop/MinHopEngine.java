package dev.heddle.plan.routing.engine.minhop;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.NextHops;
import dev.heddle.plan.routing.OrderedCounters;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.balance.Freedom;
import dev.heddle.plan.routing.balance.LocalSearch;
import dev.heddle.plan.routing.engine.updown.FullTree;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sends every adapter's traffic by a shortest path, with no regard for credit loops. Switch LIDs get other routes:
 * shortest paths between spines would close a loop even in a full tree.
 */
public record MinHopEngine(PortPreferences preferences) implements Engine {
    public static final String NAME = "minhop";

    public MinHopEngine() {
        this(PortPreferences.NONE);
    }

    @Override
    public Routes route(RoutingTask task) {
        return route(task, null);
    }

    /** @param former entries that stay wherever they are still on a shortest path */
    public Routes route(RoutingTask task, @Nullable UnicastTables former) {
        boolean weighted = !preferences.weights().isEmpty();
        NextHops shortest = weighted
                ? LightestPaths.of(task.graph(), preferences.weightsIn(task.graph()))
                : NextHops.shortest(task.graph(), task.hops());
        Optional<FullTree> tree = FullTree.of(task, () -> shortest);
        NextHops nextHops = tree.map(FullTree::nextHops).orElse(shortest);
        UnicastTables tables = LocalSearch.weighRates(
                OrderedCounters.fill(task.destinations(), nextHops, tree.isPresent(), preferences, former),
                () -> Freedom.among(nextHops, task.destinations()));
        String explanation = (weighted ? "Paths of the least hop weight" : "Shortest paths")
                + ", spread by each switch over its least used ports.";
        return new Routes(
                tables,
                VlAssignment.SINGLE,
                tree.map(FullTree::floodTree).orElse(null),
                new Rationale(NAME, explanation));
    }
}
