package dev.heddle.ib.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;
import dev.heddle.ib.mad.LongField;

/** What a port needs in order to send to another. */
public final class PathRecord extends Attribute<PathRecord> {
    public static final AttributeType<PathRecord> TYPE = new AttributeType<>("PathRecord", 0x35, 64, PathRecord::new);
    public static final Components<PathRecord> COMPONENTS =
            Components.ofWidths(8, 56, 128, 128, 16, 16, 1, -3, 20, 8, 8, 1, 7, 16, 12, 4, 2, 6, 2, 6, 2, 6, 8);

    public static final LongField<PathRecord> SERVICE_ID = new LongField<>(0);
    public static final GidField<PathRecord> DGID = new GidField<>(8);
    public static final GidField<PathRecord> SGID = new GidField<>(24);
    public static final Field<PathRecord> DLID = Field.bytes(40, 2);
    public static final Field<PathRecord> SLID = Field.bytes(42, 2);
    public static final Field<PathRecord> RAW_TRAFFIC = Field.masked(44, 0x80);
    public static final Field<PathRecord> FLOW_LABEL = new Field<>(356, 20);
    public static final Field<PathRecord> HOP_LIMIT = Field.bytes(47, 1);
    public static final Field<PathRecord> TRAFFIC_CLASS = Field.bytes(48, 1);
    public static final Field<PathRecord> REVERSIBLE = Field.masked(49, 0x80);
    public static final Field<PathRecord> NUMB_PATH = Field.masked(49, 0x7F);
    public static final Field<PathRecord> P_KEY = Field.bytes(50, 2);
    public static final Field<PathRecord> QOS_CLASS = new Field<>(416, 12);
    public static final Field<PathRecord> SL = Field.masked(53, 0x0F);
    public static final Field<PathRecord> MTU_SELECTOR = Field.masked(54, 0xC0);
    public static final Field<PathRecord> MTU = Field.masked(54, 0x3F);
    public static final Field<PathRecord> RATE_SELECTOR = Field.masked(55, 0xC0);
    public static final Field<PathRecord> RATE = Field.masked(55, 0x3F);
    public static final Field<PathRecord> PACKET_LIFE_SELECTOR = Field.masked(56, 0xC0);
    public static final Field<PathRecord> PACKET_LIFE = Field.masked(56, 0x3F);
    public static final Field<PathRecord> PREFERENCE = Field.bytes(57, 1);

    private PathRecord(byte[] bytes) {
        super(TYPE, bytes);
    }
}
