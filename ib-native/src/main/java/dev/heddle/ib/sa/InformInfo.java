package dev.heddle.ib.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;

/** A subscription to notices. All ones in a field, or a zero GID, stands for any value. */
public final class InformInfo extends Attribute<InformInfo> {
    public static final AttributeType<InformInfo> TYPE = new AttributeType<>("InformInfo", 0x03, 36, InformInfo::new);

    public static final GidField<InformInfo> GID = new GidField<>(0);
    public static final Field<InformInfo> LID_RANGE_BEGIN = Field.bytes(16, 2);
    public static final Field<InformInfo> LID_RANGE_END = Field.bytes(18, 2);
    public static final Field<InformInfo> IS_GENERIC = Field.bytes(22, 1);
    public static final Field<InformInfo> SUBSCRIBE = Field.bytes(23, 1);
    public static final Field<InformInfo> NOTICE_TYPE = Field.bytes(24, 2);
    public static final Field<InformInfo> TRAP_NUMBER = Field.bytes(26, 2);
    public static final Field<InformInfo> QUEUE_PAIR = Field.bytes(28, 3);
    public static final Field<InformInfo> RESP_TIME_VALUE = Field.masked(31, 0x1F);
    public static final Field<InformInfo> PRODUCER_TYPE = Field.bytes(33, 3);

    private InformInfo(byte[] bytes) {
        super(TYPE, bytes);
    }
}
