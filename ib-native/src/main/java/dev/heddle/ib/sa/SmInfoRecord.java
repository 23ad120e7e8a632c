package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.SmInfo;

/** A subnet manager and its LID. */
public final class SmInfoRecord extends Attribute<SmInfoRecord> {
    public static final AttributeType<SmInfoRecord> TYPE =
            new AttributeType<>("SmInfoRecord", 0x18, 25, SmInfoRecord::new);
    public static final Components<SmInfoRecord> COMPONENTS = Components.ofWidths(16, -16, 64, 64, 32, 4, 4);

    public static final Field<SmInfoRecord> LID = Field.bytes(0, 2);
    public static final LongField<SmInfoRecord> SM_KEY = new LongField<>(12);

    private static final int INFO = 4;

    private SmInfoRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static SmInfoRecord of(Lid lid, SmInfo info) {
        return TYPE.zero().edit().set(LID, lid.value()).put(INFO, info).build();
    }

    @Override
    protected SmInfoRecord withoutSecrets() {
        return with(SM_KEY, 0);
    }
}
