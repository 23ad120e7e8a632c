package dev.heddle.web.rpc;

import java.time.Duration;

/** What the API promises to take, on REST and gRPC alike. A request past a limit is refused. */
public final class Limits {
    /** A gRPC request, or a file uploaded over REST. */
    public static final int MAX_REQUEST_BYTES = 16 << 20;

    /** A JSON body, which takes many times its size to read. */
    public static final int MAX_JSON_BYTES = 2 << 20;

    public static final int DEFAULT_PAGE_SIZE = 1_000;
    public static final int MAX_PAGE_SIZE = 10_000;

    /** Event streams, exports and reads that wait, together. */
    public static final int MAX_OPEN_STREAMS = 64;

    /** Changes that wait for their sweep. */
    public static final int MAX_WAITING_CHANGES = 128;

    /** Further calls on one gRPC connection wait at the client. */
    public static final int MAX_CALLS_PER_CONNECTION = 128;

    /** Reads under way, and as many changes. Each may hold a thread. */
    public static final int MAX_CALLS = 384;

    /** Large calls that wait for a processor: all that one gRPC connection can send, and too few to keep others out. */
    public static final int MAX_QUEUED_LARGE_CALLS = MAX_CALLS_PER_CONNECTION;

    /** A call whose request and answer stay within this is small, and is never refused for want of memory. */
    public static final int MAX_SMALL_CALL_BYTES = 64 << 10;

    /** Requests on their way in and answers on their way out, of each class. One more displaces the oldest. */
    public static final int MAX_TRANSFERS = 512;

    /** Refused HTTP requests whose body is read to its end. Each holds a thread. */
    public static final int MAX_DISCARDED_BODIES = 128;

    /** The threads of either server: more than admitted calls can hold, so that health and refusals find one. */
    public static final int MAX_THREADS = 2 * MAX_CALLS + MAX_DISCARDED_BODIES + 64;

    /** A read that gets no processor within this is refused. */
    public static final Duration MAX_READ_QUEUE_TIME = Duration.ofSeconds(10);

    /** Changes are stored one at a time, and a job fails if its prolog's is refused. */
    public static final Duration MAX_CHANGE_QUEUE_TIME = Duration.ofSeconds(30);

    /** A reader that takes nothing for this long is dropped. */
    public static final Duration MAX_STALL = Duration.ofSeconds(30);

    /** For a whole request to arrive or a whole answer to leave, so that a trickle cannot hold memory for ever. */
    public static final Duration MAX_TRANSFER_TIME = Duration.ofMinutes(2);

    private Limits() {}
}
