package dev.heddle.plan;

import dev.heddle.model.topology.DisjointSets;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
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
        DisjointSets components = new DisjointSets(graph.switchCount());
        Set<Link> held = new TreeSet<>();
        for (int channel = 0; channel < graph.channelCount(); channel++) {
            if (unreliable.contains(graph.link(channel))) {
                held.add(graph.link(channel));
            } else {
                components.join(graph.source(channel), graph.target(channel));
            }
        }
        held.removeIf(link -> components.join(
                graph.indexOf(link.a().node()), graph.indexOf(link.b().node())));
        return Collections.unmodifiableSet(held);
    }
}
