package dev.heddle.ib.mad;

/** Mellanox's addition to PortInfo, and the only place where FDR10 shows. The modifier is the port number. */
public final class MlnxExtendedPortInfo extends Attribute<MlnxExtendedPortInfo> {
    public static final AttributeType<MlnxExtendedPortInfo> TYPE =
            new AttributeType<>("MlnxExtendedPortInfo", 0xFF90, 64, MlnxExtendedPortInfo::new);

    public static final Field<MlnxExtendedPortInfo> STATE_CHANGE_ENABLE = Field.bytes(3, 1);
    public static final Field<MlnxExtendedPortInfo> FDR10_SUPPORTED = Field.masked(7, 0x01);
    public static final Field<MlnxExtendedPortInfo> FDR10_ENABLED = Field.masked(11, 0x01);
    public static final Field<MlnxExtendedPortInfo> FDR10_ACTIVE = Field.masked(15, 0x01);

    static final int MELLANOX = 0x0002C9;
    private static final int CONNECTX_3 = 0x1003;
    private static final int LAST_ADAPTER = 0x10FF;
    private static final int SWITCHX = 0xC738;

    private MlnxExtendedPortInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** The Set that enables or disables FDR10, from the link's next training on. */
    public MlnxExtendedPortInfo enabling(boolean fdr10) {
        return edit().set(STATE_CHANGE_ENABLE, 1).set(FDR10_ENABLED, fdr10).build();
    }

    /** Only Mellanox's devices since FDR10 are asked: others may ignore the attribute, or give it another meaning. */
    public static boolean isOfferedBy(NodeInfo node) {
        int device = node.get(NodeInfo.DEVICE_ID);
        return node.get(NodeInfo.VENDOR_ID) == MELLANOX
                && (device >= SWITCHX || (device >= CONNECTX_3 && device <= LAST_ADAPTER));
    }
}
