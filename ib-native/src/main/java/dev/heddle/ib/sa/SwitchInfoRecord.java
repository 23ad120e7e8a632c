package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.SwitchInfo;

/** A switch's SwitchInfo. */
public final class SwitchInfoRecord extends Attribute<SwitchInfoRecord> {
    public static final AttributeType<SwitchInfoRecord> TYPE =
            new AttributeType<>("SwitchInfoRecord", 0x14, 24, SwitchInfoRecord::new);
    public static final Components<SwitchInfoRecord> COMPONENTS =
            Components.ofWidths(16, -16, 16, 16, 16, 16, 8, 8, 8, 5, 1, 2, 16, 16, 1, 1, 1, 1, 1, -11, 16);

    public static final Field<SwitchInfoRecord> LID = Field.bytes(0, 2);

    private static final int INFO = 4;

    private SwitchInfoRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static SwitchInfoRecord of(Lid lid, SwitchInfo info) {
        return TYPE.zero().edit().set(LID, lid.value()).put(INFO, info).build();
    }
}
