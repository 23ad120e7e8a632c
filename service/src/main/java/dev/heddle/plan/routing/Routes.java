package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import org.jspecify.annotations.Nullable;

/**
 * What an engine makes: routes between all adapters, and as many other entries as it cares to fill.
 *
 * @param floodTree a tree that the engine left room to flood in both directions; if null, completion seeks one
 */
public record Routes(
        UnicastTables tables, VlAssignment vls, @Nullable SpanningTree floodTree, Rationale rationale) {}
