package dev.heddle.ib.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Editor;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The parts of a record that a query's component mask can name: bit n stands for the nth part. */
public final class Components<A extends Attribute<A>> {
    private final List<Span<A>> spans = new ArrayList<>();
    private final long meaningful;
    /** By bit of the record, the number of components that begin before it. */
    private final byte[] countBefore;

    private Components(int[] widths) {
        countBefore = new byte[Arrays.stream(widths).map(Math::abs).sum() + 1];
        long named = 0;
        int offset = 0;
        for (int signed : widths) {
            int width = Math.abs(signed);
            named |= signed > 0 ? 1L << spans.size() : 0;
            spans.add(
                    width <= Integer.SIZE
                            ? new Field<>(offset, width)
                            : new Span.Bytes<>(offset / Byte.SIZE, width / Byte.SIZE));
            Arrays.fill(countBefore, offset + 1, offset + width + 1, (byte) spans.size());
            offset += width;
        }
        meaningful = named;
    }

    /** Consecutive components, by their width in bits. A negative width marks a reserved one, which never counts. */
    static <A extends Attribute<A>> Components<A> ofWidths(int... widths) {
        return new Components<>(widths);
    }

    /** The mask bits of the components that a field covers. */
    public long mask(Span<A> field) {
        return (1L << countBefore[field.offset() + field.width()]) - (1L << countBefore[field.offset()]);
    }

    public long mask(List<? extends Span<A>> fields) {
        return fields.stream().mapToLong(this::mask).reduce(0, (a, b) -> a | b);
    }

    public boolean has(long mask, Span<A> field) {
        return (mask & mask(field)) != 0;
    }

    /** Whether a record equals the query in every component that the mask names. */
    public boolean match(long mask, A query, A candidate) {
        for (long rest = mask & meaningful; rest != 0; rest &= rest - 1) {
            if (!query.agrees(candidate, spans.get(Long.numberOfTrailingZeros(rest)))) {
                return false;
            }
        }
        return true;
    }

    /** A copy of {@code base} that has the query's value in every component that the mask names. */
    public A merge(long mask, A query, A base) {
        Editor<A> merged = base.edit();
        for (long rest = mask & meaningful; rest != 0; rest &= rest - 1) {
            Span<A> span = spans.get(Long.numberOfTrailingZeros(rest));
            if (span instanceof Field<A> field) {
                merged.set(field, query.get(field));
            } else if (span instanceof Span.Bytes<A> bytes) {
                merged.set(bytes, query.get(bytes));
            }
        }
        return merged.build();
    }
}
