package dev.heddle.plan.routing;

import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.model.topology.Topology;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Wears a fabric down, one cable between switches at a time. */
public final class RandomCuts {
    private RandomCuts() {}

    /** The fabric after each cut. No cut splits it, so it must have that many cables to spare. */
    public static List<Topology> of(Topology whole, int count, long seed) {
        Random random = new Random(seed);
        List<Topology> stages = new ArrayList<>();
        for (Topology last = whole; stages.size() < count; ) {
            SwitchGraph graph = SwitchGraph.of(last);
            Topology next = last.without(Set.of(graph.link(random.nextInt(graph.channelCount()))), Set.of());
            if (new BreadthFirst(SwitchGraph.of(next)).from(0).length == graph.switchCount()) {
                stages.add(next);
                last = next;
            }
        }
        return stages;
    }
}
