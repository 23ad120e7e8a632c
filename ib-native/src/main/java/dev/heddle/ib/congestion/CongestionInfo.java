package dev.heddle.ib.congestion;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;

/** What a node can do about congestion. */
public final class CongestionInfo extends Attribute<CongestionInfo> {
    public static final AttributeType<CongestionInfo> TYPE =
            new AttributeType<>("CongestionInfo", 0x11, 4, CongestionInfo::new);

    /** The blocks of {@link CongestionControlTable} that an adapter holds. */
    public static final Field<CongestionInfo> CONTROL_TABLE_CAP = Field.bytes(2, 1);

    private CongestionInfo(byte[] bytes) {
        super(TYPE, bytes);
    }
}
