package dev.heddle.ib.mad;

/** The ways in which a Mellanox switch chooses ports by itself. */
public final class MlnxAdaptiveRoutingInfo extends Attribute<MlnxAdaptiveRoutingInfo> {
    public static final AttributeType<MlnxAdaptiveRoutingInfo> TYPE =
            new AttributeType<>("MlnxAdaptiveRoutingInfo", 0xFF20, 64, MlnxAdaptiveRoutingInfo::new);

    public static final Field<MlnxAdaptiveRoutingInfo> ADAPTIVE = Field.masked(3, 0x01);
    public static final Field<MlnxAdaptiveRoutingInfo> FAST_RECOVERY = Field.masked(3, 0x10);
    public static final Field<MlnxAdaptiveRoutingInfo> HASHING = Field.masked(22, 0x80);

    private MlnxAdaptiveRoutingInfo(byte[] bytes) {
        super(TYPE, bytes);
    }

    public boolean isOn() {
        return isSet(ADAPTIVE) || isSet(FAST_RECOVERY) || isSet(HASHING);
    }
}
