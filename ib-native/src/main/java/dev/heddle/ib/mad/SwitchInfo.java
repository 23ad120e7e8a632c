package dev.heddle.ib.mad;

import dev.heddle.ib.Lid;

/** A switch's table sizes and forwarding settings. */
public final class SwitchInfo extends Attribute<SwitchInfo> {
    public static final AttributeType<SwitchInfo> TYPE = new AttributeType<>("SwitchInfo", 0x12, 20, SwitchInfo::new);

    public static final Field<SwitchInfo> LINEAR_FDB_CAP = Field.bytes(0, 2);
    public static final Field<SwitchInfo> RANDOM_FDB_CAP = Field.bytes(2, 2);
    public static final Field<SwitchInfo> MULTICAST_FDB_CAP = Field.bytes(4, 2);
    public static final Field<SwitchInfo> LINEAR_FDB_TOP = Field.bytes(6, 2);
    public static final Field<SwitchInfo> DEFAULT_PORT = Field.bytes(8, 1);
    public static final Field<SwitchInfo> DEFAULT_MULTICAST_PRIMARY_PORT = Field.bytes(9, 1);
    public static final Field<SwitchInfo> DEFAULT_MULTICAST_NOT_PRIMARY_PORT = Field.bytes(10, 1);
    public static final Field<SwitchInfo> LIFE_TIME_VALUE = Field.masked(11, 0xF8);
    /** Writing 1 clears it, so every Set that is not meant to must write 0. */
    public static final Field<SwitchInfo> PORT_STATE_CHANGE = Field.masked(11, 0x04);

    public static final Field<SwitchInfo> OPTIMIZED_SL_TO_VL_MAPPING = Field.masked(11, 0x01);
    public static final Field<SwitchInfo> LIDS_PER_PORT = Field.bytes(12, 2);
    public static final Field<SwitchInfo> PARTITION_ENFORCEMENT_CAP = Field.bytes(14, 2);
    public static final Field<SwitchInfo> INBOUND_ENFORCEMENT_CAP = Field.masked(16, 0x80);
    public static final Field<SwitchInfo> OUTBOUND_ENFORCEMENT_CAP = Field.masked(16, 0x40);
    public static final Field<SwitchInfo> FILTER_RAW_INBOUND_CAP = Field.masked(16, 0x20);
    public static final Field<SwitchInfo> FILTER_RAW_OUTBOUND_CAP = Field.masked(16, 0x10);
    public static final Field<SwitchInfo> ENHANCED_PORT_0 = Field.masked(16, 0x08);
    public static final Field<SwitchInfo> MULTICAST_FDB_TOP = Field.bytes(18, 2);

    private SwitchInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    public boolean portStateChanged() {
        return isSet(PORT_STATE_CHANGE);
    }

    public boolean hasEnhancedPort0() {
        return isSet(ENHANCED_PORT_0);
    }

    /** LinearFDBTop, within the table. Some switches start with one that is no unicast LID, and then have no entries. */
    public int linearTop() {
        int top = get(LINEAR_FDB_TOP);
        return top > Lid.LAST_UNICAST ? 0 : Math.max(0, Math.min(top, get(LINEAR_FDB_CAP) - 1));
    }

    /** This value as the basis of a Set that leaves PortStateChange alone, and echoes no top that would be refused. */
    public SwitchInfo forSet() {
        return edit().set(PORT_STATE_CHANGE, false)
                .set(LINEAR_FDB_TOP, linearTop())
                .build();
    }

    /** The Set that clears PortStateChange. */
    public SwitchInfo forClearingChange() {
        return forSet().with(PORT_STATE_CHANGE, true);
    }
}
