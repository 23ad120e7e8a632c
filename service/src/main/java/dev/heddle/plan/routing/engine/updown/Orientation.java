package dev.heddle.plan.routing.engine.updown;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.SpanningTree;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.NextHops;
import java.util.Arrays;
import java.util.PriorityQueue;

/**
 * Says which end of each cable is up, so that paths that never go down and then up reach everything and close no
 * credit loop.
 *
 * <p>With several roots, heights alone leave the roots unable to reach each other. So switches are put in order by a
 * search that always takes the highest switch it has seen, and up means earlier. Where the search has to climb, the
 * cables it climbs are turned over. In a fat tree that is the tree above one leaf, the pivot; no path that goes up and
 * then down by height is lost, and the order has a single root, so its spanning tree is safe to flood.
 */
public final class Orientation {
    private static final int DISCOVERY_BITS = 24;

    private final SwitchGraph graph;
    private final int[] heights;
    private final int[] order;
    private final int[] place;
    private final int[][] ups;
    private final int[][] downs;

    /**
     * Cables from a pivot leaf to a switch that has another way to the root. Turned over they would be of little use,
     * so they are neither up nor down: only paths that start or end at that leaf take them, and those close no loop.
     */
    private final int[] spurs;

    /** @param heights by switch, 0 or more */
    public Orientation(Destinations destinations, int[] heights) {
        this.graph = destinations.graph();
        this.heights = heights;
        order = new int[graph.switchCount()];
        place = new int[graph.switchCount()];
        search(priorities(destinations));
        spurs = findSpurs();
        ups = new int[order.length][];
        downs = new int[order.length][];
        for (int sw = 0; sw < order.length; sw++) {
            ups[sw] = channels(sw, true);
            downs[sw] = channels(sw, false);
        }
    }

    /**
     * A switch's priority in the search, least first. Among equals, the best pivot has the most switches above it and
     * the least traffic of its own.
     */
    private long[] priorities(Destinations destinations) {
        long[] priorities = new long[order.length];
        int[] countedBy = new int[order.length];
        Arrays.fill(countedBy, NONE);
        for (int sw = 0; sw < order.length; sw++) {
            long parents = parents(sw, countedBy);
            long priority = (-(long) heights[sw] << 16) - (parents << 8) + destinations.adapterCount(sw) - 255;
            priorities[sw] = priority << DISCOVERY_BITS;
        }
        return priorities;
    }

    private int parents(int sw, int[] countedBy) {
        int parents = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            parents += heights[next] > heights[sw] && countedBy[next] != sw ? 1 : 0;
            countedBy[next] = sw;
        }
        return parents;
    }

    private void search(long[] priorities) {
        long[] starts = new long[order.length];
        Arrays.setAll(starts, sw -> priorities[sw] | sw);
        Arrays.sort(starts);
        int[] discovered = new int[order.length];
        boolean[] seen = new boolean[order.length];
        PriorityQueue<Long> frontier = new PriorityQueue<>();
        int found = 0;
        int placed = 0;
        for (long start : starts) {
            if (!seen[lowBits(start)]) {
                seen[lowBits(start)] = true;
                discovered[found] = lowBits(start);
                frontier.add((long) found++);
            }
            while (!frontier.isEmpty()) {
                int sw = discovered[lowBits(frontier.remove())];
                place[sw] = placed;
                order[placed++] = sw;
                for (int last = discover(sw, seen, discovered, found); found < last; found++) {
                    frontier.add(priorities[discovered[found]] | found);
                }
            }
        }
    }

    /** Lists the neighbours that were not seen yet, and returns how many switches are listed then. */
    private int discover(int sw, boolean[] seen, int[] discovered, int known) {
        int found = known;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            if (!seen[next]) {
                seen[next] = true;
                discovered[found++] = next;
            }
        }
        return found;
    }

    private static int lowBits(long key) {
        return (int) key & ((1 << DISCOVERY_BITS) - 1);
    }

    private int[] findSpurs() {
        int[] found = new int[graph.channelCount()];
        int count = 0;
        for (int sw = 0; sw < order.length; sw++) {
            count = isLeaf(sw) ? addSpurs(sw, found, count) : count;
        }
        return Arrays.copyOf(found, count);
    }

    private boolean isLeaf(int sw) {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (heights[graph.target(channel)] <= heights[sw]) {
                return false;
            }
        }
        return true;
    }

    private int addSpurs(int leaf, int[] found, int known) {
        int count = known;
        for (int channel = graph.firstChannel(leaf); channel < graph.endChannel(leaf); channel++) {
            if (place[leaf] < place[graph.target(channel)] && hasOwnWayToRoot(graph.target(channel))) {
                found[count++] = channel;
            }
        }
        return count;
    }

    private boolean hasOwnWayToRoot(int sw) {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            int next = graph.target(channel);
            if (heights[next] >= heights[sw] && place[next] < place[sw]) {
                return true;
            }
        }
        return false;
    }

    /** A switch's channels, in the order of the switches that they lead to. */
    private int[] channels(int sw, boolean upwards) {
        long[] keys = new long[graph.degree(sw)];
        int count = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if ((place[graph.target(channel)] < place[sw]) == upwards
                    && Arrays.binarySearch(spurs, upwards ? graph.reverse(channel) : channel) < 0) {
                keys[count++] = (long) place[graph.target(channel)] << Integer.SIZE | channel;
            }
        }
        Arrays.sort(keys, 0, count);
        int[] channels = new int[count];
        for (int i = 0; i < count; i++) {
            channels[i] = (int) keys[i];
        }
        return channels;
    }

    /** The next hops of the shortest paths that go up and then down. Every connected pair of switches has one. */
    public NextHops nextHops() {
        return NextHops.inBatches(graph, firstTarget -> new UpDownSearch(this, firstTarget).allowedChannels());
    }

    /** Joins each switch to its earliest neighbour. Flooding it never goes down and then up. */
    public SpanningTree floodTree() {
        int[] towardsRoot = new int[order.length];
        Arrays.setAll(towardsRoot, sw -> ups[sw].length == 0 ? NONE : ups[sw][0]);
        return new SpanningTree(graph, towardsRoot);
    }

    SwitchGraph graph() {
        return graph;
    }

    /** Each switch comes after all that are up from it. */
    int[] order() {
        return order;
    }

    boolean climbs(int from, int to) {
        return heights[to] > heights[from];
    }

    int[] ups(int sw) {
        return ups[sw];
    }

    int[] downs(int sw) {
        return downs[sw];
    }

    /** The cables that are neither up nor down, each as the channel that leaves the leaf. */
    int[] spurs() {
        return spurs;
    }
}
