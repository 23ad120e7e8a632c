package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.VlArbitrationBlock;

/** One block of a port's arbitration table. */
public final class VlArbitrationRecord extends Attribute<VlArbitrationRecord> {
    public static final AttributeType<VlArbitrationRecord> TYPE =
            new AttributeType<>("VlArbitrationRecord", 0x36, 72, VlArbitrationRecord::new);
    public static final Components<VlArbitrationRecord> COMPONENTS = Components.ofWidths(16, 8, 8);

    public static final Field<VlArbitrationRecord> LID = Field.bytes(0, 2);
    public static final Field<VlArbitrationRecord> PORT = Field.bytes(2, 1);
    public static final Field<VlArbitrationRecord> BLOCK = Field.bytes(3, 1);

    private static final int ENTRIES = 8;

    private VlArbitrationRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static VlArbitrationRecord of(Lid lid, int port, int block, VlArbitrationBlock entries) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .set(PORT, port)
                .set(BLOCK, block)
                .put(ENTRIES, entries)
                .build();
    }
}
