package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LftBlock;

/** One block of a switch's linear forwarding table. */
public final class LftRecord extends Attribute<LftRecord> {
    public static final AttributeType<LftRecord> TYPE = new AttributeType<>("LftRecord", 0x15, 72, LftRecord::new);
    public static final Components<LftRecord> COMPONENTS = Components.ofWidths(16, 16);

    public static final Field<LftRecord> LID = Field.bytes(0, 2);
    public static final Field<LftRecord> BLOCK = Field.bytes(2, 2);

    private static final int ENTRIES = 8;

    private LftRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static LftRecord of(Lid lid, int block, LftBlock entries) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .set(BLOCK, block)
                .put(ENTRIES, entries)
                .build();
    }
}
