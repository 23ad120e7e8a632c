package dev.heddle.plan.routing.usage;

import static dev.heddle.model.topology.SwitchGraph.NONE;

import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.routing.TurnGraph;
import dev.heddle.util.parallel.Parallel;
import java.util.Arrays;
import java.util.BitSet;

/**
 * How {@link UsedTurns} holds the turns on one VL: as counts of table entries, so that a moved path can be taken out.
 * The counts never change, and {@link #after} relies on the same of the tables that they were taken from.
 */
final class TurnCounts {
    private static final int PORT_VALUES = 256;
    private static final char[] NO_CHANNEL = {};

    private final UnicastTables tables;

    /** By channel, then by the out port of the switch that it leads to. No count exceeds the number of LIDs. */
    private final char[][] counts;

    private TurnCounts(UnicastTables tables, char[][] counts) {
        this.tables = tables;
        this.counts = counts;
    }

    static TurnCounts of(UnicastTables tables) {
        char[][] counts = new char[tables.graph().channelCount()][];
        Parallel.forEach(tables.graph().switchCount(), sw -> countRow(tables, sw, counts));
        return new TurnCounts(tables, counts);
    }

    TurnCounts after(UnicastTables next, MovedPaths moved) {
        char[][] staying = counts.clone();
        book(tables, moved, staying, -1);
        SwitchGraph graph = next.graph();
        char[][] renumbered = new char[graph.channelCount()][];
        for (int channel = 0; channel < renumbered.length; channel++) {
            int former = tables.graph().channel(graph.source(channel), graph.port(channel));
            boolean stays = former != NONE && tables.graph().target(former) == graph.target(channel);
            renumbered[channel] = stays ? staying[former] : unused(graph, channel);
        }
        book(next, moved, renumbered, 1);
        return new TurnCounts(next, renumbered);
    }

    /** The turns that are taken at all, not yet sorted. */
    TurnGraph turns() {
        TurnGraph turns = new TurnGraph(tables.graph(), 1);
        for (int channel = 0; channel < counts.length; channel++) {
            addTurnsAfter(channel, turns);
        }
        return turns;
    }

    private void addTurnsAfter(int in, TurnGraph turns) {
        SwitchGraph graph = tables.graph();
        char[] taken = counts[in];
        int end = graph.endChannel(graph.target(in));
        for (int out = graph.firstChannel(graph.target(in)); out < end; out++) {
            if (taken[graph.port(out)] != 0) {
                turns.addUnchecked(in, out);
            }
        }
    }

    private static char[] unused(SwitchGraph graph, int channel) {
        return new char[graph.node(graph.target(channel)).portCount() + 1];
    }

    private static void countRow(UnicastTables tables, int sw, char[][] counts) {
        SwitchGraph graph = tables.graph();
        byte[] row = tables.row(sw);
        byte[][] rowBehind = new byte[PORT_VALUES][];
        char[][] countsBehind = new char[PORT_VALUES][];
        Arrays.fill(rowBehind, row);
        Arrays.fill(countsBehind, NO_CHANNEL);
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            counts[channel] = unused(graph, channel);
            countsBehind[graph.port(channel)] = counts[channel];
            rowBehind[graph.port(channel)] = tables.row(graph.target(channel));
        }
        for (int destination = 0; destination < row.length; destination++) {
            int port = row[destination] & 0xFF;
            int nextPort = rowBehind[port][destination] & 0xFF;
            if (nextPort < countsBehind[port].length) {
                countsBehind[port][nextPort]++;
            }
        }
    }

    /** A channel's counts are shared with earlier tables, and so are copied before their first change. */
    private static void book(UnicastTables tables, MovedPaths moved, char[][] counts, int sign) {
        BitSet copied = new BitSet(counts.length);
        for (int path = 0; path < moved.count(); path++) {
            int in = tables.channel(moved.source(path), moved.destination(path));
            if (in == NONE) {
                continue;
            }
            if (!copied.get(in)) {
                copied.set(in);
                counts[in] = counts[in].clone();
            }
            int nextPort = tables.port(tables.graph().target(in), moved.destination(path));
            if (nextPort < counts[in].length) {
                counts[in][nextPort] += (char) sign;
            }
        }
    }
}
