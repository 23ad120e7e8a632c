package dev.heddle.plan.routing.completion;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.Lanes;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.plan.routing.usage.TurnCounts;

/** Reads the turns that tables take, with every switch as a source. */
public final class UsedTurns {
    private UsedTurns() {}

    /** The graph is not yet sorted. Each path must keep to the lane of its SL. */
    public static TurnGraph of(UnicastTables tables, Lanes lanes) {
        if (lanes.isSingle()) {
            return TurnCounts.of(tables).turns();
        }
        TurnGraph turns = new TurnGraph(tables.graph(), lanes.count());
        for (int destination = 0; destination < tables.destinations().count(); destination++) {
            addPaths(tables, lanes, destination, turns);
        }
        return turns;
    }

    private static void addPaths(UnicastTables tables, Lanes lanes, int destination, TurnGraph turns) {
        Destinations destinations = tables.destinations();
        int target = destinations.switchOf(destination);
        int[] lanesSeen = new int[tables.graph().switchCount()];
        for (int source = 0; source < lanesSeen.length; source++) {
            addPath(tables, source, destination, lanes.serviceLevel(source, target) % lanes.count(), lanesSeen, turns);
            addPath(tables, source, destination, lanes.serviceLevel(target, source) % lanes.count(), lanesSeen, turns);
        }
    }

    private static void addPath(
            UnicastTables tables, int source, int destination, int lane, int[] lanesSeen, TurnGraph turns) {
        SwitchGraph graph = tables.graph();
        int channel = tables.channel(source, destination);
        while (channel != NONE && (lanesSeen[graph.source(channel)] & 1 << lane) == 0) {
            lanesSeen[graph.source(channel)] |= 1 << lane;
            int next = tables.channel(graph.target(channel), destination);
            if (next != NONE) {
                turns.addUnchecked(turns.vertex(channel, lane), turns.vertex(next, lane));
            }
            channel = next;
        }
    }
}
