package dev.heddle.plan.multicast;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import java.util.List;
import java.util.Locale;

/**
 * A group's tree in one connected component of the fabric.
 *
 * @param root a switch's node GUID
 * @param score the root's measure along shortest paths, when the members last changed
 * @param betterRoots how many switches had a better score then
 * @param depth the hops along the tree from the root to the farthest member
 * @param edges the cables between switches, parents first
 */
public record RootedTree(
        Guid root, Reason reason, RootMeasure measure, double score, int betterRoots, int depth, List<Edge> edges) {
    public enum Reason {
        /** No switch has a better score. */
        BEST_SCORE,
        /** The tree of every better root would close a credit loop. */
        BEST_SAFE_SCORE,
        /** No safe root was found, so this is the routing's own spanning tree, pruned. */
        FLOOD_TREE
    }

    public record Edge(PortId parent, PortId child) {}

    public RootedTree {
        edges = List.copyOf(edges);
    }

    public String explanation() {
        String figure = measure == RootMeasure.MAX_HOPS
                ? String.format(Locale.ROOT, "maximum hops to a member (%.0f)", score)
                : String.format(Locale.ROOT, "average hops to a member (%.3f)", score);
        return switch (reason) {
            case BEST_SCORE -> "It has the least " + figure + ".";
            case BEST_SAFE_SCORE ->
                "It has the least " + figure + " of the safe roots; " + betterRoots
                        + " with a better score would close a credit loop.";
            case FLOOD_TREE ->
                "The shortest-path tree of every root that was tried would close a credit loop, so the routing's own"
                        + " spanning tree is pruned to the members.";
        };
    }
}
