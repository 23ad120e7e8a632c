package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.usage.TurnCounts;

/** Reads the turns that tables take, with every switch as a source. */
public final class UsedTurns {
    private UsedTurns() {}

    /** The graph is not yet sorted. Each path must keep to the VL of its SL. */
    public static TurnGraph of(UnicastTables tables, VlAssignment vls) {
        if (vls.isSingle()) {
            return TurnCounts.of(tables).turns();
        }
        TurnGraph turns = new TurnGraph(tables.graph(), vls.count());
        for (int destination = 0; destination < tables.destinations().count(); destination++) {
            addPaths(tables, vls, destination, turns);
        }
        return turns;
    }

    private static void addPaths(UnicastTables tables, VlAssignment vls, int destination, TurnGraph turns) {
        Destinations destinations = tables.destinations();
        int target = destinations.switchOf(destination);
        int[] vlsSeen = new int[tables.graph().switchCount()];
        for (int source = 0; source < vlsSeen.length; source++) {
            addPath(tables, source, destination, vls.serviceLevel(source, target) % vls.count(), vlsSeen, turns);
            addPath(tables, source, destination, vls.serviceLevel(target, source) % vls.count(), vlsSeen, turns);
        }
    }

    private static void addPath(
            UnicastTables tables, int source, int destination, int vl, int[] vlsSeen, TurnGraph turns) {
        SwitchGraph graph = tables.graph();
        int channel = tables.channel(source, destination);
        while (channel != NONE && (vlsSeen[graph.source(channel)] & 1 << vl) == 0) {
            vlsSeen[graph.source(channel)] |= 1 << vl;
            int next = tables.channel(graph.target(channel), destination);
            if (next != NONE) {
                turns.addUnchecked(turns.vertex(channel, vl), turns.vertex(next, vl));
            }
            channel = next;
        }
    }
}
