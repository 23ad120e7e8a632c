package dev.heddle.routing.sssp;

import dev.heddle.forwarding.Lanes;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.routing.Engine;
import dev.heddle.routing.Rationale;
import dev.heddle.routing.Routes;
import dev.heddle.routing.RoutingTask;
import dev.heddle.routing.UnfitFabricException;
import java.util.Optional;

/** The routes of {@link SsspEngine}, divided among as many lanes as it takes to leave no credit loop. */
public final class DfssspEngine implements Engine {
    public static final String NAME = "dfsssp";

    private static final int MOST_DATA_LANES = 15;

    private final SsspEngine shortestPaths;

    public DfssspEngine() {
        this(Priorities.NONE);
    }

    public DfssspEngine(Priorities priorities) {
        shortestPaths = new SsspEngine(priorities);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public Routes route(RoutingTask task) {
        Routes routes = route(task, MOST_DATA_LANES)
                .orElseThrow(() -> refusal("more than " + MOST_DATA_LANES + " lanes, which no port has", task));
        if (routes.lanes().count() > task.maxLanes()) {
            throw refusal(routes.lanes().count() + " lanes", task);
        }
        return routes;
    }

    /** Empty if the task's lanes are too few. It is quicker than a refusal, as it does not count how many it takes. */
    public Optional<Routes> tryRoute(RoutingTask task) {
        return route(task, task.maxLanes());
    }

    private Optional<Routes> route(RoutingTask task, int lanes) {
        CentralTree floodTree = CentralTree.of(task);
        Balancer balancer = shortestPaths.routeAdapters(task);
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            balancer.routeSwitch(sw);
        }
        UnicastTables tables = balancer.tables();
        return new Layering(task, tables, floodTree)
                .within(lanes)
                .map(used -> new Routes(tables, used, floodTree.tree(), rationale(used)));
    }

    private static Rationale rationale(Lanes lanes) {
        String where = lanes.isSingle() ? "one lane" : lanes.count() + " lanes";
        return new Rationale(NAME, "Balanced shortest paths, free of credit loops on " + where + ".");
    }

    private static UnfitFabricException refusal(String need, RoutingTask task) {
        return new UnfitFabricException("its shortest paths would need " + need + ", and it may use " + task.maxLanes()
                + "; nue routes any fabric on any number of lanes");
    }
}
