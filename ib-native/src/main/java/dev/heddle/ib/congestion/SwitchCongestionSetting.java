package dev.heddle.ib.congestion;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Span;

/** When a switch marks packets. A Set changes only the parts that its control map names. */
public final class SwitchCongestionSetting extends Attribute<SwitchCongestionSetting> {
    public static final AttributeType<SwitchCongestionSetting> TYPE =
            new AttributeType<>("SwitchCongestionSetting", 0x14, 76, SwitchCongestionSetting::new);

    public static final Field<SwitchCongestionSetting> CONTROL_MAP = Field.bytes(0, 4);
    public static final Field<SwitchCongestionSetting> HAS_VICTIM_MASK = Field.masked(3, 0x01);
    public static final Field<SwitchCongestionSetting> HAS_CREDIT_MASK = Field.masked(3, 0x02);
    public static final Field<SwitchCongestionSetting> HAS_THRESHOLD = Field.masked(3, 0x04);
    public static final Field<SwitchCongestionSetting> HAS_STARVATION = Field.masked(3, 0x08);
    public static final Field<SwitchCongestionSetting> HAS_MARKING_RATE = Field.masked(3, 0x10);

    /** A big-endian number of 256 bits, of which the lowest stands for port 0. */
    public static final Span.Bytes<SwitchCongestionSetting> VICTIM_MASK = new Span.Bytes<>(4, 32);

    public static final Span.Bytes<SwitchCongestionSetting> CREDIT_MASK = new Span.Bytes<>(36, 32);
    public static final Field<SwitchCongestionSetting> THRESHOLD = Field.masked(68, 0xF0);
    public static final Field<SwitchCongestionSetting> PACKET_SIZE = Field.bytes(69, 1);
    public static final Field<SwitchCongestionSetting> STARVATION_THRESHOLD = Field.masked(70, 0xF0);

    /** In the form of {@link CongestionControlTable#entry}. */
    public static final Field<SwitchCongestionSetting> RETURN_DELAY = Field.bytes(72, 2);

    public static final Field<SwitchCongestionSetting> MARKING_RATE = Field.bytes(74, 2);

    private SwitchCongestionSetting(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** What a switch that holds this value holds after a Set. Its masks have no bits for ports that it lacks. */
    public SwitchCongestionSetting after(SwitchCongestionSetting set, int lastPort) {
        Editor<SwitchCongestionSetting> next = edit();
        next.set(VICTIM_MASK, upTo(lastPort, (set.isSet(HAS_VICTIM_MASK) ? set : this).get(VICTIM_MASK)));
        next.set(CREDIT_MASK, upTo(lastPort, (set.isSet(HAS_CREDIT_MASK) ? set : this).get(CREDIT_MASK)));
        if (set.isSet(HAS_THRESHOLD)) {
            next.set(THRESHOLD, set.get(THRESHOLD)).set(PACKET_SIZE, set.get(PACKET_SIZE));
        }
        if (set.isSet(HAS_STARVATION)) {
            next.set(STARVATION_THRESHOLD, set.get(STARVATION_THRESHOLD)).set(RETURN_DELAY, set.get(RETURN_DELAY));
        }
        if (set.isSet(HAS_MARKING_RATE)) {
            next.set(MARKING_RATE, set.get(MARKING_RATE));
        }
        return next.build();
    }

    /** Whether a Set would change nothing on a switch that holds this value. */
    public boolean holds(SwitchCongestionSetting set, int lastPort) {
        return after(set, lastPort).equals(after(TYPE.zero(), lastPort));
    }

    private static byte[] upTo(int lastPort, byte[] mask) {
        for (int port = lastPort + 1; port < mask.length * Byte.SIZE; port++) {
            mask[mask.length - 1 - port / Byte.SIZE] &= (byte) ~(1 << port % Byte.SIZE);
        }
        return mask;
    }
}
