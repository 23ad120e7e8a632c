package dev.heddle.model.forwarding;

import dev.heddle.ib.mad.LftBlock;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.util.parallel.Parallel;
import java.util.Arrays;
import java.util.BitSet;

/** The out port of every switch for every destination. Once made, nobody writes to the rows, so plans may share them. */
public final class UnicastTables {
    public static final int NO_ROUTE = LftBlock.NO_ROUTE;

    /** The length of a route that does not arrive. */
    public static final int LOST = Integer.MAX_VALUE;

    private static final int UNSEEN = -1;

    private final Destinations destinations;
    private final byte[][] rows;

    /** Takes over the rows, which are by switch and then destination. */
    public UnicastTables(Destinations destinations, byte[][] rows) {
        this.destinations = destinations;
        this.rows = rows;
    }

    /** Rows to fill in: each switch delivers to itself and its own adapters, and has no other route. */
    public static byte[][] localRows(Destinations destinations) {
        byte[][] rows = new byte[destinations.graph().switchCount()][];
        Parallel.setAll(rows, sw -> localRow(destinations, sw));
        return rows;
    }

    public static byte[] localRow(Destinations destinations, int sw) {
        byte[] row = LinearTable.blank(destinations.count() - 1);
        deliverLocally(destinations, sw, row);
        return row;
    }

    /** Sets a switch's entries for itself and its own adapters. */
    public static void deliverLocally(Destinations destinations, int sw, byte[] row) {
        for (int local = destinations.ofSwitch(sw); local < destinations.end(sw); local++) {
            row[local] = (byte) destinations.portOf(local);
        }
    }

    public Destinations destinations() {
        return destinations;
    }

    public SwitchGraph graph() {
        return destinations.graph();
    }

    public long entries() {
        return (long) rows.length * destinations.count();
    }

    public int port(int sw, int destination) {
        return Byte.toUnsignedInt(rows[sw][destination]);
    }

    /** The channel to the next switch, or {@link SwitchGraph#NONE} where the route is delivered or ends. */
    public int channel(int sw, int destination) {
        return graph().channel(sw, port(sw, destination));
    }

    /** Whether the switch at the far end of this channel sends the destination's traffic back along it. */
    public boolean isFedBy(int channel, int destination) {
        return rows[graph().target(channel)][destination] == (byte) graph().targetPort(channel);
    }

    /** The first destination, from the given one up, for which a switch has another port in the other tables; or -1. */
    public int nextDifference(UnicastTables other, int sw, int from) {
        if (rows[sw] == other.rows[sw]) {
            return -1;
        }
        int offset = Arrays.mismatch(rows[sw], from, rows[sw].length, other.rows[sw], from, other.rows[sw].length);
        return offset < 0 ? offset : from + offset;
    }

    /** The hops between switches until the destination is delivered, or {@link #LOST}. */
    public int length(int source, int destination) {
        int sw = source;
        for (int hops = 0; hops < rows.length && sw != SwitchGraph.NONE; hops++) {
            int port = port(sw, destination);
            if (sw == destinations.switchOf(destination) && port == destinations.portOf(destination)) {
                return hops;
            }
            sw = graph().neighbour(sw, port);
        }
        return LOST;
    }

    /** Whether a route, which must not loop, takes any of these channels. */
    public boolean crosses(int source, int destination, BitSet channels) {
        int channel = channel(source, destination);
        while (channel != SwitchGraph.NONE && !channels.get(channel)) {
            channel = channel(graph().target(channel), destination);
        }
        return channel != SwitchGraph.NONE;
    }

    /** Whether the way by this channel, which must not loop, arrives without passing the avoided switch. */
    public boolean arrivesWithout(int avoided, int first, int destination) {
        int sw = graph().target(first);
        while (sw != avoided && channel(sw, destination) != SwitchGraph.NONE) {
            sw = graph().target(channel(sw, destination));
        }
        return sw == destinations.switchOf(destination);
    }

    /** Fills in, by switch, the hops of its route to the destination's switch, or {@link #LOST}. */
    public void measure(int destination, int[] lengths) {
        Arrays.fill(lengths, UNSEEN);
        lengths[destinations.switchOf(destination)] = 0;
        for (int sw = 0; sw < lengths.length; sw++) {
            if (lengths[sw] == UNSEEN) {
                measureFrom(sw, destination, lengths);
            }
        }
    }

    private void measureFrom(int start, int destination, int[] lengths) {
        int steps = 0;
        int sw = start;
        // A switch counts as lost until its route is known to arrive, which also ends a loop.
        for (; lengths[sw] == UNSEEN; steps++) {
            lengths[sw] = LOST;
            int channel = channel(sw, destination);
            if (channel == SwitchGraph.NONE) {
                return;
            }
            sw = graph().target(channel);
        }
        int rest = lengths[sw];
        for (sw = start; rest != LOST && steps > 0; steps--) {
            lengths[sw] = rest + steps;
            sw = steps > 1 ? graph().target(channel(sw, destination)) : sw;
        }
    }

    /** One switch's ports as unsigned bytes, for hot loops. The array is shared: do not write to it. */
    public byte[] row(int sw) {
        return rows[sw];
    }
}
