package dev.heddle.ib.mad;

/** The VL that each of the 16 SLs takes. An adapter's modifier is 0. */
public final class SlToVlTable extends Attribute<SlToVlTable> {
    public static final AttributeType<SlToVlTable> TYPE =
            new AttributeType<>("SLtoVLMappingTable", 0x17, 8, SlToVlTable::new);
    public static final int SERVICE_LEVELS = 16;
    /** Mapping an SL to this VL discards its packets. */
    public static final int DROP = 15;
    /** Modifier bits for switches that offer optimized mapping. */
    public static final int ALL_INPUTS = 0x2_0000;

    public static final int ALL_OUTPUTS = 0x1_0000;

    public static final Field<SlToVlTable> VL = Field.masked(0, 0xF0);
    public static final LongField<SlToVlTable> ALL_VLS = new LongField<>(0);

    private SlToVlTable(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static int modifier(int inputPort, int outputPort) {
        return inputPort << 8 | outputPort;
    }

    public static int inputOf(int modifier) {
        return modifier >>> 8 & 0xFF;
    }

    public static int outputOf(int modifier) {
        return modifier & 0xFF;
    }

    public int vl(int sl) {
        return get(VL.element(sl));
    }
}
