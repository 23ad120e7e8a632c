package dev.heddle.routing.completion;

import static dev.heddle.topology.SwitchGraph.NONE;

import dev.heddle.forwarding.Destinations;
import dev.heddle.forwarding.Lanes;
import dev.heddle.forwarding.UnicastTables;
import dev.heddle.routing.TurnGraph;
import dev.heddle.topology.SwitchGraph;
import java.util.stream.IntStream;

/** Reads the turns that tables take, with every switch as a source. */
public final class UsedTurns {
    private static final int PORTS = 256;
    private static final int WORDS = PORTS / Long.SIZE;

    private UsedTurns() {}

    /** The graph is not yet sorted. Each path must keep to the lane of its SL. */
    public static TurnGraph of(UnicastTables tables, Lanes lanes) {
        SwitchGraph graph = tables.graph();
        TurnGraph turns = new TurnGraph(graph, lanes.count());
        if (lanes.isSingle()) {
            long[][] onward = IntStream.range(0, graph.switchCount())
                    .parallel()
                    .mapToObj(sw -> onwardPorts(tables, sw))
                    .toArray(long[][]::new);
            for (int channel = 0; channel < graph.channelCount(); channel++) {
                addTurns(graph, channel, onward[graph.source(channel)], turns);
            }
        } else {
            for (int destination = 0; destination < tables.destinations().count(); destination++) {
                addPaths(tables, lanes, destination, turns);
            }
        }
        return turns;
    }

    /** By the port that leaves this switch, a bit for each port by which the next switch sends on. */
    private static long[] onwardPorts(UnicastTables tables, int sw) {
        SwitchGraph graph = tables.graph();
        byte[][] rowBehind = new byte[PORTS][];
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            rowBehind[graph.port(channel)] = tables.row(graph.target(channel));
        }
        long[] onward = new long[(graph.node(sw).portCount() + 1) * WORDS];
        byte[] row = tables.row(sw);
        for (int destination = 0; destination < row.length; destination++) {
            int port = Byte.toUnsignedInt(row[destination]);
            if (rowBehind[port] != null) {
                int next = Byte.toUnsignedInt(rowBehind[port][destination]);
                onward[port * WORDS + (next >>> 6)] |= 1L << next;
            }
        }
        return onward;
    }

    private static void addTurns(SwitchGraph graph, int channel, long[] onward, TurnGraph turns) {
        for (int word = 0; word < WORDS; word++) {
            for (long bits = onward[graph.port(channel) * WORDS + word]; bits != 0; bits &= bits - 1) {
                int next = graph.channel(graph.target(channel), word * Long.SIZE + Long.numberOfTrailingZeros(bits));
                if (next != NONE) {
                    turns.addUnchecked(channel, next);
                }
            }
        }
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
