package dev.heddle.ib.mad;

import java.util.List;
import java.util.stream.IntStream;

/** 32 entries of a port's VLArbitrationTable. Blocks 1 and 2 have low priority, 3 and 4 high. */
public final class VlArbitrationBlock extends Attribute<VlArbitrationBlock> {
    public static final AttributeType<VlArbitrationBlock> TYPE =
            new AttributeType<>("VLArbitrationTable", 0x18, 64, VlArbitrationBlock::new);
    public static final int ENTRIES = 32;
    public static final int FIRST_LOW_BLOCK = 1;
    public static final int FIRST_HIGH_BLOCK = 3;

    private static final Field<VlArbitrationBlock> ENTRY = Field.bytes(0, 2);

    /** A VL may send {@code weight} times 64 bytes in its turn. */
    public record Entry(int vl, int weight) {
        public Entry {
            if (vl < 0 || vl > 15 || weight < 0 || weight > 255) {
                throw new IllegalArgumentException(vl + ":" + weight + " is not a VL up to 15 with a weight up to 255");
            }
        }
    }

    private VlArbitrationBlock(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** Up to 32 entries; the rest have no weight. */
    public static VlArbitrationBlock of(List<Entry> entries) {
        Editor<VlArbitrationBlock> block = TYPE.zero().edit();
        for (int i = 0; i < entries.size(); i++) {
            block.set(
                    ENTRY.element(i), entries.get(i).vl() << 8 | entries.get(i).weight());
        }
        return block.build();
    }

    /** The port is 0 on an adapter. */
    public static int modifier(int switchPort, int block) {
        return block << 16 | switchPort;
    }

    public static int portOf(int modifier) {
        return modifier & 0xFFFF;
    }

    public static int blockOf(int modifier) {
        return modifier >>> 16;
    }

    public Entry entry(int index) {
        int both = get(ENTRY.element(index));
        return new Entry(both >>> 8 & 0xF, both & 0xFF);
    }

    public List<Entry> entries() {
        return IntStream.range(0, ENTRIES).mapToObj(this::entry).toList();
    }
}
