package dev.heddle.plan.routing.engine.ftree;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Diversity;
import dev.heddle.plan.routing.engine.updown.TreeShape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Groups the switches of each level by the roots above them. Switches of one plane do the same job in different parts
 * of the tree, which is what port numbers would say if the tree had been cabled by plan. A majority of shared roots is
 * enough, so that a missing or misplaced cable neither splits a plane nor merges two.
 */
final class Planes {
    private final TreeShape shape;
    private final SwitchGraph graph;
    private final int[] planeOf;
    private final int[] seat;
    private final int[] size;
    private final int[] capacity;
    private final int[][] uplinks;
    private int count;

    Planes(TreeShape shape, boolean diverse) {
        this.shape = shape;
        graph = shape.graph();
        planeOf = new int[graph.switchCount()];
        seat = new int[planeOf.length];
        size = new int[planeOf.length];
        capacity = new int[planeOf.length];
        for (int height = 0; height < shape.levelCount(); height++) {
            group(shape.level(height));
        }
        uplinks = new int[planeOf.length][];
        for (int sw = 0; sw < planeOf.length; sw++) {
            int[] sorted = inOrder(channelsUp(sw));
            uplinks[sw] = diverse ? Diversity.interleave(graph, sorted) : sorted;
            for (int channel : sorted) {
                capacity[planeOf[graph.target(channel)]]++;
            }
        }
    }

    private void group(int[] level) {
        List<long[]> rootsOfPlanes = new ArrayList<>();
        for (int sw : level) {
            long[] roots = shape.rootsAbove(sw);
            boolean isRoot = Arrays.binarySearch(shape.roots(), sw) >= 0;
            int plane = isRoot ? rootsOfPlanes.size() : match(roots, rootsOfPlanes);
            if (plane == rootsOfPlanes.size()) {
                rootsOfPlanes.add(new long[roots.length]);
            }
            for (int word = 0; word < roots.length; word++) {
                rootsOfPlanes.get(plane)[word] |= roots[word];
            }
            planeOf[sw] = count + plane;
            seat[sw] = size[count + plane]++;
        }
        count += rootsOfPlanes.size();
    }

    private static int match(long[] roots, List<long[]> rootsOfPlanes) {
        int own = shared(roots, roots);
        int best = rootsOfPlanes.size();
        int most = 0;
        for (int plane = 0; plane < rootsOfPlanes.size() && most < own; plane++) {
            long[] theirs = rootsOfPlanes.get(plane);
            int common = shared(roots, theirs);
            if (common > most && 2 * common > Math.min(own, shared(theirs, theirs))) {
                best = plane;
                most = common;
            }
        }
        return best;
    }

    private static int shared(long[] a, long[] b) {
        int bits = 0;
        for (int word = 0; word < a.length; word++) {
            bits += Long.bitCount(a[word] & b[word]);
        }
        return bits;
    }

    private int[] channelsUp(int sw) {
        int[] channels = new int[graph.degree(sw)];
        int found = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (shape.heights()[graph.target(channel)] == shape.heights()[sw] + 1) {
                channels[found++] = channel;
            }
        }
        return Arrays.copyOf(channels, found);
    }

    /** One switch's channels by the plane and then the switch that they lead to: the same order on every switch. */
    int[] inOrder(int[] channels) {
        long[] keys = new long[channels.length];
        for (int i = 0; i < keys.length; i++) {
            int next = graph.target(channels[i]);
            keys[i] = (long) planeOf[next] << 47 | (long) next << 31 | channels[i];
        }
        Arrays.sort(keys);
        int[] sorted = new int[keys.length];
        for (int i = 0; i < keys.length; i++) {
            sorted[i] = (int) keys[i] & Integer.MAX_VALUE;
        }
        return sorted;
    }

    /** Whether some switches of one level have more uplinks than others. */
    boolean isUneven() {
        return IntStream.range(0, uplinks.length)
                .anyMatch(sw -> uplinks[sw].length != uplinks[shape.level(shape.heights()[sw])[0]].length);
    }

    int count() {
        return count;
    }

    int of(int sw) {
        return planeOf[sw];
    }

    /** The switch's place among those of its plane. */
    int seat(int sw) {
        return seat[sw];
    }

    /** The cables that come up into a plane. */
    int capacity(int plane) {
        return capacity[plane];
    }

    int[] uplinks(int sw) {
        return uplinks[sw];
    }
}
