package dev.heddle.ib.mad;

/** Whether a Mellanox switch forwards by other tables than its LFT. */
public final class MlnxPrivateLftInfo extends Attribute<MlnxPrivateLftInfo> {
    public static final AttributeType<MlnxPrivateLftInfo> TYPE =
            new AttributeType<>("MlnxPrivateLftInfo", 0xFF10, 64, MlnxPrivateLftInfo::new);

    public static final Field<MlnxPrivateLftInfo> ACTIVE_MODE = Field.bytes(3, 1);

    private MlnxPrivateLftInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    public boolean isOn() {
        return isSet(ACTIVE_MODE);
    }
}
