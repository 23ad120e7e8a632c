package dev.heddle.plan;

import dev.heddle.model.topology.HopMatrix;
import dev.heddle.plan.routing.Routing;
import dev.heddle.plan.routing.repair.RouteMemory;
import dev.heddle.verify.Proof;
import dev.heddle.verify.Verdict;
import java.util.List;

/**
 * Routes that the policy permits, with their proof.
 *
 * @param hops over the links that the routes may use
 * @param refusals the engines that were tried first, in order
 * @param memory what a later repair builds on
 */
public record RoutePlan(
        Routing routing,
        HopMatrix hops,
        Proof proof,
        List<Refusal> refusals,
        Origin origin,
        RoutingPolicy policy,
        RouteMemory memory) {
    public enum Origin {
        /** An engine routed the whole fabric. */
        FRESH,
        /** An earlier plan was changed as little as a change of the fabric allowed. */
        REPAIRED,
        /** The routes that the switches already had were kept. */
        ADOPTED
    }

    public RoutePlan {
        refusals = List.copyOf(refusals);
    }

    public Verdict verdict() {
        return proof.verdict();
    }

    /** Whether these routes may stay under a policy. Those on one VL fit any limit on VLs. */
    boolean mayStayUnder(RoutingPolicy other) {
        RoutingPolicy own = policy.withVlLimit(other.vlLimit());
        return routing.vls().isSingle()
                ? own.withMaxVls(1).equals(other.withMaxVls(1))
                : own.equals(other) && routing.vls().count() <= other.vlLimit();
    }

    /** The name of the algorithm that made the routes, which is never auto; "adopted" for another manager's. */
    public String engine() {
        return routing.rationale().engine();
    }
}
