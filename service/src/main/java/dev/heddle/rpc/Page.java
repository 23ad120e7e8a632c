package dev.heddle.rpc;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.heddle.api.v1.ErrorReason;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * One page of a collection, chosen by a request's {@code page_size} and {@code page_token}. A token is tied to the
 * request's other fields and to the collection's revision, so that no walk through the pages mixes two states.
 *
 * @param nextToken empty on the last page
 * @param totalSize the size of the whole collection, after filtering
 */
record Page<T>(List<T> items, String nextToken, int totalSize) {
    /** Cuts a page from a collection whose content and order stay the same as long as {@code revision} does. */
    static <T> Page<T> of(Message request, long revision, List<T> all) {
        Query query = Query.of(request);
        int start = (int) Math.min(query.position(revision), all.size());
        int end = Math.min(start + query.size(), all.size());
        return new Page<>(all.subList(start, end), end < all.size() ? query.token(revision, end) : "", all.size());
    }

    /** Cuts a page from a collection whose items change often, while which ones there are seldom does. */
    static <T> Page<T> ofKeys(Message request, List<T> all, Function<T, ?> key) {
        return of(request, Lists.transform(all, key::apply).hashCode(), all);
    }

    /**
     * Cuts a page from a history, newest first. Entries have positive, falling ids, and the token holds the last one
     * seen, so new entries do not spoil it.
     */
    static <T> Page<T> ofHistory(Message request, List<T> newestFirst, ToLongFunction<T> id) {
        Query query = Query.of(request);
        long lastSeen = query.position(0);
        List<T> rest = newestFirst.stream()
                .filter(entry -> lastSeen == 0 || id.applyAsLong(entry) < lastSeen)
                .toList();
        if (rest.size() <= query.size()) {
            return new Page<>(rest, "", newestFirst.size());
        }
        long last = id.applyAsLong(rest.get(query.size() - 1));
        return new Page<>(rest.subList(0, query.size()), query.token(0, last), newestFirst.size());
    }

    /** Fills a list response, whose field 1 holds the items. Only this page's items are made into messages. */
    <B extends Message.Builder> B into(B response, Function<? super T, ? extends Message> toMessage) {
        Descriptor type = response.getDescriptorForType();
        response.setField(
                type.findFieldByNumber(1), items.stream().map(toMessage).toList());
        response.setField(type.findFieldByName("next_page_token"), nextToken);
        response.setField(type.findFieldByName("total_size"), totalSize);
        return response;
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

        long position(long revision) {
            if (token.isEmpty()) {
                return 0;
            }
            ByteBuffer bytes = ByteBuffer.wrap(decode());
            if (bytes.remaining() != TOKEN_BYTES || bytes.getLong() != filter) {
                throw foreign();
            }
            if (bytes.getLong() != revision) {
                throw Errors.of(
                        ErrorReason.STALE_PAGE_TOKEN,
                        "page_token",
                        "the collection has changed; start again from the first page");
            }
            long position = bytes.getLong();
            if (position < 0) {
                throw foreign();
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
