package dev.heddle.ib.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.GidField;

/** A multicast group, and one port's membership of it. */
public final class McMemberRecord extends Attribute<McMemberRecord> {
    public static final AttributeType<McMemberRecord> TYPE =
            new AttributeType<>("McMemberRecord", 0x38, 52, McMemberRecord::new);
    public static final Components<McMemberRecord> COMPONENTS =
            Components.ofWidths(128, 128, 32, 16, 2, 6, 8, 16, 2, 6, 2, 6, 4, 20, 8, 4, 4, 1);

    public static final GidField<McMemberRecord> MGID = new GidField<>(0);
    public static final GidField<McMemberRecord> PORT_GID = new GidField<>(16);
    public static final Field<McMemberRecord> Q_KEY = Field.bytes(32, 4);
    public static final Field<McMemberRecord> MLID = Field.bytes(36, 2);
    public static final Field<McMemberRecord> MTU_SELECTOR = Field.masked(38, 0xC0);
    public static final Field<McMemberRecord> MTU = Field.masked(38, 0x3F);
    public static final Field<McMemberRecord> TRAFFIC_CLASS = Field.bytes(39, 1);
    public static final Field<McMemberRecord> P_KEY = Field.bytes(40, 2);
    public static final Field<McMemberRecord> RATE_SELECTOR = Field.masked(42, 0xC0);
    public static final Field<McMemberRecord> RATE = Field.masked(42, 0x3F);
    public static final Field<McMemberRecord> PACKET_LIFE_SELECTOR = Field.masked(43, 0xC0);
    public static final Field<McMemberRecord> PACKET_LIFE = Field.masked(43, 0x3F);
    public static final Field<McMemberRecord> SL = Field.masked(44, 0xF0);
    public static final Field<McMemberRecord> FLOW_LABEL = new Field<>(356, 20);
    public static final Field<McMemberRecord> HOP_LIMIT = Field.bytes(47, 1);
    public static final Field<McMemberRecord> SCOPE = Field.masked(48, 0xF0);
    public static final Field<McMemberRecord> JOIN_STATE = Field.masked(48, 0x0F);
    public static final Field<McMemberRecord> PROXY_JOIN = Field.masked(49, 0x80);

    private McMemberRecord(byte[] bytes) {
        super(TYPE, bytes);
    }
}
