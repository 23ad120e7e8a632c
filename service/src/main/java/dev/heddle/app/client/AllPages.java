package dev.heddle.app.client;

import com.google.protobuf.Message;
import dev.heddle.api.v1.ErrorReason;
import io.grpc.StatusRuntimeException;
import java.util.function.Function;

/** Follows a list to its end, and gives it as one answer that has no next page. */
public final class AllPages {
    private static final int MAX_ATTEMPTS = 4;
    private static final int MAX_PAGE_SIZE = 10_000;

    private AllPages() {}

    /** For {@code --limit}, which is one page of that size, or 0 for all pages. */
    public static int pageSize(int limit) {
        if (limit < 0 || limit > MAX_PAGE_SIZE) {
            throw CommandFailure.usage("--limit must be from 1 to " + MAX_PAGE_SIZE + ", or 0 for all");
        }
        return limit;
    }

    /**
     * A list that changes meanwhile is read again from its start, so that the result is of one revision.
     *
     * @param page fetches the page of a token, which is empty for the first
     */
    public static <R extends Message> R of(Function<String, R> page, Function<R, String> nextToken) {
        for (int attempt = 1; ; attempt++) {
            try {
                return read(page, nextToken);
            } catch (StatusRuntimeException error) {
                if (attempt == MAX_ATTEMPTS || !CommandFailure.is(error, ErrorReason.STALE_PAGE_TOKEN)) {
                    throw error;
                }
            }
        }
    }

    @SuppressWarnings("unchecked") // A message's builder builds its own type.
    private static <R extends Message> R read(Function<String, R> page, Function<R, String> nextToken) {
        R last = page.apply("");
        if (nextToken.apply(last).isEmpty()) {
            return last;
        }
        Message.Builder all = last.toBuilder();
        while (!nextToken.apply(last).isEmpty()) {
            last = page.apply(nextToken.apply(last));
            all.mergeFrom(last);
        }
        return (R) all.clearField(all.getDescriptorForType().findFieldByName("next_page_token"))
                .build();
    }
}
