package dev.heddle.ib.sa;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;

/** One direction of a cable. */
public final class LinkRecord extends Attribute<LinkRecord> {
    public static final AttributeType<LinkRecord> TYPE = new AttributeType<>("LinkRecord", 0x20, 6, LinkRecord::new);
    public static final Components<LinkRecord> COMPONENTS = Components.ofWidths(16, 8, 8, 16);

    public static final Field<LinkRecord> FROM_LID = Field.bytes(0, 2);
    public static final Field<LinkRecord> FROM_PORT = Field.bytes(2, 1);
    public static final Field<LinkRecord> TO_PORT = Field.bytes(3, 1);
    public static final Field<LinkRecord> TO_LID = Field.bytes(4, 2);

    private LinkRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static LinkRecord of(Lid from, int fromPort, Lid to, int toPort) {
        return TYPE.zero()
                .edit()
                .set(FROM_LID, from.value())
                .set(FROM_PORT, fromPort)
                .set(TO_PORT, toPort)
                .set(TO_LID, to.value())
                .build();
    }
}
