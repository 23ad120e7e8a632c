package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A breadth-first search over switches. It can go on from further origins, and reaches each switch once. */
public final class BreadthFirst {
    private final SwitchGraph graph;
    private final boolean @Nullable [] usable;
    private final boolean[] reached;
    private final int[] towardsOrigin;
    private final int[] order;
    private int size;
    private int visited;

    public BreadthFirst(SwitchGraph graph) {
        this(graph, null);
    }

    /** @param usable by channel, whether the search may take it; it may change between searches */
    public BreadthFirst(SwitchGraph graph, boolean @Nullable [] usable) {
        this.graph = graph;
        this.usable = usable;
        reached = new boolean[graph.switchCount()];
        order = new int[graph.switchCount()];
        towardsOrigin = new int[graph.switchCount()];
        Arrays.fill(towardsOrigin, SwitchGraph.NONE);
    }

    /** Searches from all these switches at once, and returns those that are newly reached, nearest first. */
    public int[] from(int... origins) {
        int start = size;
        for (int origin : origins) {
            if (!reached[origin]) {
                reach(origin, SwitchGraph.NONE);
            }
        }
        while (visited < size && size < order.length) {
            int sw = order[visited++];
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                if (!reached[graph.target(channel)] && (usable == null || usable[channel])) {
                    reach(graph.target(channel), graph.reverse(channel));
                }
            }
        }
        return Arrays.copyOfRange(order, start, size);
    }

    private void reach(int sw, int channelBack) {
        reached[sw] = true;
        towardsOrigin[sw] = channelBack;
        order[size++] = sw;
    }

    public boolean hasReached(int sw) {
        return reached[sw];
    }

    /** The switch from which this one was reached; {@link SwitchGraph#NONE} for an origin. */
    public int parent(int sw) {
        return towardsOrigin[sw] == SwitchGraph.NONE ? SwitchGraph.NONE : graph.target(towardsOrigin[sw]);
    }

    /** All switches that have been reached, each after its parent. */
    public int[] order() {
        return Arrays.copyOf(order, size);
    }

    /** The cables by which the switches were reached, with the origins as roots. */
    public SpanningTree tree() {
        return new SpanningTree(graph, towardsOrigin.clone());
    }
}
