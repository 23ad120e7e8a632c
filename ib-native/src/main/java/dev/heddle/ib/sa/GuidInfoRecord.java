package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.LongField;

/** One block of an end port's GUIDs. */
public final class GuidInfoRecord extends Attribute<GuidInfoRecord> {
    public static final AttributeType<GuidInfoRecord> TYPE =
            new AttributeType<>("GuidInfoRecord", 0x30, 72, GuidInfoRecord::new);
    public static final Components<GuidInfoRecord> COMPONENTS =
            Components.ofWidths(16, 8, -8, -32, 64, 64, 64, 64, 64, 64, 64, 64);

    public static final Field<GuidInfoRecord> LID = Field.bytes(0, 2);
    public static final Field<GuidInfoRecord> BLOCK = Field.bytes(2, 1);

    /** The first of the eight. */
    public static final LongField<GuidInfoRecord> GUID = new LongField<>(8);

    private static final int GUIDS = 8;

    private GuidInfoRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static GuidInfoRecord of(Lid lid, int block, GuidInfo guids) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .set(BLOCK, block)
                .put(GUIDS, guids)
                .build();
    }
}
