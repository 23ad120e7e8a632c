package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.UnfitFabricException;
import dev.heddle.plan.routing.balance.SlowLinks;
import dev.heddle.plan.routing.completion.Completion;
import dev.heddle.verify.Scope;
import dev.heddle.verify.Verifier;
import java.util.Optional;

/** The routes of {@link SsspEngine}, divided among as many VLs as it takes to leave no credit loop. */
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
        Routes routes = route(task, VlAssignment.MAX, false)
                .orElseThrow(() -> refusal("more than " + VlAssignment.MAX + " VLs, which no port has", task));
        if (routes.vls().count() > task.maxVls()) {
            throw refusal(routes.vls().count() + " VLs", task);
        }
        return routes;
    }

    /** Empty as soon as the task's VLs look too few, which is far quicker than counting how many it would take. */
    public Optional<Routes> tryRoute(RoutingTask task) {
        return route(task, task.maxVls(), true);
    }

    private Optional<Routes> route(RoutingTask task, int vls, boolean giveUpEarly) {
        Balancer balancer = shortestPaths.routeAdapters(task);
        UnicastTables tables = balancer.tables();
        Optional<Routes> single = hasSpines(task) ? onOneVl(task, tables) : Optional.empty();
        if (single.isPresent()) {
            return single;
        }
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            balancer.routeSwitch(sw);
        }
        CentralTree floodTree = CentralTree.of(task);
        return new VlLayering(task, tables, floodTree)
                .within(vls, giveUpEarly)
                .map(used -> new Routes(tables, used, floodTree.tree(), rationale(used)))
                .map(routes -> aroundSlowLinks(task, routes));
    }

    /** Off trees, a slow link is often the only shortest way. */
    private static Routes aroundSlowLinks(RoutingTask task, Routes routes) {
        return SlowLinks.in(task.destinations()).isEmpty() ? routes : Completion.levelled(task, routes);
    }

    private static boolean hasSpines(RoutingTask task) {
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            if (task.destinations().adapterCount(sw) == 0) {
                return true;
            }
        }
        return false;
    }

    /** In a tree only shortest paths to and from spines need VLs. Nothing is lost if those take a longer way. */
    private static Optional<Routes> onOneVl(RoutingTask task, UnicastTables tables) {
        if (!Verifier.verify(tables, VlAssignment.SINGLE, Scope.ADAPTERS).isSound()) {
            return Optional.empty();
        }
        Routing whole = Completion.complete(
                task, new Routes(tables, VlAssignment.SINGLE, null, rationale(VlAssignment.SINGLE)));
        return Verifier.verify(whole.tables(), whole.vls(), whole.floodTree()).isSound()
                ? Optional.of(new Routes(whole.tables(), whole.vls(), whole.floodTree(), whole.rationale()))
                : Optional.empty();
    }

    private static Rationale rationale(VlAssignment vls) {
        String where = vls.isSingle() ? "one VL" : vls.count() + " VLs";
        return new Rationale(NAME, "Balanced shortest paths, free of credit loops on " + where + ".");
    }

    private static UnfitFabricException refusal(String need, RoutingTask task) {
        return new UnfitFabricException("its shortest paths would need " + need + ", and it may use " + task.maxVls()
                + "; nue routes any fabric on any number of VLs");
    }
}
