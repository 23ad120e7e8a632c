package dev.heddle.manager.whatif;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.plan.RoutingPolicy;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A supposed change.
 *
 * @param policy to route afresh by; without one, the present routes are repaired as a sweep would
 */
public record Scenario(
        Set<Link> lostLinks,
        Set<Guid> lostSwitches,
        @Nullable RoutingPolicy policy) {}
