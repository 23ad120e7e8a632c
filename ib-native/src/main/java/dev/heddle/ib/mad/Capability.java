package dev.heddle.ib.mad;

/** The bits of PortInfo's two capability masks that matter to a manager. A switch has them on port 0 alone. */
public enum Capability {
    IS_SM(0x2, 0),
    TRAP(0x8, 0),
    SL_MAPPING(0x40, 0),
    SM_DISABLED(0x400, 0),
    SYSTEM_IMAGE_GUID(0x800, 0),
    EXTENDED_SPEEDS(0x4000, 0),
    CAPABILITY_MASK_2(0x8000, 0),
    CAPABILITY_MASK_NOTICE(0x40_0000, 0),
    CLIENT_REREGISTRATION(0x200_0000, 0),
    OTHER_LOCAL_CHANGES_NOTICE(0x400_0000, 0),
    MULTICAST_FDB_TOP(0x4000_0000, 0),
    WIDTH_2X(0, 0x10),
    SPEED_HDR(0, 0x20),
    SPEED_NDR(0, 0x400),
    EXTENDED_SPEEDS_2(0, 0x800),
    SPEED_XDR(0, 0x1000);

    private final int mask;
    private final int mask2;

    Capability(int mask, int mask2) {
        this.mask = mask;
        this.mask2 = mask2;
    }

    /** The bit in CapabilityMask, or 0. */
    public int mask() {
        return mask;
    }

    /** The bit in CapabilityMask2, or 0. */
    public int mask2() {
        return mask2;
    }
}
