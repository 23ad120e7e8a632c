package dev.heddle.ib.mad;

import dev.heddle.ib.PKey;
import java.util.Arrays;
import java.util.List;

/** Thirty-two slots of a port's P_Key table. */
public final class PKeyBlock extends Attribute<PKeyBlock> {
    public static final AttributeType<PKeyBlock> TYPE = new AttributeType<>("P_KeyTable", 0x16, 64, PKeyBlock::new);
    public static final int ENTRIES = 32;

    public static final Field<PKeyBlock> KEY = Field.bytes(0, 2);

    private PKeyBlock(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** One block of a whole table. Slots beyond the table's end are empty. */
    public static PKeyBlock of(List<PKey> table, int block) {
        Editor<PKeyBlock> keys = TYPE.zero().edit();
        for (int i = 0; i < ENTRIES && block * ENTRIES + i < table.size(); i++) {
            keys.set(KEY.element(i), table.get(block * ENTRIES + i).value());
        }
        return keys.build();
    }

    /** The port is 0 for anything but an external switch port. */
    public static int modifier(int switchPort, int block) {
        return switchPort << 16 | block;
    }

    public static int portOf(int modifier) {
        return modifier >>> 16;
    }

    public static int blockOf(int modifier) {
        return modifier & 0xFFFF;
    }

    public PKey key(int index) {
        int value = get(KEY.element(index));
        return value == 0 ? PKey.NONE : new PKey(value);
    }

    public List<PKey> keys() {
        PKey[] keys = new PKey[ENTRIES];
        Arrays.setAll(keys, this::key);
        return List.of(keys);
    }
}
