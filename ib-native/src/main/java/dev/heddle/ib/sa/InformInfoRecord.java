package dev.heddle.ib.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;

/** One of a port's subscriptions. */
public final class InformInfoRecord extends Attribute<InformInfoRecord> {
    public static final AttributeType<InformInfoRecord> TYPE =
            new AttributeType<>("InformInfoRecord", 0xF3, 60, InformInfoRecord::new);
    public static final Components<InformInfoRecord> COMPONENTS =
            Components.ofWidths(128, 16, -48, 128, 16, 16, -16, 8, 8, 16, 16, 24, -3, 5, -8, 24);

    public static final GidField<InformInfoRecord> SUBSCRIBER_GID = new GidField<>(0);
    public static final Field<InformInfoRecord> ENUM = Field.bytes(16, 2);

    private static final int INFO = 24;

    private InformInfoRecord(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static InformInfoRecord of(Gid subscriber, int number, InformInfo info) {
        return TYPE.zero()
                .edit()
                .set(SUBSCRIBER_GID, subscriber)
                .set(ENUM, number)
                .put(INFO, info)
                .build();
    }
}
