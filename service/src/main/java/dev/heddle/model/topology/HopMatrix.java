package dev.heddle.model.topology;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.util.parallel.Parallel;
import java.util.Arrays;

/** The least hops between any two switches, a byte each. It is symmetric. */
public final class HopMatrix {
    public static final int UNREACHABLE = 0xFF;

    /** Longer distances are stored as this one. No manager can reach beyond 63 hops. */
    public static final int FARTHEST = UNREACHABLE - 1;

    private final byte[][] rows;

    private HopMatrix(byte[][] rows) {
        this.rows = rows;
    }

    public static HopMatrix of(SwitchGraph graph) {
        int switches = graph.switchCount();
        byte[][] rows = new byte[switches][switches];
        Parallel.forEach(IntMath.divide(switches, Long.SIZE, CEILING), batch -> search(graph, batch * Long.SIZE, rows));
        return new HopMatrix(rows);
    }

    /** Breadth-first search from 64 origins at once, a bit each. */
    private static void search(SwitchGraph graph, int firstOrigin, byte[][] rows) {
        int switches = graph.switchCount();
        int origins = Math.min(Long.SIZE, switches - firstOrigin);
        long all = -1L >>> (Long.SIZE - origins);
        long[] reached = new long[switches];
        for (int origin = 0; origin < origins; origin++) {
            reached[firstOrigin + origin] = 1L << origin;
        }
        boolean grew = true;
        for (int hops = 1; grew; hops = Math.min(hops + 1, FARTHEST)) {
            grew = false;
            long[] before = reached.clone();
            for (int sw = 0; sw < switches; sw++) {
                long arrivals = before[sw] == all ? 0 : atNeighbours(graph, sw, before) & ~before[sw];
                reached[sw] |= arrivals;
                grew |= arrivals != 0;
                store(rows[sw], firstOrigin, arrivals, hops);
            }
        }
        for (int sw = 0; sw < switches; sw++) {
            store(rows[sw], firstOrigin, all & ~reached[sw], UNREACHABLE);
        }
    }

    private static long atNeighbours(SwitchGraph graph, int sw, long[] reached) {
        long origins = 0;
        for (int channel = graph.firstChannel(sw); channel < graph.endChannel(sw); channel++) {
            origins |= reached[graph.target(channel)];
        }
        return origins;
    }

    private static void store(byte[] row, int firstOrigin, long origins, int hops) {
        if (origins == -1L) {
            Arrays.fill(row, firstOrigin, firstOrigin + Long.SIZE, (byte) hops);
            return;
        }
        for (long rest = origins; rest != 0; rest &= rest - 1) {
            row[firstOrigin + Long.numberOfTrailingZeros(rest)] = (byte) hops;
        }
    }

    public int between(int from, int to) {
        return Byte.toUnsignedInt(rows[from][to]);
    }

    public boolean connected(int from, int to) {
        return between(from, to) != UNREACHABLE;
    }

    /** One switch's distances as unsigned bytes, for hot loops. The array is shared: do not write to it. */
    public byte[] row(int sw) {
        return rows[sw];
    }
}
