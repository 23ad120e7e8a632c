package dev.heddle.web.rpc;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Ordering;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** A request's {@code order_by}, as in AIP-132: keys with commas between them, each perhaps followed by {@code desc}. */
final class OrderBy {
    private static final int MAX_KEYS = 8;

    private OrderBy() {}

    /** With an empty text all items are equal, so a stable sort leaves them as they are. */
    static <T> Comparator<T> of(String text, Map<String, Comparator<T>> keys) {
        List<Comparator<T>> order = new ArrayList<>();
        for (String term : Splitter.on(',').omitEmptyStrings().limit(MAX_KEYS).split(text.strip())) {
            List<String> words =
                    Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().splitToList(term);
            Comparator<T> key = words.isEmpty() ? null : keys.get(words.get(0));
            boolean descending = words.size() == 2 && words.get(1).equals("desc");
            if (key == null || (words.size() > 1 && !descending)) {
                throw Errors.invalid(
                        "order_by",
                        "must be one of " + String.join(", ", new TreeSet<>(keys.keySet()))
                                + ", with ' desc' for the highest first, not '" + term + "'");
            }
            order.add(descending ? key.reversed() : key);
        }
        return Ordering.compound(order);
    }
}
