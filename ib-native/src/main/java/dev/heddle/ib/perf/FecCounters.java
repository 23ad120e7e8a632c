package dev.heddle.ib.perf;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LongField;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The FEC blocks in PortExtendedSpeedsCounters: counters of 32 bits that stop when full.
 *
 * <p>The attribute has two layouts. Under Reed-Solomon FEC it counts blocks for the whole port, and corrected symbols
 * for each lane. Otherwise it counts blocks for each lane, and leaves the port's fields reserved. So those fields tell
 * the layout whenever there is anything to read, and PortInfoExtended, which takes an SMP, need not be asked.
 */
public final class FecCounters extends Attribute<FecCounters> {
    public static final AttributeType<FecCounters> TYPE =
            new AttributeType<>("PortExtendedSpeedsCounters", 0x1F, 152, FecCounters::new);

    public static final Field<FecCounters> PORT_SELECT = Field.bytes(1, 1);
    public static final LongField<FecCounters> COUNTER_SELECT = new LongField<>(8);

    private static final int LANES = 12;
    private static final long FULL = 0xFFFF_FFFFL;
    private static final Field<FecCounters> LANE_CORRECTED = Field.bytes(44, 4);
    private static final Field<FecCounters> LANE_UNCORRECTABLE = Field.bytes(92, 4);
    private static final Field<FecCounters> CORRECTED_BLOCKS = Field.bytes(140, 4);
    private static final Field<FecCounters> UNCORRECTABLE_BLOCKS = Field.bytes(144, 4);
    private static final Field<FecCounters> CORRECTED_SYMBOLS = Field.bytes(148, 4);

    private FecCounters(byte[] bytes) {
        super(TYPE, bytes);
    }

    /** In the layout of Reed-Solomon FEC, with all corrected symbols on the first lane. */
    public static FecCounters reedSolomon(int port, long corrected, long uncorrectable, long symbols) {
        return TYPE.zero()
                .edit()
                .set(PORT_SELECT, port)
                .set(LANE_CORRECTED, capped(symbols))
                .set(CORRECTED_BLOCKS, capped(corrected))
                .set(UNCORRECTABLE_BLOCKS, capped(uncorrectable))
                .set(CORRECTED_SYMBOLS, capped(symbols))
                .build();
    }

    /** In the other layout, with all blocks on one lane. */
    public static FecCounters onLane(int port, int lane, long corrected, long uncorrectable) {
        return TYPE.zero()
                .edit()
                .set(PORT_SELECT, port)
                .set(LANE_CORRECTED.element(lane), capped(corrected))
                .set(LANE_UNCORRECTABLE.element(lane), capped(uncorrectable))
                .build();
    }

    /** Of the whole port. */
    public long value(PortCounter counter) {
        return parts(counter).sum();
    }

    /** Whether the counter, or that of any one lane, has stopped. */
    public boolean isFull(PortCounter counter) {
        return parts(counter).anyMatch(part -> part == FULL);
    }

    /** Whether the counter, or that of any one lane, is over three quarters full. */
    public boolean isNearlyFull(PortCounter counter) {
        return parts(counter).anyMatch(part -> part > FULL / 4 * 3);
    }

    private LongStream parts(PortCounter counter) {
        boolean corrected = counter == PortCounter.FEC_CORRECTED_BLOCKS;
        if ((get(CORRECTED_BLOCKS) | get(UNCORRECTABLE_BLOCKS) | get(CORRECTED_SYMBOLS)) != 0) {
            return LongStream.of(Integer.toUnsignedLong(get(corrected ? CORRECTED_BLOCKS : UNCORRECTABLE_BLOCKS)));
        }
        Field<FecCounters> first = corrected ? LANE_CORRECTED : LANE_UNCORRECTABLE;
        return IntStream.range(0, LANES).mapToLong(lane -> Integer.toUnsignedLong(get(first.element(lane))));
    }

    private static int capped(long count) {
        return (int) Math.min(count, FULL);
    }
}
