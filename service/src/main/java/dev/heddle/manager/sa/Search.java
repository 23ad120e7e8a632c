package dev.heddle.manager.sa;

import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.sa.Sa;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The records that answer a request. They are found a part at a time, such as one node's, so that a search of the
 * whole fabric can give way to other requests.
 */
final class Search<A extends Attribute<A>> {
    /** A larger table is refused. This one holds 262,144 paths, or the ports of a fabric with 45,000 hosts. */
    static final int MAX_BYTES = 16 << 20;

    private final AttributeType<A> type;
    private final Iterator<List<A>> parts;
    private final List<A> found = new ArrayList<>();

    private Search(AttributeType<A> type, Iterator<List<A>> parts) {
        this.type = type;
        this.parts = parts;
    }

    static <A extends Attribute<A>> Search<A> of(A only) {
        return of(only.type(), List.of(only));
    }

    static <A extends Attribute<A>> Search<A> of(AttributeType<A> type, List<A> records) {
        return new Search<>(type, List.of(records).iterator());
    }

    static <T, A extends Attribute<A>> Search<A> over(
            AttributeType<A> type, Collection<T> places, Function<T, List<A>> recordsAt) {
        return new Search<>(type, places.stream().map(recordsAt).iterator());
    }

    /** Searches one more part, and returns the reply once there is one. */
    @Nullable
    Mad advance(Mad request) {
        if (parts.hasNext()) {
            found.addAll(parts.next());
            return found.size() > limit(request) ? overflow(request) : null;
        }
        if (wantsTable(request)) {
            return Sa.table(request, type, found);
        }
        return found.isEmpty() ? Sa.refusal(request, Sa.NO_RECORDS) : Sa.response(request, found.get(0));
    }

    int recordsFound() {
        return found.size();
    }

    static boolean wantsTable(Mad request) {
        return request.method() == Method.GET_TABLE || request.method() == Method.GET_MULTI;
    }

    private int limit(Mad request) {
        return wantsTable(request) ? MAX_BYTES / Sa.stride(type) : 1;
    }

    private static Mad overflow(Mad request) {
        return Sa.refusal(request, wantsTable(request) ? Sa.NO_RESOURCES : Sa.TOO_MANY_RECORDS);
    }
}
