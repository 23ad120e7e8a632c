package dev.heddle.plan;

import dev.heddle.plan.routing.Progress;
import java.util.List;

/** Route planners whose time and progress nobody watches. */
public final class Planners {
    private Planners() {}

    public static RoutePlanner of(RoutingPolicy policy) {
        return new RoutePlanner(policy, new PhaseTimer(() -> 0), Progress.IGNORED);
    }

    public static RoutingPolicy policy(String... engines) {
        return RoutingPolicy.DEFAULT.withEngines(List.of(engines));
    }
}
