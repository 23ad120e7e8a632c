package dev.heddle.model.forwarding;

import dev.heddle.model.topology.SwitchGraph;

/**
 * A tree over the switches of each connected component of a fabric.
 *
 * @param towardsRoot by switch, the channel to its parent; {@link SwitchGraph#NONE} at a root
 */
public record SpanningTree(SwitchGraph graph, int[] towardsRoot) {
    public boolean isRoot(int sw) {
        return towardsRoot[sw] == SwitchGraph.NONE;
    }

    /** Whether the channel's cable is in the tree, in either direction. */
    public boolean contains(int channel) {
        return towardsRoot[graph.source(channel)] == channel
                || towardsRoot[graph.target(channel)] == graph.reverse(channel);
    }
}
