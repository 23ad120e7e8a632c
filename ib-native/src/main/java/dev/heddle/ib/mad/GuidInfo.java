package dev.heddle.ib.mad;

import dev.heddle.ib.Guid;

/** Eight of a port's GUIDs. The modifier is the block number, and the first GUID of block 0 is the port's own. */
public final class GuidInfo extends Attribute<GuidInfo> {
    public static final AttributeType<GuidInfo> TYPE = new AttributeType<>("GUIDInfo", 0x14, 64, GuidInfo::new);

    public static final LongField<GuidInfo> GUID = new LongField<>(0);

    private GuidInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    public GuidInfo withGuid(int index, Guid guid) {
        return with(GUID.element(index), guid.value());
    }
}
