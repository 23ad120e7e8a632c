package dev.heddle.model.forwarding;

import static java.math.RoundingMode.CEILING;

import com.google.common.math.IntMath;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.LftBlock;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One switch's linear forwarding table as the switch holds it: an out port for each LID up to its top. */
public final class LinearTable {
    public static final int BLOCK_SIZE = LftBlock.ENTRIES;
    public static final LinearTable EMPTY = new LinearTable(new byte[] {(byte) UnicastTables.NO_ROUTE});

    private final byte[] ports;

    /** Takes over the array, which is by LID and starts at LID 0. */
    public LinearTable(byte[] ports) {
        this.ports = ports;
    }

    /** An array to fill in, with no route for any LID up to the given one. */
    public static byte[] blank(int topLid) {
        byte[] ports = new byte[topLid + 1];
        ports[0] = (byte) UnicastTables.NO_ROUTE;
        // Unlike Arrays.fill, copying is quick before it has been compiled.
        for (int filled = 1; filled < ports.length; filled *= 2) {
            System.arraycopy(ports, 0, ports, filled, Math.min(filled, ports.length - filled));
        }
        return ports;
    }

    /** The highest LID that the table covers. */
    public Lid top() {
        return new Lid(ports.length - 1);
    }

    public int port(int lid) {
        return lid < ports.length ? Byte.toUnsignedInt(ports[lid]) : UnicastTables.NO_ROUTE;
    }

    public int blockCount() {
        return IntMath.divide(ports.length, BLOCK_SIZE, CEILING);
    }

    /** The 64 entries of a block, with no route above the top. */
    public LftBlock block(int block) {
        return LftBlock.of(ports, block);
    }

    /** The entries as an array to change, cut or padded to end at the given LID. */
    public byte[] copyUpTo(int topLid) {
        byte[] copy = blank(topLid);
        System.arraycopy(ports, 0, copy, 0, Math.min(ports.length, copy.length));
        return copy;
    }

    /** The first LID, from the given one up, for which the two tables give different ports; -1 if there is none. */
    @SuppressWarnings("ReferenceEquality") // After a repair most switches keep the very same table.
    public int nextDifference(LinearTable other, int fromLid) {
        if (other == this) {
            return -1;
        }
        int common = Math.min(ports.length, other.ports.length);
        if (fromLid < common) {
            int offset = Arrays.mismatch(ports, fromLid, common, other.ports, fromLid, common);
            if (offset >= 0) {
                return fromLid + offset;
            }
        }
        for (int lid = Math.max(fromLid, common); lid < Math.max(ports.length, other.ports.length); lid++) {
            if (port(lid) != other.port(lid)) {
                return lid;
            }
        }
        return -1;
    }

    public int differenceCount(LinearTable other) {
        int common = Math.min(ports.length, other.ports.length);
        int count = 0;
        for (int first = nextDifference(other, 0);
                first >= 0 && first < common;
                first = nextDifference(other, first + BLOCK_SIZE)) {
            for (int lid = first; lid < Math.min(first + BLOCK_SIZE, common); lid++) {
                count += ports[lid] == other.ports[lid] ? 0 : 1;
            }
        }
        return count + routesFrom(common) + other.routesFrom(common);
    }

    private int routesFrom(int firstLid) {
        int count = 0;
        for (int lid = firstLid; lid < ports.length; lid++) {
            count += ports[lid] == (byte) UnicastTables.NO_ROUTE ? 0 : 1;
        }
        return count;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LinearTable table && Arrays.equals(ports, table.ports);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ports);
    }
}
