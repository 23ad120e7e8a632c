package dev.heddle.sim;

import dev.heddle.ib.Guid;

/** An SMP Set that a node has acted on. The node is named by its GUID in the topology. */
public record AppliedSet(Guid node, int attributeId, int modifier) {}
