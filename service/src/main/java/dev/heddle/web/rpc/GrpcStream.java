package dev.heddle.web.rpc;

import dev.heddle.api.v1.ErrorReason;
import io.grpc.Context;
import io.grpc.ServerStreamTracer;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** What an interceptor cannot see or do of a call's HTTP/2 stream: a request that is still arriving, and a reset. */
final class GrpcStream extends ServerStreamTracer {
    private static final Context.Key<GrpcStream> CURRENT = Context.key("stream");

    private volatile Context.@Nullable CancellableContext context;
    private volatile LongPredicate listener = bytes -> true;

    /** By how much what has been parsed exceeds what was received. */
    private final AtomicLong inflatedBytes = new AtomicLong();

    /** Null for a call that came over REST. */
    static @Nullable GrpcStream current() {
        return CURRENT.get();
    }

    /**
     * gRPC collects nothing of a request until the service asks for it, so a listener that is set before misses nothing.
     *
     * @param newListener says whether there is room for so many more bytes
     */
    void onRequestBytes(LongPredicate newListener) {
        listener = newListener;
    }

    /** Frees an answer that is not being read. gRPC resets a stream only when its context ends with a timeout. */
    void reset() {
        Objects.requireNonNull(context).cancel(new TimeoutException("the answer was not taken in time"));
    }

    @Override
    public Context filterContext(Context parent) {
        Context.CancellableContext own = parent.withValue(CURRENT, this).withCancellation();
        context = own;
        return own;
    }

    @Override
    public void inboundWireSize(long bytes) {
        inflatedBytes.addAndGet(-bytes);
        boolean unused = listener.test(bytes);
    }

    /** A compressed request grows while it is parsed, which only an exception can stop. */
    @Override
    public void inboundUncompressedSize(long bytes) {
        long growth = Math.min(bytes, inflatedBytes.addAndGet(bytes));
        if (growth > 0 && !listener.test(growth)) {
            throw Errors.of(ErrorReason.BUSY, "there is no memory in which to inflate the request");
        }
    }
}
