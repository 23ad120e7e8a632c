package dev.heddle.ib.mad;

import java.util.Arrays;

/** The output ports of 64 consecutive LIDs. The modifier is the block number, LID / 64. */
public final class LftBlock extends Attribute<LftBlock> {
    public static final AttributeType<LftBlock> TYPE =
            new AttributeType<>("LinearForwardingTable", 0x19, 64, LftBlock::new);
    public static final int ENTRIES = 64;
    public static final int NO_ROUTE = 0xFF;

    private LftBlock(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** One block of a whole table that is indexed by LID. LIDs beyond the table's end have no route. */
    public static LftBlock of(byte[] table, int block) {
        byte[] ports = new byte[ENTRIES];
        Arrays.fill(ports, (byte) NO_ROUTE);
        int start = Math.min(block * ENTRIES, table.length);
        System.arraycopy(table, start, ports, 0, Math.min(ENTRIES, table.length - start));
        return new LftBlock(ports);
    }

    public static int blockOf(int lid) {
        return lid / ENTRIES;
    }

    public int port(int index) {
        return Byte.toUnsignedInt(bytes[index]);
    }
}
