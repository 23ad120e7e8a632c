package dev.heddle.verify;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.util.parallel.Parallel;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Finds the turns of a routing on one VL in one linear pass. Every switch is a source, so every entry is used, and
 * the turn after it is the next switch's entry for the same destination.
 */
final class RowScan {
    private static final int PORTS = 256;

    /** The switches that one task scans. Neighbours in this order mostly share the rows behind them. */
    private static final int BATCH = 32;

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
        int switches = tables.graph().switchCount();
        BitSet suspects = new BitSet();
        Parallel.forEach(IntMath.divide(switches, BATCH, CEILING), batch -> {
            BitSet found = scan.scanSwitches(batch * BATCH, Math.min(switches, (batch + 1) * BATCH));
            synchronized (suspects) {
                suspects.or(found);
            }
        });
        return suspects;
    }

    private BitSet scanSwitches(int first, int end) {
        int ports = 0;
        for (int sw = first; sw < end; sw++) {
            ports = Math.max(ports, graph.node(sw).portCount());
        }
        boolean[] taken = new boolean[(ports + 1) * PORTS];
        BitSet suspects = new BitSet();
        for (int sw = first; sw < end; sw++) {
            scanSwitch(sw, taken, suspects);
            Arrays.fill(taken, false);
        }
        return suspects;
    }

    /** @param taken by out port and then by the next switch's out port; all false */
    private void scanSwitch(int sw, boolean[] taken, BitSet suspects) {
        byte[][] rowBehind = new byte[PORTS][];
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            rowBehind[graph.port(channel)] = tables.row(graph.target(channel));
        }
        for (int first = 0; first < runEnd.length; first = runEnd[first]) {
            if (components.of(first) == components.of(sw)) {
                int end = destinations.end(runEnd[first] - 1);
                int stop = follow(tables.row(sw), destinations.ofSwitch(first), end, rowBehind, taken);
                for (; stop < end; stop = follow(tables.row(sw), stop + 1, end, rowBehind, taken)) {
                    if (destinations.switchOf(stop) != sw || destinations.portOf(stop) != tables.port(sw, stop)) {
                        suspects.set(stop);
                    }
                }
            }
        }
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            addTurns(channel, taken);
        }
    }

    /** Notes the pairs of ports that are taken. Returns the first destination that leads to no switch. */
    private static int follow(byte[] row, int from, int end, byte[][] rowBehind, boolean[] taken) {
        for (int destination = from; destination < end; destination++) {
            int port = row[destination] & 0xFF;
            byte[] nextRow = rowBehind[port];
            if (nextRow == null) {
                return destination;
            }
            taken[port * PORTS + (nextRow[destination] & 0xFF)] = true;
        }
        return end;
    }

    private void addTurns(int channel, boolean[] taken) {
        int sw = graph.target(channel);
        int pairs = graph.port(channel) * PORTS;
        for (int next = graph.firstChannel(sw), end = graph.endChannel(sw); next < end; next++) {
            if (taken[pairs + graph.port(next)]) {
                dependencies.addAlone(dependencies.buffer(channel, 0), dependencies.buffer(next, 0));
            }
        }
    }
}
