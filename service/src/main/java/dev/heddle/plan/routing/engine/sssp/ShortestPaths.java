package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;

/**
 * Finds the lightest of the paths with the fewest hops. This is Dijkstra's search when a hop outweighs any load, and it
 * needs no queue: the channels that lead nearer to a switch are listed once, and serve all its adapters.
 */
final class ShortestPaths implements Balancer.Search {
    private static final int LOW_BYTE = 0xFF;

    private final SwitchGraph graph;
    private final SinkTree tree;
    private final int[] distance;
    private final long[] cost;

    /** The switches that reach the sink, nearest first. */
    private final int[] order;

    /** By place in the order, where that switch's channels end in the list of those that lead nearer. */
    private final int[] ends;

    /** The channels that lead nearer: each as its far switch, with its place at its own switch in the low byte. */
    private final int[] nearer;

    private int reached;
    private int listedSink = SwitchGraph.NONE;

    ShortestPaths(SwitchGraph graph) {
        this.graph = graph;
        tree = new SinkTree(graph);
        distance = new int[graph.switchCount()];
        cost = new long[graph.switchCount()];
        order = new int[graph.switchCount()];
        ends = new int[graph.switchCount()];
        nearer = new int[graph.channelCount()];
    }

    @Override
    public SinkTree grow(int sink, long[] weights) {
        if (sink != listedSink) {
            listChannelsTowards(sink);
        }
        tree.clear();
        cost[sink] = 0;
        for (int place = 1; place < reached; place++) {
            tree.attach(order[place], lightestChannel(place, weights));
        }
        return tree;
    }

    /** A cost carries its channel's index in its low byte, so that the least names its channel. */
    private int lightestChannel(int place, long[] weights) {
        int firstChannel = graph.firstChannel(order[place]);
        long least = Long.MAX_VALUE;
        for (int i = ends[place - 1]; i < ends[place]; i++) {
            int index = nearer[i] & LOW_BYTE;
            long through = (weights[firstChannel + index] + cost[nearer[i] >>> Byte.SIZE]) << Byte.SIZE | index;
            least = Math.min(least, through);
        }
        cost[order[place]] = least >> Byte.SIZE;
        return firstChannel + (int) (least & LOW_BYTE);
    }

    private void listChannelsTowards(int sink) {
        Arrays.fill(distance, Integer.MAX_VALUE);
        distance[sink] = 0;
        order[0] = sink;
        reached = 1;
        for (int place = 0; place < reached; place++) {
            ends[place] = visit(order[place], place == 0 ? 0 : ends[place - 1]);
        }
        listedSink = sink;
    }

    private int visit(int sw, int listed) {
        int end = listed;
        int hops = distance[sw];
        for (int channel = graph.firstChannel(sw), last = graph.endChannel(sw); channel < last; channel++) {
            int neighbour = graph.target(channel);
            if (distance[neighbour] < hops) {
                nearer[end++] = neighbour << Byte.SIZE | (channel - graph.firstChannel(sw));
            } else if (distance[neighbour] == Integer.MAX_VALUE) {
                distance[neighbour] = hops + 1;
                order[reached++] = neighbour;
            }
        }
        return end;
    }
}
