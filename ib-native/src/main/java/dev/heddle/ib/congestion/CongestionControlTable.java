package dev.heddle.ib.congestion;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import java.util.List;
import java.util.stream.IntStream;

/** One block of an adapter port's delays between packets. The modifier is the block. */
public final class CongestionControlTable extends Attribute<CongestionControlTable> {
    public static final AttributeType<CongestionControlTable> TYPE =
            new AttributeType<>("CongestionControlTable", 0x17, 132, CongestionControlTable::new);

    public static final int ENTRIES = 64;
    public static final int MAX_SHIFT = 3;
    public static final int MAX_MULTIPLIER = 0x3FFF;

    /** The highest index in use, of the whole table. */
    public static final Field<CongestionControlTable> LIMIT = Field.bytes(0, 2);

    public static final Field<CongestionControlTable> ENTRY = Field.bytes(4, 2);

    private static final int MULTIPLIER_BITS = 14;

    private CongestionControlTable(byte[] bytes) {
        super(TYPE, bytes);
    }

    public static int entry(int shift, int multiplier) {
        return shift << MULTIPLIER_BITS | multiplier;
    }

    /** The blocks of a whole table. An empty one is a single entry of no delay. */
    public static List<CongestionControlTable> blocksOf(List<Integer> entries) {
        int limit = Math.max(0, entries.size() - 1);
        return IntStream.rangeClosed(0, limit / ENTRIES)
                .mapToObj(block -> {
                    Editor<CongestionControlTable> table = TYPE.zero().edit().set(LIMIT, limit);
                    for (int i = 0; i < ENTRIES && block * ENTRIES + i < entries.size(); i++) {
                        table.set(ENTRY.element(i), entries.get(block * ENTRIES + i));
                    }
                    return table.build();
                })
                .toList();
    }

    /** Whether both have the same limit, and the same entries up to it. */
    public boolean holds(CongestionControlTable set, int block) {
        return agrees(set, LIMIT)
                && IntStream.range(0, Math.min(ENTRIES, get(LIMIT) + 1 - block * ENTRIES))
                        .allMatch(i -> agrees(set, ENTRY.element(i)));
    }
}
