package dev.heddle.ib.mad;

import dev.heddle.ib.Lid;
import java.util.function.IntUnaryOperator;

/** For 32 consecutive MLIDs, which of 16 ports forward. Position p covers ports 16p to 16p + 15, lowest bit first. */
public final class MftBlock extends Attribute<MftBlock> {
    public static final AttributeType<MftBlock> TYPE =
            new AttributeType<>("MulticastForwardingTable", 0x1B, 64, MftBlock::new);
    public static final int ENTRIES = 32;
    public static final int PORTS_PER_POSITION = 16;

    public static final Field<MftBlock> PORT_MASK = Field.bytes(0, 2);

    private MftBlock(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static MftBlock of(IntUnaryOperator maskAtIndex) {
        Editor<MftBlock> block = TYPE.zero().edit();
        for (int i = 0; i < ENTRIES; i++) {
            block.set(PORT_MASK.element(i), maskAtIndex.applyAsInt(i));
        }
        return block.build();
    }

    /** The block that holds a multicast LID. */
    public static int blockOf(Lid mlid) {
        return (mlid.value() - Lid.FIRST_MULTICAST) / ENTRIES;
    }

    public static Lid firstMlid(int block) {
        return new Lid(Lid.FIRST_MULTICAST + block * ENTRIES);
    }

    public static int modifier(int position, int block) {
        return position << 28 | block;
    }

    public static int positionOf(int modifier) {
        return modifier >>> 28;
    }

    public static int blockOf(int modifier) {
        return modifier & 0x1FF;
    }

    public int portMask(int index) {
        return get(PORT_MASK.element(index));
    }
}
