package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LongField;
import dev.heddle.ib.mad.PortInfo;

/** A port, named by the LID of its end port and its number. */
public final class PortInfoRecord extends Attribute<PortInfoRecord> {
    public static final AttributeType<PortInfoRecord> TYPE =
            new AttributeType<>("PortInfoRecord", 0x12, 68, PortInfoRecord::new);
    public static final Components<PortInfoRecord> COMPONENTS = Components.ofWidths(
            16, 8, -8, 64, 64, 16, 16, 32, 16, 16, 8, 8, 8, 8, 4, 4, 4, 4, 2, -3, 3, 4, 4, 4, 4, 4, 4, 8, 8, 8, 4, 4, 3,
            5, 4, 1, 1, 1, 1, 16, 16, 16, 8, 1, -2, 5, -3, 5, 4, 4, 16, -8, 24, 16, 4, 4, -3, 5);

    public static final Field<PortInfoRecord> LID = Field.bytes(0, 2);
    public static final Field<PortInfoRecord> PORT = Field.bytes(2, 1);

    public static final LongField<PortInfoRecord> M_KEY = new LongField<>(4);
    public static final Field<PortInfoRecord> CAPABILITY_MASK = Field.bytes(24, 4);
    public static final Field<PortInfoRecord> CAPABILITY_MASK_2 = Field.bytes(64, 2);

    private static final int INFO = 4;

    private PortInfoRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static PortInfoRecord of(Lid lid, int port, PortInfo info) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .set(PORT, port)
                .put(INFO, info)
                .build();
    }

    @Override
    protected PortInfoRecord withoutSecrets() {
        return with(M_KEY, 0);
    }
}
