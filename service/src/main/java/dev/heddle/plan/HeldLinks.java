package dev.heddle.plan;

import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/** Chooses the unreliable links between switches that routing can do without. */
public final class HeldLinks {
    private HeldLinks() {}

    /** Leaves out as many as it takes to keep the switches connected. */
    public static Set<Link> among(Set<Link> unreliable, Topology topology) {
        if (unreliable.isEmpty()) {
            return Set.of();
        }
        SwitchGraph graph = SwitchGraph.of(topology);
        int[] component = new int[graph.switchCount()];
        Arrays.setAll(component, sw -> sw);
        Set<Link> held = new TreeSet<>();
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            if (unreliable.contains(graph.link(channel))) {
                held.add(graph.link(channel));
            } else {
                join(component, graph.source(channel), graph.target(channel));
            }
        }
        held.removeIf(link -> join(component, graph.indexOf(link.a().node()), graph.indexOf(link.b().node())));
        return Collections.unmodifiableSet(held);
    }

/** Returns whether the two switches were in separate components. */
    private static boolean join(int[] component, int one, int other) {
        int first = root(component, one);
        int second = root(component, other);
        component[first] = second;
        return first != second;
    }

    private static int root(int[] component, int start) {
        int sw = start;
        while (component[sw] != sw) {
            component[sw] = component[component[sw]];
            sw = component[sw];
        }
        return sw;
    }

    }
