package dev.heddle.ib.mad;

import dev.heddle.ib.Guid;

/** Eight of a port's GUIDs. The modifier is the block number, and the first GUID of block 0 is the port's own. */
public final class GuidInfo extends Attribute<GuidInfo> {
    public static final AttributeType<GuidInfo> TYPE = new AttributeType<>("GUIDInfo", 0x14, 64, GuidInfo::new);

    public static final int GUIDS_PER_BLOCK = 8;

    public static final LongField<GuidInfo> GUID = new LongField<>(0);

    private GuidInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** The blocks of a port that has room for so many GUIDs. */
    public static int blocksFor(int capacity) {
        return (capacity + GUIDS_PER_BLOCK - 1) / GUIDS_PER_BLOCK;
    }

    public Guid guid(int index) {
        return new Guid(get(GUID.element(index)));
    }

    public GuidInfo withGuid(int index, Guid guid) {
        return with(GUID.element(index), guid.value());
    }
}
