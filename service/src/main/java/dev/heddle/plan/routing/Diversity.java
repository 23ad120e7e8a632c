package dev.heddle.plan.routing;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Keeps the paths to the several LIDs of one port apart. */
public final class Diversity {
    private Diversity() {}

    /** Orders one switch's channels so that neighbours in the list lead to different chassis, or else switches. */
    public static int[] interleave(SwitchGraph graph, int[] channels) {
        Map<Guid, Integer> cablesToSwitch = new HashMap<>();
        Map<Guid, Integer> switchesOfChassis = new HashMap<>();
        Map<Guid, Integer> placeInChassis = new HashMap<>();
        long[] keys = new long[channels.length];
        for (int i = 0; i < keys.length; i++) {
            Node next = graph.node(graph.target(channels[i]));
            Guid image = next.hardware().systemImageGuid();
            Guid chassis = image.isZero() ? next.guid() : image;
            long cable = cablesToSwitch.merge(next.guid(), 1, Integer::sum);
            long place = placeInChassis.computeIfAbsent(
                    next.guid(), guid -> switchesOfChassis.merge(chassis, 1, Integer::sum));
            keys[i] = cable << 48 | place << Integer.SIZE | i;
        }
        return Arrays.stream(keys).sorted().mapToInt(key -> channels[(int) key]).toArray();
    }
}
