package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.SlToVlTable;

/** The VLs between two ports of a switch, or out of an adapter's port. */
public final class SlToVlRecord extends Attribute<SlToVlRecord> {
    public static final AttributeType<SlToVlRecord> TYPE =
            new AttributeType<>("SlToVlRecord", 0x13, 16, SlToVlRecord::new);
    public static final Components<SlToVlRecord> COMPONENTS = Components.ofWidths(16, 8, 8);

    public static final Field<SlToVlRecord> LID = Field.bytes(0, 2);
    public static final Field<SlToVlRecord> INPUT_PORT = Field.bytes(2, 1);
    public static final Field<SlToVlRecord> OUTPUT_PORT = Field.bytes(3, 1);

    private static final int TABLE = 8;

    private SlToVlRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static SlToVlRecord of(Lid lid, int input, int output, SlToVlTable table) {
        return TYPE.zero()
                .edit()
                .set(LID, lid.value())
                .set(INPUT_PORT, input)
                .set(OUTPUT_PORT, output)
                .put(TABLE, table)
                .build();
    }
}
