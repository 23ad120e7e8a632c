package dev.heddle.plan.routing.engine.sssp;

import dev.heddle.ib.Guid;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.topology.EndPort;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * The adapters that are balanced first, by node or port GUID: compute nodes, then I/O nodes, then all others. Routes to
 * those of one kind then share as few cables as they can.
 */
public record Priorities(Set<Guid> computeNodes, Set<Guid> ioNodes) {
    public static final Priorities NONE = new Priorities(Set.of(), Set.of());

    public static Priorities of(List<Guid> computeNodes, List<Guid> ioNodes) {
        return new Priorities(Set.copyOf(computeNodes), Set.copyOf(ioNodes));
    }

    /** The destinations of all adapters' base LIDs, by kind. */
    int[][] groups(Destinations destinations) {
        int[][] groups = new int[3][destinations.count()];
        int[] sizes = new int[groups.length];
        for (int destination : destinations.adapters()) {
            EndPort adapter = destinations.endPort(destination);
            int kind = adapter.isIn(computeNodes) ? 0 : adapter.isIn(ioNodes) ? 1 : 2;
            groups[kind][sizes[kind]++] = destination;
        }
        for (int kind = 0; kind < groups.length; kind++) {
            groups[kind] = Arrays.copyOf(groups[kind], sizes[kind]);
        }
        return groups;
    }
}
