package dev.heddle.forwarding;

import dev.heddle.topology.SwitchGraph;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The out port of every switch for every destination. Once made, nobody writes to the rows, so plans may share them. */
public final class UnicastTables {
    public static final int NO_ROUTE = 0xFF;

    private final Destinations destinations;
    private final byte[][] rows;

    /** Takes over the rows, which are by switch and then destination. */
    public UnicastTables(Destinations destinations, byte[][] rows) {
        this.destinations = destinations;
        this.rows = rows;
    }

    /** Rows to fill in: each switch delivers to itself and its own adapters, and has no other route. */
    public static byte[][] localRows(Destinations destinations) {
        return IntStream.range(0, destinations.graph().switchCount())
                .parallel()
                .mapToObj(sw -> localRow(destinations, sw))
                .toArray(byte[][]::new);
    }

    public static byte[] localRow(Destinations destinations, int sw) {
        byte[] row = new byte[destinations.count()];
        Arrays.fill(row, (byte) NO_ROUTE);
        for (int local = destinations.ofSwitch(sw); local < destinations.end(sw); local++) {
            row[local] = (byte) destinations.portOf(local);
        }
        return row;
    }

    public Destinations destinations() {
        return destinations;
    }

    public SwitchGraph graph() {
        return destinations.graph();
    }

    public int port(int sw, int destination) {
        return Byte.toUnsignedInt(rows[sw][destination]);
    }

    /** The channel to the next switch, or {@link SwitchGraph#NONE} where the route is delivered or ends. */
    public int channel(int sw, int destination) {
        return graph().channel(sw, port(sw, destination));
    }

    /** One switch's ports as unsigned bytes, for hot loops. The array is shared: do not write to it. */
    public byte[] row(int sw) {
        return rows[sw];
    }
}
