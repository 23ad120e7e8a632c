package dev.heddle.verify;

import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Finds the turns of a routing on one VL in one linear pass. Every switch is a source, so every entry is used, and
 * the turn after it is the next switch's entry for the same destination.
 */
final class RowScan {
    private static final int PORTS = 256;
    private static final int WORDS = PORTS / Long.SIZE;

    private final UnicastTables tables;
    private final SwitchGraph graph;
    private final Destinations destinations;
    private final ConnectedComponents components;
    private final Dependencies dependencies;

    /** For each switch, one past the last of the consecutive switches in its component. */
    private final int[] runEnd;

    private RowScan(UnicastTables tables, ConnectedComponents components, Dependencies dependencies) {
        this.tables = tables;
        this.components = components;
        this.dependencies = dependencies;
        graph = tables.graph();
        destinations = tables.destinations();
        runEnd = new int[graph.switchCount()];
        for (int sw = runEnd.length - 1; sw >= 0; sw--) {
            runEnd[sw] = sw + 1 < runEnd.length && components.of(sw + 1) == components.of(sw) ? runEnd[sw + 1] : sw + 1;
        }
    }

    /** Returns the destinations for which some entry neither leads to a switch nor delivers rightly. */
    static BitSet markTurns(UnicastTables tables, ConnectedComponents components, Dependencies dependencies) {
        RowScan scan = new RowScan(tables, components, dependencies);
        return IntStream.range(0, tables.graph().switchCount())
                .parallel()
                .collect(BitSet::new, (suspects, sw) -> scan.scanSwitch(sw, suspects), BitSet::or);
    }

    private void scanSwitch(int sw, BitSet suspects) {
        byte[][] rowBehind = new byte[PORTS][];
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            rowBehind[graph.port(channel)] = tables.row(graph.target(channel));
        }
        long[] nextPorts = new long[(graph.node(sw).portCount() + 1) * WORDS];
        for (int first = 0; first < runEnd.length; first = runEnd[first]) {
            if (components.of(first) == components.of(sw)) {
                int end = destinations.end(runEnd[first] - 1);
                int stop = follow(tables.row(sw), destinations.ofSwitch(first), end, rowBehind, nextPorts);
                for (; stop < end; stop = follow(tables.row(sw), stop + 1, end, rowBehind, nextPorts)) {
                    if (destinations.switchOf(stop) != sw || destinations.portOf(stop) != tables.port(sw, stop)) {
                        suspects.set(stop);
                    }
                }
            }
        }
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            addTurns(channel, nextPorts);
        }
    }

    /** Notes, by out port, the next switch's out ports. Returns the first destination that leads to no switch. */
    private static int follow(byte[] row, int from, int end, byte[][] rowBehind, long[] nextPorts) {
        for (int destination = from; destination < end; destination++) {
            int port = row[destination] & 0xFF;
            byte[] nextRow = rowBehind[port];
            if (nextRow == null) {
                return destination;
            }
            int nextPort = nextRow[destination] & 0xFF;
            nextPorts[port * WORDS + (nextPort >>> 6)] |= 1L << nextPort;
        }
        return end;
    }

    private void addTurns(int channel, long[] nextPorts) {
        for (int word = 0; word < WORDS; word++) {
            for (long bits = nextPorts[graph.port(channel) * WORDS + word]; bits != 0; bits &= bits - 1) {
                int next = graph.channel(graph.target(channel), word * Long.SIZE + Long.numberOfTrailingZeros(bits));
                if (next != SwitchGraph.NONE) {
                    dependencies.addAlone(dependencies.buffer(channel, 0), dependencies.buffer(next, 0));
                }
            }
        }
    }
}
