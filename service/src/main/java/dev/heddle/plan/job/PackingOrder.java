package dev.heddle.plan.job;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.Hosts;
import java.util.HashMap;
import java.util.Map;

/**
 * The order in which large flows fill switches. A flow needs one plane of a tree to be free at both its ends, so all
 * parts of the tree must fill their planes in the same order, whatever their GUIDs. A plane is a set of switches without
 * hosts that are cabled to each other.
 */
final class PackingOrder {
    private PackingOrder() {}

    /** By switch, from 0 for the first to below 1. */
    static double[] of(Destinations destinations) {
        SwitchGraph graph = destinations.graph();
        int switches = graph.switchCount();
        int[] hosts = Hosts.perSwitch(destinations);
        DisjointSets planes = new DisjointSets(switches);
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            if (hosts[graph.source(channel)] == 0 && hosts[graph.target(channel)] == 0) {
                planes.join(graph.source(channel), graph.target(channel));
            }
        }
        Map<Integer, Integer> firstOfPlane = new HashMap<>();
        double[] order = new double[switches];
        for (int sw = 0; sw < switches; sw++) {
            firstOfPlane.putIfAbsent(planes.root(sw), sw);
            order[sw] = (firstOfPlane.getOrDefault(planes.root(sw), sw) + (double) sw / switches / 4) / switches;
        }
        return order;
    }
}
