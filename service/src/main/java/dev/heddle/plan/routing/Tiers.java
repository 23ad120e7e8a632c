package dev.heddle.plan.routing;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Sorts switches by their distance from some of them, and into connected components. */
public final class Tiers {
    private Tiers() {}

    /** By switch, the hops to the nearest of the origins; 0 in a component of the fabric that has none of them. */
    public static int[] from(SwitchGraph graph, int[] origins) {
        int[] hops = new int[graph.switchCount()];
        BreadthFirst search = new BreadthFirst(graph);
        for (int sw : search.from(origins)) {
            int parent = search.parent(sw);
            hops[sw] = parent == SwitchGraph.NONE ? 0 : hops[parent] + 1;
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

    /** Whether switches that are equally far from the hosts have equally many cables to other switches. */
    public static boolean haveEqualDegrees(Destinations destinations) {
        SwitchGraph graph = destinations.graph();
        int[] tiers = aboveHosts(destinations);
        int[] degreeOfTier = new int[tiers.length];
        for (int sw = 0; sw < tiers.length; sw++) {
            degreeOfTier[tiers[sw]] = graph.degree(sw);
        }
        return IntStream.range(0, tiers.length).allMatch(sw -> graph.degree(sw) == degreeOfTier[tiers[sw]]);
    }

    /** Heights that fall by one with each hop from the roots, down to 0. */
    public static int[] belowRoots(SwitchGraph graph, int[] roots) {
        int[] depths = from(graph, roots);
        int deepest = Arrays.stream(depths).max().orElse(0);
        return Arrays.stream(depths).map(depth -> deepest - depth).toArray();
    }

    /** The switches of each connected component of the fabric, ascending. */
    public static List<int[]> components(SwitchGraph graph, HopMatrix hops) {
        List<int[]> components = new ArrayList<>();
        boolean[] placed = new boolean[graph.switchCount()];
        for (int sw = 0; sw < placed.length; sw++) {
            if (!placed[sw]) {
                int first = sw;
                int[] component = IntStream.range(first, placed.length)
                        .filter(other -> hops.connected(first, other))
                        .toArray();
                Arrays.stream(component).forEach(member -> placed[member] = true);
                components.add(component);
            }
        }
        return components;
    }
}
