package dev.heddle.plan.routing.completion;

import static dev.heddle.model.forwarding.UnicastTables.LOST;
import static dev.heddle.model.forwarding.UnicastTables.NO_ROUTE;
import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Tables that are being worked on. A column is all switches' entries for one destination. */
public final class Draft {

    /** The columns that one thread takes at a time, so that threads seldom write to one cache line. */
    private static final int BATCH = 64;

    private final Destinations destinations;
    private final SwitchGraph graph;
    private final byte[][] rows;
    private final UnicastTables tables;

    /** Takes over the rows. */
    public Draft(Destinations destinations, byte[][] rows) {
        this.destinations = destinations;
        this.graph = destinations.graph();
        this.rows = rows;
        tables = new UnicastTables(destinations, rows);
    }

    public static Draft copyOf(UnicastTables tables) {
        byte[][] rows = new byte[tables.graph().switchCount()][];
        Arrays.setAll(rows, sw -> tables.row(sw).clone());
        return new Draft(tables.destinations(), rows);
    }

    /** A view, which changes with the draft. */
    public UnicastTables tables() {
        return tables;
    }

    byte[][] rows() {
        return rows;
    }

    public int channel(int sw, int destination) {
        return graph.channel(sw, Byte.toUnsignedInt(rows[sw][destination]));
    }

    public void route(int destination, int channel) {
        rows[graph.source(channel)][destination] = (byte) graph.port(channel);
    }

    void clear(int sw, int destination) {
        rows[sw][destination] = (byte) NO_ROUTE;
    }

    /** Makes each switch deliver to itself and its own adapters. */
    public void deliverLocally() {
        for (int sw = 0; sw < rows.length; sw++) {
            UnicastTables.deliverLocally(destinations, sw, rows[sw]);
        }
    }

    /** Sends one destination the way of another on the same switch, which takes no new turn. */
    public void copyColumn(int from, int to) {
        for (int sw = 0; sw < rows.length; sw++) {
            if (sw != destinations.switchOf(to)) {
                rows[sw][to] = rows[sw][from];
            }
        }
    }

    /** Takes every entry that the other tables have. */
    public void overlay(UnicastTables other) {
        IntStream.range(0, rows.length).parallel().forEach(sw -> overlay(other.row(sw), rows[sw]));
    }

    private static void overlay(byte[] from, byte[] to) {
        for (int destination = 0; destination < to.length; destination++) {
            to[destination] = from[destination] == (byte) NO_ROUTE ? to[destination] : from[destination];
        }
    }

    /** The destinations for which some switch that is connected to them has no entry. */
    public static BitSet gaps(UnicastTables tables, HopMatrix hops) {
        return IntStream.range(0, tables.graph().switchCount())
                .parallel()
                .collect(BitSet::new, (gaps, sw) -> addGaps(tables, sw, hops, gaps), BitSet::or);
    }

    private static void addGaps(UnicastTables tables, int sw, HopMatrix hops, BitSet gaps) {
        byte[] row = tables.row(sw);
        for (int gap = nextBlank(row, 0); gap < row.length; gap = nextBlank(row, gap + 1)) {
            if (hops.connected(sw, tables.destinations().switchOf(gap))) {
                gaps.set(gap);
            }
        }
    }

    private static int nextBlank(byte[] row, int from) {
        for (int destination = from; destination < row.length; destination++) {
            if (row[destination] == (byte) NO_ROUTE) {
                return destination;
            }
        }
        return row.length;
    }

    public BitSet allColumns() {
        BitSet all = new BitSet();
        all.set(0, destinations.count());
        return all;
    }

    /** Clears every entry whose route leads to a blank entry of this switch. */
    public void clearRoutesEndingAt(int sw) {
        byte[] row = rows[sw];
        for (int blank = nextBlank(row, 0); blank < row.length; blank = nextBlank(row, blank + 1)) {
            clearFeeders(sw, blank);
        }
    }

    private void clearFeeders(int sw, int destination) {
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            if (tables.isFedBy(channel, destination)) {
                clear(graph.target(channel), destination);
                clearFeeders(graph.target(channel), destination);
            }
        }
    }

    /** Clears every entry of these columns whose route does not arrive. */
    public void clearLost(BitSet columns) {
        int[] all = columns.stream().toArray();
        IntStream.range(0, IntMath.divide(all.length, BATCH, CEILING))
                .parallel()
                .forEach(batch -> {
                    int[] lengths = new int[rows.length];
                    for (int i = batch * BATCH; i < Math.min(all.length, (batch + 1) * BATCH); i++) {
                        clearLost(all[i], lengths);
                    }
                });
    }

    void clearLost(int destination, int[] lengths) {
        tables.measure(destination, lengths);
        for (int sw = 0; sw < lengths.length; sw++) {
            if (lengths[sw] == LOST) {
                clear(sw, destination);
            }
        }
    }
}
