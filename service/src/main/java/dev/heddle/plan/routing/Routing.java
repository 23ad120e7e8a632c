package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;

/**
 * Complete unicast routing, not yet verified: every switch has an entry for every destination that it is connected to.
 *
 * @param floodTree the tree that multicast falls back on, which can be flooded in both directions beside these routes
 */
public record Routing(UnicastTables tables, VlAssignment vls, SpanningTree floodTree, Rationale rationale) {}
