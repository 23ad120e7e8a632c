package dev.heddle.web.rpc;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.heddle.api.v1.ErrorReason;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/**
 * One page of a collection, chosen by a request's {@code page_size} and {@code page_token}. A token is tied to the
 * request's other fields and to the collection's revision, so that no walk through the pages mixes two states.
 *
 * @param nextToken empty on the last page
 * @param totalSize the size of the whole collection, after filtering
 */
record Page<T>(List<T> items, String nextToken, int totalSize) {
    static final int ITEMS_PER_CHECKPOINT = 32;

    /** Tells this process's tokens from those of another, whose counters have had the same values. */
    static final long PROCESS = ThreadLocalRandom.current().nextLong();

    /** Cuts a page from a collection whose content and order stay the same as long as {@code revision} does. */
    static <T> Page<T> of(Message request, long revision, List<T> all) {
        return cut(Query.of(request), () -> revision, all);
    }

    /** Cuts a page from a collection whose revision is that of the messages that it shows. */
    static <T> Page<T> ofContent(Message request, List<T> all, Function<? super T, ? extends Message> toMessage) {
        return cut(Query.of(request), () -> Fingerprints.ofMessages(all, toMessage), all);
    }

    /** The same for a collection that {@link View#revisionOf} can remember. */
    static <T> Page<T> ofContent(
            Message request, View view, List<T> all, Function<? super T, ? extends Message> toMessage) {
        return ofView(request, view, () -> Fingerprints.ofMessages(all, toMessage), all);
    }

    /** The same for a collection that has a quicker way to its revision than making every message. */
    static <T> Page<T> ofView(Message request, View view, LongSupplier revision, List<T> all) {
        Query query = Query.of(request);
        return cut(query, () -> view.revisionOf(query.filter(), revision), all);
    }

    /** Cuts a page from a collection whose items change often, while which ones there are seldom does. */
    static <T> Page<T> ofKeys(Message request, List<T> all, Function<T, ?> key) {
        return of(request, Lists.transform(all, key::apply).hashCode(), all);
    }

    /**
     * Cuts a page from a history, newest first. Entries have positive, falling ids, and the token holds the last one
     * seen, so new entries do not spoil it. One from before a restart holds only if that entry is still there.
     */
    static <T> Page<T> ofHistory(Message request, List<T> newestFirst, ToLongFunction<T> id) {
        Query query = Query.of(request);
        long lastSeen = query.position((revision, position) ->
                revision == PROCESS || newestFirst.stream().anyMatch(entry -> id.applyAsLong(entry) == position));
        List<T> rest = newestFirst.stream()
                .filter(entry -> lastSeen == 0 || id.applyAsLong(entry) < lastSeen)
                .toList();
        if (rest.size() <= query.size()) {
            return new Page<>(rest, "", newestFirst.size());
        }
        long last = id.applyAsLong(rest.get(query.size() - 1));
        return new Page<>(rest.subList(0, query.size()), query.token(PROCESS, last), newestFirst.size());
    }

    /** What a filtered list takes: a reference for each item, and for some collections a small key. */
    static long listBytes(int size) {
        return 16L * size;
    }

    /** A collection that fits on one page needs no revision. */
    private static <T> Page<T> cut(Query query, LongSupplier revisionSource, List<T> all) {
        if (query.token().isEmpty() && all.size() <= query.size()) {
            return new Page<>(all, "", all.size());
        }
        long revision = revisionSource.getAsLong();
        int start = (int) Math.min(query.position((given, position) -> given == revision), all.size());
        int end = Math.min(start + query.size(), all.size());
        return new Page<>(all.subList(start, end), end < all.size() ? query.token(revision, end) : "", all.size());
    }

    /** Fills a list response, whose field 1 holds the items. Only this page's items are made into messages. */
    <B extends Message.Builder> B into(B response, Function<? super T, ? extends Message> toMessage) {
        Descriptor type = response.getDescriptorForType();
        response.setField(type.findFieldByNumber(1), messages(toMessage));
        response.setField(type.findFieldByName("next_page_token"), nextToken);
        response.setField(type.findFieldByName("total_size"), totalSize);
        return response;
    }

    /** The first items tell whether the page is large, so that one which must wait or is refused has cost little. */
    private List<Message> messages(Function<? super T, ? extends Message> toMessage) {
        Ticket ticket = Ticket.current();
        List<Message> messages = new ArrayList<>();
        long bytes = 0;
        for (List<T> batch : Lists.partition(items, ITEMS_PER_CHECKPOINT)) {
            if (bytes * items.size() > (long) Limits.MAX_SMALL_CALL_BYTES * messages.size()) {
                ticket.startLargeWork(listBytes(totalSize));
            }
            ticket.checkpoint();
            for (T item : batch) {
                Message message = toMessage.apply(item);
                bytes += message.getSerializedSize();
                messages.add(message);
            }
        }
        return messages;
    }

    private record Query(int size, String token, long filter) {
        private static final int TOKEN_BYTES = 3 * Long.BYTES;

        static Query of(Message request) {
            FieldDescriptor size = request.getDescriptorForType().findFieldByName("page_size");
            FieldDescriptor token = request.getDescriptorForType().findFieldByName("page_token");
            int asked = Errors.inRange("page_size", (Integer) request.getField(size), 0, Limits.MAX_PAGE_SIZE);
            Message rest =
                    request.toBuilder().clearField(size).clearField(token).build();
            long filter = Hashing.farmHashFingerprint64()
                            .hashBytes(rest.toByteArray())
                            .asLong()
                    ^ request.getDescriptorForType().getFullName().hashCode();
            return new Query(asked == 0 ? Limits.DEFAULT_PAGE_SIZE : asked, (String) request.getField(token), filter);
        }

        String token(long revision, long position) {
            ByteBuffer bytes = ByteBuffer.allocate(TOKEN_BYTES)
                    .putLong(filter)
                    .putLong(revision)
                    .putLong(position);
            return Base64.getUrlEncoder().encodeToString(bytes.array());
        }

        /** @param holds judges the token's revision and position */
        long position(BiPredicate<Long, Long> holds) {
            if (token.isEmpty()) {
                return 0;
            }
            ByteBuffer bytes = ByteBuffer.wrap(decode());
            if (bytes.remaining() != TOKEN_BYTES || bytes.getLong() != filter) {
                throw foreign();
            }
            long revision = bytes.getLong();
            long position = bytes.getLong();
            if (position < 0) {
                throw foreign();
            }
            if (!holds.test(revision, position)) {
                throw Errors.of(
                        ErrorReason.STALE_PAGE_TOKEN,
                        "page_token",
                        "the collection has changed; start again from the first page");
            }
            return position;
        }

        private byte[] decode() {
            try {
                return Base64.getUrlDecoder().decode(token);
            } catch (IllegalArgumentException notBase64) {
                throw foreign();
            }
        }

        private static RuntimeException foreign() {
            return Errors.invalid("page_token", "must come from the previous page of the same query, unchanged");
        }
    }
}
