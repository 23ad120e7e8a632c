package dev.heddle.routing;

import dev.heddle.forwarding.Destinations;
import dev.heddle.topology.HopMatrix;
import dev.heddle.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Sorts switches by their distance from some of them. */
public final class Tiers {
    private Tiers() {}

    /** By switch, the hops to the nearest of the origins; 0 in a piece of the fabric that has none of them. */
    public static int[] from(SwitchGraph graph, int[] origins) {
        int[] hops = new int[graph.switchCount()];
        boolean[] reached = new boolean[hops.length];
        int[] queue = Arrays.copyOf(origins, hops.length);
        int queued = origins.length;
        for (int origin : origins) {
            reached[origin] = true;
        }
        for (int i = 0; i < queued; i++) {
            int sw = queue[i];
            for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
                int next = graph.target(channel);
                if (!reached[next]) {
                    reached[next] = true;
                    hops[next] = hops[sw] + 1;
                    queue[queued++] = next;
                }
            }
        }
        return hops;
    }

    /** By switch, the hops to the nearest switch with a host. */
    public static int[] aboveHosts(Destinations destinations) {
        int[] hosts = Hosts.perSwitch(destinations);
        return from(
                destinations.graph(),
                IntStream.range(0, hosts.length).filter(sw -> hosts[sw] > 0).toArray());
    }

    /** Heights that fall by one with each hop from the roots, down to 0. */
    public static int[] belowRoots(SwitchGraph graph, int[] roots) {
        int[] depths = from(graph, roots);
        int deepest = Arrays.stream(depths).max().orElse(0);
        return Arrays.stream(depths).map(depth -> deepest - depth).toArray();
    }

    /** The switches of each connected piece of the fabric, ascending. */
    public static List<int[]> pieces(SwitchGraph graph, HopMatrix hops) {
        List<int[]> pieces = new ArrayList<>();
        boolean[] placed = new boolean[graph.switchCount()];
        for (int sw = 0; sw < placed.length; sw++) {
            if (!placed[sw]) {
                int first = sw;
                int[] piece = IntStream.range(first, placed.length)
                        .filter(other -> hops.connected(first, other))
                        .toArray();
                Arrays.stream(piece).forEach(member -> placed[member] = true);
                pieces.add(piece);
            }
        }
        return pieces;
    }
}
