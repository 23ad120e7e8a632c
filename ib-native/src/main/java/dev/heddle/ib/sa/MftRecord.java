package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.MftBlock;

/** One block and position of a switch's multicast forwarding table. */
public final class MftRecord extends Attribute<MftRecord> {
    public static final AttributeType<MftRecord> TYPE = new AttributeType<>("MftRecord", 0x17, 72, MftRecord::new);
    public static final Components<MftRecord> COMPONENTS = Components.ofWidths(16, 4, -3, 9);

    public static final Field<MftRecord> LID = Field.bytes(0, 2);
    public static final Field<MftRecord> POSITION = Field.masked(2, 0xF0);
    public static final Field<MftRecord> BLOCK = new Field<>(23, 9);

    private static final int ENTRIES = 8;

    private MftRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static MftRecord of(Lid lid, int position, int block, MftBlock entries) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .set(POSITION, position)
                .set(BLOCK, block)
                .put(ENTRIES, entries)
                .build();
    }
}
