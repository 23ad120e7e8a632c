package dev.heddle.ib.congestion;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import java.util.List;

/** How an adapter port moves through its {@link CongestionControlTable}. A Set changes the SLs of its control map. */
public final class CaCongestionSetting extends Attribute<CaCongestionSetting> {
    public static final AttributeType<CaCongestionSetting> TYPE =
            new AttributeType<>("CACongestionSetting", 0x16, 132, CaCongestionSetting::new);

    public static final int SERVICE_LEVELS = 16;

    /** 0 slows each queue pair by itself, and 1 a whole SL. */
    public static final Field<CaCongestionSetting> PORT_CONTROL = Field.bytes(0, 2);

    public static final Field<CaCongestionSetting> CONTROL_MAP = Field.bytes(2, 2);

    private static final int FIRST_ENTRY = 4;
    private static final int ENTRY_BYTES = 8;

    private CaCongestionSetting(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static Field<CaCongestionSetting> timer(int sl) {
        return ofEntry(sl, 0, 2);
    }

    public static Field<CaCongestionSetting> increase(int sl) {
        return ofEntry(sl, 2, 1);
    }

    public static Field<CaCongestionSetting> triggerThreshold(int sl) {
        return ofEntry(sl, 3, 1);
    }

    public static Field<CaCongestionSetting> minimum(int sl) {
        return ofEntry(sl, 4, 1);
    }

    /** What a port that holds this value holds after a Set. */
    public CaCongestionSetting after(CaCongestionSetting set) {
        Editor<CaCongestionSetting> next = edit().set(PORT_CONTROL, set.get(PORT_CONTROL));
        for (int sl = 0; sl < SERVICE_LEVELS; sl++) {
            if ((set.get(CONTROL_MAP) >> sl & 1) != 0) {
                List.of(timer(sl), increase(sl), triggerThreshold(sl), minimum(sl))
                        .forEach(field -> next.set(field, set.get(field)));
            }
        }
        return next.build();
    }

    /** Whether a Set would change nothing on a port that holds this value. */
    public boolean holds(CaCongestionSetting set) {
        return after(set).equals(this);
    }

    private static Field<CaCongestionSetting> ofEntry(int sl, int start, int length) {
        return Field.bytes(FIRST_ENTRY + sl * ENTRY_BYTES + start, length);
    }
}
