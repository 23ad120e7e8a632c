package dev.heddle.ib.perf;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import java.util.Set;
import java.util.function.ToLongFunction;

/** PortCounters, which every port has: counters of 4 to 32 bits that stop when full. A Set clears those it selects. */
public final class NarrowCounters extends Attribute<NarrowCounters> {
    public static final AttributeType<NarrowCounters> TYPE =
            new AttributeType<>("PortCounters", 0x12, 44, NarrowCounters::new);

    public static final Field<NarrowCounters> PORT_SELECT = Field.bytes(1, 1);
    public static final Field<NarrowCounters> COUNTER_SELECT = Field.bytes(2, 2);
    public static final Field<NarrowCounters> COUNTER_SELECT_2 = Field.bytes(18, 1);

    private NarrowCounters(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** Values beyond a counter's width show as full. */
    public static NarrowCounters of(int port, ToLongFunction<PortCounter> values) {
        Editor<NarrowCounters> counters = TYPE.zero().edit().set(PORT_SELECT, port);
        for (PortCounter counter : PortCounter.ALL) {
            if (counter.hasNarrowForm()) {
                counters.set(counter.narrow(), (int) Math.min(values.applyAsLong(counter), counter.narrowMax()));
            }
        }
        return counters.build();
    }

    static NarrowCounters selecting(int port, Set<PortCounter> counters) {
        int select = 0;
        for (PortCounter counter : counters) {
            select |= counter.hasNarrowForm() ? 1 << counter.selectBit() : 0;
        }
        return TYPE.zero()
                .edit()
                .set(PORT_SELECT, port)
                .set(COUNTER_SELECT, select & COUNTER_SELECT.max())
                .set(COUNTER_SELECT_2, select >>> COUNTER_SELECT.width())
                .build();
    }

    public boolean selects(PortCounter counter) {
        int select = get(COUNTER_SELECT_2) << COUNTER_SELECT.width() | get(COUNTER_SELECT);
        return counter.hasNarrowForm() && (select >>> counter.selectBit() & 1) != 0;
    }

    public long value(PortCounter counter) {
        return Integer.toUnsignedLong(get(counter.narrow()));
    }
}
