package dev.heddle.model.traffic;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.heddle.ib.Guid;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * One pattern, which each rail runs by itself.
 *
 * @param rails the port GUIDs of each rail, in rank order
 */
public record Collective(Pattern pattern, List<List<Guid>> rails) implements Traffic {
    public enum Pattern {
        /** Each rank sends to the next, and the last to the first. */
        RING,
        /** Each rank sends equal parts to all others. */
        ALL_TO_ALL,
        /** A double binary tree (Sanders, Speck and Träff, 2009), whose edges carry a quarter each way. */
        TREE
    }

    /** A rank has at most three edges in one tree, and then one in the other. */
    private static final double TREE_SHARE = 0.25;

    public Collective {
        rails = rails.stream().map(List::copyOf).toList();
    }

    @Override
    public Set<Guid> ports() {
        return rails.stream().flatMap(List::stream).collect(toImmutableSet());
    }

    @Override
    public long flowCount() {
        return rails.stream()
                .mapToLong(List::size)
                .filter(ranks -> ranks > 1)
                .map(ranks -> switch (pattern) {
                    case RING -> ranks;
                    case ALL_TO_ALL -> ranks * (ranks - 1);
                    case TREE -> 4 * (ranks - 1);
                })
                .sum();
    }

    @Override
    public void forEachFlow(FlowSink sink) {
        for (List<Guid> rail : rails) {
            int ranks = rail.size();
            if (pattern == Pattern.TREE) {
                tree(rail, place -> place, sink);
                // The leaves of the first tree are the odd ranks, which either order turns into inner nodes.
                tree(rail, place -> ranks % 2 == 0 ? ranks - 1 - place : (place + 1) % ranks, sink);
            } else {
                shifts(rail, pattern == Pattern.RING ? Math.min(1, ranks - 1) : ranks - 1, sink);
            }
        }
    }

    private static void shifts(List<Guid> rail, int partners, FlowSink sink) {
        for (int rank = 0; rank < rail.size(); rank++) {
            for (int step = 1; step <= partners; step++) {
                sink.accept(rail.get(rank), rail.get((rank + step) % rail.size()), 1.0 / partners);
            }
        }
    }

    /** Places are numbered in order from the root at 0, so a place is as high as its lowest set bit. */
    private static void tree(List<Guid> rail, IntUnaryOperator rankAt, FlowSink sink) {
        for (int place = 1; place < rail.size(); place++) {
            int height = Integer.lowestOneBit(place);
            int left = place - height;
            int above = left | 2 * height;
            Guid child = rail.get(rankAt.applyAsInt(place));
            Guid parent = rail.get(rankAt.applyAsInt(above < rail.size() ? above : left));
            sink.accept(child, parent, TREE_SHARE);
            sink.accept(parent, child, TREE_SHARE);
        }
    }
}
