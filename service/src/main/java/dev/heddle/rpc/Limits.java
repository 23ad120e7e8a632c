package dev.heddle.rpc;

import java.time.Duration;

/** What the API promises to take, on REST and gRPC alike. A request past a limit is refused at once. */
public final class Limits {
    /** A gRPC request, or a file uploaded over REST. */
    public static final int MAX_REQUEST_BYTES = 16 << 20;

    /** A JSON body, which takes many times its size to read. */
    public static final int MAX_JSON_BYTES = 2 << 20;

    public static final int DEFAULT_PAGE_SIZE = 1_000;
    public static final int MAX_PAGE_SIZE = 10_000;

    /** Event streams, exports and calls that wait, together. */
    public static final int MAX_OPEN_STREAMS = 64;

    /** Further calls on one gRPC connection wait at the client. */
    public static final int MAX_CALLS_PER_CONNECTION = 128;

    /** A reader that takes nothing for this long is dropped. */
    public static final Duration MAX_STALL = Duration.ofSeconds(30);

    private Limits() {}
}
