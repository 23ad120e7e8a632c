package dev.heddle.routing;

import dev.heddle.forwarding.Lanes;
import dev.heddle.forwarding.SpanningTree;
import dev.heddle.forwarding.UnicastTables;

/**
 * Complete unicast routing, not yet verified: every switch has an entry for every destination that it is connected to.
 *
 * @param floodTree the tree that multicast falls back on, which can be flooded in both directions beside these routes
 */
public record Routing(UnicastTables tables, Lanes lanes, SpanningTree floodTree, Rationale rationale) {}
