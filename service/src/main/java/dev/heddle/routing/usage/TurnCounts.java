package dev.heddle.routing.usage;

import static dev.heddle.topology.SwitchGraph.NONE;

import dev.heddle.forwarding.UnicastTables;
import dev.heddle.routing.TurnGraph;
import dev.heddle.topology.SwitchGraph;
import java.util.stream.IntStream;

/** How many entries take each turn, on one lane and with every switch as a source. It is immutable. */
public final class TurnCounts {
    private static final int PORT_VALUES = 256;

    private final UnicastTables tables;

    /** One more than the highest port of any switch. */
    private final int ports;

    /** By switch, then by its out port and the next switch's. No count exceeds the number of LIDs. */
    private final char[][] counts;

    private TurnCounts(UnicastTables tables, int ports, char[][] counts) {
        this.tables = tables;
        this.ports = ports;
        this.counts = counts;
    }

    public static TurnCounts of(UnicastTables tables) {
        int ports = portRange(tables.graph());
        char[][] counts = IntStream.range(0, tables.graph().switchCount())
                .parallel()
                .mapToObj(sw -> countRow(tables, sw, ports))
                .toArray(char[][]::new);
        return new TurnCounts(tables, ports, counts);
    }

    /** The counts for other tables, at the cost of the paths that differ if those are few. */
    public TurnCounts after(UnicastTables next) {
        return MovedPaths.between(tables, next).map(moved -> after(next, moved)).orElseGet(() -> of(next));
    }

    TurnCounts after(UnicastTables next, MovedPaths moved) {
        if (portRange(next.graph()) != ports) {
            return of(next);
        }
        char[][] changed = counts.clone();
        for (int path = 0; path < moved.count(); path++) {
            int sw = moved.source(path);
            changed[sw] = changed[sw] == counts[sw] ? counts[sw].clone() : changed[sw];
            count(tables, sw, moved.destination(path), changed[sw], -1);
            count(next, sw, moved.destination(path), changed[sw], 1);
        }
        return new TurnCounts(next, ports, changed);
    }

    /** The turns that are taken at all, not yet sorted. */
    public TurnGraph turns() {
        TurnGraph turns = new TurnGraph(tables.graph(), 1);
        for (int channel = 0; channel < tables.graph().channelCount(); channel++) {
            addTurnsAfter(channel, turns);
        }
        return turns;
    }

    private void addTurnsAfter(int in, TurnGraph turns) {
        SwitchGraph graph = tables.graph();
        char[] taken = counts[graph.source(in)];
        int first = graph.port(in) * ports;
        int end = graph.endChannel(graph.target(in));
        for (int out = graph.firstChannel(graph.target(in)); out < end; out++) {
            if (taken[first + graph.port(out)] != 0) {
                turns.addUnchecked(in, out);
            }
        }
    }

    private static int portRange(SwitchGraph graph) {
        int highest = 0;
        for (int sw = 0; sw < graph.switchCount(); sw++) {
            highest = Math.max(highest, graph.node(sw).portCount());
        }
        return highest + 1;
    }

    private static char[] countRow(UnicastTables tables, int sw, int ports) {
        SwitchGraph graph = tables.graph();
        byte[][] rowBehind = new byte[PORT_VALUES][];
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            rowBehind[graph.port(channel)] = tables.row(graph.target(channel));
        }
        char[] counts = new char[ports * ports];
        byte[] row = tables.row(sw);
        for (int destination = 0; destination < row.length; destination++) {
            int port = row[destination] & 0xFF;
            int nextPort = rowBehind[port] == null ? ports : rowBehind[port][destination] & 0xFF;
            if (nextPort < ports) {
                counts[port * ports + nextPort]++;
            }
        }
        return counts;
    }

    private void count(UnicastTables from, int sw, int destination, char[] row, int change) {
        int port = from.port(sw, destination);
        int next = from.graph().neighbour(sw, port);
        int nextPort = next == NONE ? ports : from.port(next, destination);
        if (nextPort < ports) {
            row[port * ports + nextPort] += (char) change;
        }
    }
}
