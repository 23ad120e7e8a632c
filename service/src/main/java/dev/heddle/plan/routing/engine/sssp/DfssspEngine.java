package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.forwarding.Lanes;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.completion.Completion;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.Optional;

/** The routes of {@link SsspEngine}, divided among as many lanes as it takes to leave no credit loop. */
public final class DfssspEngine implements Engine {
    public static final String NAME = "dfsssp";

    private final SsspEngine shortestPaths;

    public DfssspEngine() {
        this(Priorities.NONE);
    }

    public DfssspEngine(Priorities priorities) {
        shortestPaths = new SsspEngine(priorities);
    }

    @Override
    public Routes route(RoutingTask task) {
        Routes routes = route(task, Lanes.MOST, false)
                .orElseThrow(() -> refusal("more than " + Lanes.MOST + " lanes, which no port has", task));
        if (routes.lanes().count() > task.maxLanes()) {
            throw refusal(routes.lanes().count() + " lanes", task);
        }
        return routes;
    }

    /** Empty as soon as the task's lanes look too few, which is far quicker than counting how many it would take. */
    public Optional<Routes> tryRoute(RoutingTask task) {
        return route(task, task.maxLanes(), true);
    }

    private Optional<Routes> route(RoutingTask task, int lanes, boolean giveUpEarly) {
        Balancer balancer = shortestPaths.routeAdapters(task);
        UnicastTables tables = balancer.tables();
        Optional<Routes> single = hasSpines(task) ? onOneLane(task, tables) : Optional.empty();
        if (single.isPresent()) {
            return single;
        }
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            balancer.routeSwitch(sw);
        }
        CentralTree floodTree = CentralTree.of(task);
        return new Layering(task, tables, floodTree)
                .within(lanes, giveUpEarly)
                .map(used -> new Routes(tables, used, floodTree.tree(), rationale(used)));
    }

    private static boolean hasSpines(RoutingTask task) {
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            if (task.destinations().adapterCount(sw) == 0) {
                return true;
            }
        }
        return false;
    }

    /** In a tree only shortest paths to and from spines need lanes. Nothing is lost if those take a longer way. */
    private static Optional<Routes> onOneLane(RoutingTask task, UnicastTables tables) {
        if (!Verifier.verify(tables, Lanes.SINGLE, Scope.ADAPTERS).isSound()) {
            return Optional.empty();
        }
        Routing whole = Completion.complete(task, new Routes(tables, Lanes.SINGLE, null, rationale(Lanes.SINGLE)));
        return Verifier.verify(whole.tables(), whole.lanes(), whole.floodTree()).isSound()
                ? Optional.of(new Routes(whole.tables(), whole.lanes(), whole.floodTree(), whole.rationale()))
                : Optional.empty();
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
