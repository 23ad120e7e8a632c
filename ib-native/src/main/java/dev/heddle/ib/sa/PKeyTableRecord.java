package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.PKeyBlock;

/** One block of a port's P_Key table. */
public final class PKeyTableRecord extends Attribute<PKeyTableRecord> {
    public static final AttributeType<PKeyTableRecord> TYPE =
            new AttributeType<>("PKeyTableRecord", 0x33, 72, PKeyTableRecord::new);
    public static final Components<PKeyTableRecord> COMPONENTS = Components.ofWidths(16, 16, 8);

    public static final Field<PKeyTableRecord> LID = Field.bytes(0, 2);
    public static final Field<PKeyTableRecord> BLOCK = Field.bytes(2, 2);
    public static final Field<PKeyTableRecord> PORT = Field.bytes(4, 1);

    private static final int KEYS = 8;

    private PKeyTableRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static PKeyTableRecord of(Lid lid, int port, int block, PKeyBlock keys) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .set(BLOCK, block)
                .set(PORT, port)
                .put(KEYS, keys)
                .build();
    }
}
