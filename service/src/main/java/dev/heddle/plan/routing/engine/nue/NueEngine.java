package dev.heddle.plan.routing.engine.nue;

import dev.heddle.analysis.ChannelLoads;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.plan.routing.Engine;
import dev.heddle.plan.routing.Rationale;
import dev.heddle.plan.routing.Routes;
import dev.heddle.plan.routing.RoutingTask;
import dev.heddle.plan.routing.Tiers;
import dev.heddle.plan.routing.balance.SlowLinks;
import dev.heddle.plan.routing.completion.Completion;
import dev.heddle.plan.routing.engine.sssp.Balancer;
import dev.heddle.plan.routing.engine.sssp.CentralTree;

/**
 * Routes within each VL's channel dependency graph, so that no credit loop can arise (Domke, Hoefler and Matsuoka,
 * 2016). A spanning tree's turns are reserved on every VL. They give each switch an escape path to each destination,
 * so the engine never fails, and they make that tree safe to flood.
 */
public final class NueEngine implements Engine {
    public static final String NAME = "nue";

    /** Destinations times channels. Beyond this, a full search for every adapter takes several seconds. */
    private static final long MAX_WORK_OF_FULL_SEARCH = 200_000_000;

    private static final int MIN_DEGREE_TO_SETTLE_EARLY = 10;

    /** On a large dragonfly, 99% of the searches that find no cycle are over by then, and 8% of those that find one. */
    private static final int MAX_CYCLE_SEARCH = 64;

    @Override
    public Routes route(RoutingTask task) {
        int vls = Math.max(1, Math.min(task.maxVls(), task.graph().switchCount()));
        Attempt attempt = attempt(task, vls);
        // One table must suit the senders of all VLs. Where paths are long or must avoid a slow link, that can
        // cost more than the VLs give.
        if (vls > 1
                && (attempt.impasses() > task.destinations().count()
                        || !SlowLinks.in(task.destinations()).isEmpty())) {
            Attempt single = attempt(task, 1);
            return single.worstLoad() <= attempt.worstLoad() ? single.routes() : attempt.routes();
        }
        return attempt.routes();
    }

    record Attempt(Routes routes, int impasses) {
        long worstLoad() {
            return ChannelLoads.of(routes.tables()).worst();
        }
    }

    static Attempt attempt(RoutingTask task, int vlCount) {
        long work = (long) task.destinations().count() * task.graph().channelCount();
        return attempt(task, vlCount, work > MAX_WORK_OF_FULL_SEARCH);
    }

    /**
     * @param large whether to save time where that costs no balance. With many cables to each switch, one adapter of
     *     each settles nearly all turns, and the others need only follow the order that those leave.
     */
    static Attempt attempt(RoutingTask task, int vlCount, boolean large) {
        int switches = task.graph().switchCount();
        byte[][] vlsOfPairs = Regions.vlsOfPairs(task.hops(), switches, vlCount);
        CentralTree escape = CentralTree.of(task);
        boolean[] busy = CentralTree.busySwitches(task.destinations());
        DestinationOrder order = new DestinationOrder(task.destinations(), busy);
        boolean settlesEarly = large
                && vlCount == 1
                && task.destinations().lmc() == 0
                && order.isInRounds()
                && task.graph().channelCount() >= MIN_DEGREE_TO_SETTLE_EARLY * switches;
        Layers layers = new Layers(escape, vlCount, settlesEarly ? MAX_CYCLE_SEARCH : Integer.MAX_VALUE);
        TurnClaims claims = new TurnClaims(task.graph(), layers, vlsOfPairs, busy);
        Impasses impasses = new Impasses(claims, escape.tree(), task.hops());
        long hopCost = hopCost(task);
        Balancer balancer = new Balancer(task, new TurnSearch(claims, impasses, hopCost));
        int[] adapters = order.adapters();
        if (settlesEarly) {
            int firstRound = Math.min(switches, adapters.length);
            balancer.route(adapters, firstRound, count -> RankedSearch.within(layers, task, hopCost, count));
        } else {
            balancer.route(adapters);
        }
        for (int sw = 0; sw < switches; sw++) {
            balancer.routeSwitch(sw);
        }
        VlAssignment vls = vlCount == 1 ? VlAssignment.SINGLE : VlAssignment.layered(vlCount, vlsOfPairs);
        Routes routes = new Routes(balancer.tables(), vls, escape.tree(), rationale(vls, impasses));
        // The first destinations take turns with no regard for the later ones, which may then crowd onto one link
        // where links are missing or slow. On an even fabric the search would cost more time than it gains.
        boolean even = SlowLinks.in(task.destinations()).isEmpty() && Tiers.haveEqualDegrees(task.destinations());
        return new Attempt(even ? routes : Completion.levelled(task, routes), impasses.detours() + impasses.escapes());
    }

    /** Half the mean load that shortest paths would give: a route takes a hop more only to avoid a real peak. */
    private static long hopCost(RoutingTask task) {
        Destinations destinations = task.destinations();
        long hops = 0;
        for (int sw = 0; sw < task.graph().switchCount(); sw++) {
            hops += destinations.adapterCount(sw) * hopsToAdapters(task.hops().row(sw), destinations);
        }
        return 1 + hops / Math.max(1, task.graph().channelCount()) / 2;
    }

    private static long hopsToAdapters(byte[] row, Destinations destinations) {
        long sum = 0;
        for (int sw = 0; sw < row.length; sw++) {
            int hops = Byte.toUnsignedInt(row[sw]);
            sum += hops == HopMatrix.UNREACHABLE ? 0 : (long) hops * destinations.adapterCount(sw);
        }
        return sum;
    }

    private static Rationale rationale(VlAssignment vls, Impasses impasses) {
        StringBuilder text = new StringBuilder("Balanced paths among the turns that close no credit loop, on ");
        if (vls.isSingle()) {
            text.append("one VL.");
        } else {
            text.append(vls.count()).append(" VLs.");
        }
        text.append(" Impasses solved by a detour: ").append(impasses.detours());
        text.append("; by an escape path: ").append(impasses.escapes()).append('.');
        return new Rationale(NAME, text.toString());
    }
}
