package dev.heddle.ib.mad;

/** What a device of Mellanox, now NVIDIA, can do beyond the standard. */
public final class MlnxGeneralInfo extends Attribute<MlnxGeneralInfo> {
    public static final AttributeType<MlnxGeneralInfo> TYPE =
            new AttributeType<>("MlnxGeneralInfo", 0xFF17, 64, MlnxGeneralInfo::new);

    /** The modifier that selects the capability mask. */
    public static final int CAPABILITIES = 4;

    public static final Field<MlnxGeneralInfo> HAS_PRIVATE_LFTS = Field.masked(3, 0x01);
    public static final Field<MlnxGeneralInfo> HAS_ADAPTIVE_ROUTING = Field.masked(3, 0x02);

    private MlnxGeneralInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** Another vendor may give the attribute another meaning. */
    public static boolean isOfferedBy(NodeInfo node) {
        return node.get(NodeInfo.VENDOR_ID) == MlnxExtendedPortInfo.MELLANOX;
    }
}
