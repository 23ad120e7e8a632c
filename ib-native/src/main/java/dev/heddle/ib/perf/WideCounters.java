package dev.heddle.ib.perf;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import java.util.function.ToLongFunction;

/** PortCountersExtended: counters of 64 bits. {@link PerfCapabilities} says which of them mean anything. */
public final class WideCounters extends Attribute<WideCounters> {
    public static final AttributeType<WideCounters> TYPE =
            new AttributeType<>("PortCountersExtended", 0x1D, 184, WideCounters::new);

    public static final Field<WideCounters> PORT_SELECT = Field.bytes(1, 1);

    private WideCounters(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static WideCounters of(int port, ToLongFunction<PortCounter> values) {
        Editor<WideCounters> counters = TYPE.zero().edit().set(PORT_SELECT, port);
        for (PortCounter counter : PortCounter.ALL) {
            if (counter.hasWideForm()) {
                counters.set(counter.wide(), values.applyAsLong(counter));
            }
        }
        return counters.build();
    }

    /** Unsigned. */
    public long value(PortCounter counter) {
        return get(counter.wide());
    }
}
