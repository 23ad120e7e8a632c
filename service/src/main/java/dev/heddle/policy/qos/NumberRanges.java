package dev.heddle.policy.qos;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/**
 * A set of numbers of 64 bits without a sign.
 *
 * @param spans ascending, and none touches another
 */
public record NumberRanges(List<Span> spans) {
    public static final NumberRanges NONE = new NumberRanges(List.of());

    /** Both ends belong to it. */
    public record Span(long first, long last) {
        public static Span between(long one, long other) {
            return Long.compareUnsigned(one, other) <= 0 ? new Span(one, other) : new Span(other, one);
        }
    }

    public NumberRanges {
        List<Span> merged = new ArrayList<>();
        for (Span span : spans.stream()
                .sorted(Comparator.comparing(Span::first, Long::compareUnsigned))
                .toList()) {
            Span top = merged.isEmpty() ? null : merged.get(merged.size() - 1);
            if (top == null || (top.last != -1 && Long.compareUnsigned(span.first, top.last + 1) > 0)) {
                merged.add(span);
            } else if (Long.compareUnsigned(span.last, top.last) > 0) {
                merged.set(merged.size() - 1, new Span(top.first, span.last));
            }
        }
        spans = List.copyOf(merged);
    }

    public static NumberRanges of(long first, long last) {
        return new NumberRanges(List.of(Span.between(first, last)));
    }

    public boolean isEmpty() {
        return spans.isEmpty();
    }

    public boolean contains(long number) {
        int low = 0;
        int high = spans.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            Span span = spans.get(middle);
            if (Long.compareUnsigned(number, span.first) < 0) {
                high = middle - 1;
            } else if (Long.compareUnsigned(number, span.last) > 0) {
                low = middle + 1;
            } else {
                return true;
            }
        }
        return false;
    }

    NumberRanges plus(List<Span> more) {
        return new NumberRanges(Stream.concat(spans.stream(), more.stream()).toList());
    }

    NumberRanges shiftedBy(long offset) {
        return new NumberRanges(spans.stream()
                .map(span -> new Span(span.first + offset, span.last + offset))
                .toList());
    }

    public List<String> inDecimal() {
        return spelled(Long::toUnsignedString);
    }

    /** @param digits the least that a number is given */
    public List<String> inHex(int digits) {
        return spelled(number -> ("0x%0" + digits + "x").formatted(number));
    }

    private List<String> spelled(LongFunction<String> spelling) {
        return spans.stream()
                .map(span ->
                        spelling.apply(span.first) + (span.first == span.last ? "" : "-" + spelling.apply(span.last)))
                .toList();
    }
}
