package dev.heddle.plan.routing.completion;

import static dev.heddle.model.forwarding.UnicastTables.LOST;
import static dev.heddle.model.forwarding.UnicastTables.NO_ROUTE;
import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.model.forwarding.Destinations;
import dev.heddle.model.forwarding.UnicastTables;
import dev.heddle.model.topology.HopMatrix;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.util.parallel.Parallel;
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

    /** By switch, whether its row still belongs to other tables, and must be copied before it changes. */
    private final boolean[] borrowed;

    /** Takes over the rows. */
    public Draft(Destinations destinations, byte[][] rows) {
        this.destinations = destinations;
        this.graph = destinations.graph();
        this.rows = rows;
        tables = new UnicastTables(destinations, rows);
        borrowed = new boolean[rows.length];
    }

    public static Draft copyOf(UnicastTables tables) {
        byte[][] rows = new byte[tables.graph().switchCount()][];
        Arrays.setAll(rows, sw -> tables.row(sw).clone());
        return new Draft(tables.destinations(), rows);
    }

    /**
     * As {@link #copyOf}, for tables that never change again. Only the rows that are written to are copied, since a
     * repair of a large fabric otherwise spends more time on garbage collection than on routes.
     */
    public static Draft borrowing(UnicastTables tables) {
        byte[][] rows = new byte[tables.graph().switchCount()][];
        Arrays.setAll(rows, tables::row);
        Draft draft = new Draft(tables.destinations(), rows);
        Arrays.fill(draft.borrowed, true);
        return draft;
    }

    private byte[] ownRow(int sw) {
        if (borrowed[sw]) {
            rows[sw] = rows[sw].clone();
            borrowed[sw] = false;
        }
        return rows[sw];
    }

    /** A view, which changes with the draft. */
    public UnicastTables tables() {
        return tables;
    }

    /** The rows, to write to. */
    byte[][] rows() {
        for (int sw = 0; sw < rows.length; sw++) {
            ownRow(sw);
        }
        return rows;
    }

    public int channel(int sw, int destination) {
        return graph.channel(sw, Byte.toUnsignedInt(rows[sw][destination]));
    }

    /**
     * For each of these columns, the switches that have no entry. It reads row by row, since every entry of a column is
     * a cache miss.
     */
    BitSet[] blanksIn(int[] columns) {
        long[][] words = new long[columns.length][IntMath.divide(rows.length, Long.SIZE, CEILING)];
        Parallel.forEach(IntMath.divide(rows.length, Long.SIZE, CEILING), word -> {
            for (int sw = word * Long.SIZE; sw < Math.min(rows.length, (word + 1) * Long.SIZE); sw++) {
                noteBlanks(sw, columns, words);
            }
        });
        return Arrays.stream(words).map(BitSet::valueOf).toArray(BitSet[]::new);
    }

    private void noteBlanks(int sw, int[] columns, long[][] words) {
        byte[] row = rows[sw];
        for (int i = 0; i < columns.length; i++) {
            if (row[columns[i]] == (byte) NO_ROUTE) {
                words[i][sw / Long.SIZE] |= 1L << sw;
            }
        }
    }

    BitSet blanksIn(int column) {
        BitSet blanks = new BitSet(rows.length);
        for (int sw = 0; sw < rows.length; sw++) {
            if (rows[sw][column] == (byte) NO_ROUTE) {
                blanks.set(sw);
            }
        }
        return blanks;
    }

    public void route(int destination, int channel) {
        ownRow(graph.source(channel))[destination] = (byte) graph.port(channel);
    }

    void clear(int sw, int destination) {
        ownRow(sw)[destination] = (byte) NO_ROUTE;
    }

    /** Makes each switch deliver to itself and its own adapters. */
    public void deliverLocally() {
        for (int sw = 0; sw < rows.length; sw++) {
            UnicastTables.deliverLocally(destinations, sw, ownRow(sw));
        }
    }

    /** Sends one destination the way of another on the same switch, which takes no new turn. */
    public void copyColumn(int from, int to) {
        for (int sw = 0; sw < rows.length; sw++) {
            if (sw != destinations.switchOf(to)) {
                ownRow(sw)[to] = rows[sw][from];
            }
        }
    }

    /** Takes every entry that the other tables have. */
    public void overlay(UnicastTables other) {
        Parallel.forEach(rows.length, sw -> overlay(other.row(sw), ownRow(sw)));
    }

    private static void overlay(byte[] from, byte[] to) {
        for (int destination = 0; destination < to.length; destination++) {
            to[destination] = from[destination] == (byte) NO_ROUTE ? to[destination] : from[destination];
        }
    }

    /** The destinations for which some switch that is connected to them has no entry. */
    public static BitSet gaps(UnicastTables tables, HopMatrix hops) {
        BitSet gaps = new BitSet();
        Parallel.forEach(tables.graph().switchCount(), sw -> {
            int first = nextBlank(tables.row(sw), 0);
            if (first < tables.destinations().count()) {
                BitSet own = gapsOf(tables, sw, first, hops);
                synchronized (gaps) {
                    gaps.or(own);
                }
            }
        });
        return gaps;
    }

    private static BitSet gapsOf(UnicastTables tables, int sw, int first, HopMatrix hops) {
        BitSet gaps = new BitSet();
        byte[] row = tables.row(sw);
        for (int gap = first; gap < row.length; gap = nextBlank(row, gap + 1)) {
            if (hops.connected(sw, tables.destinations().switchOf(gap))) {
                gaps.set(gap);
            }
        }
        return gaps;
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
        // Threads share rows here, so none may be left to copy.
        int switches = rows().length;
        IntStream.range(0, IntMath.divide(all.length, BATCH, CEILING))
                .parallel()
                .forEach(batch -> {
                    int[] lengths = new int[switches];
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
