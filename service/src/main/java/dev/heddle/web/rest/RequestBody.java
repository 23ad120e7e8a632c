package dev.heddle.web.rest;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.ByteString;
import dev.heddle.web.rpc.Ticket;
import io.grpc.StatusRuntimeException;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Collects a request's body without holding a thread, so that a sender that stalls costs only the bytes it has sent.
 * The request is dispatched again when the body is whole, over its limit, or refused.
 */
final class RequestBody implements ReadListener, AsyncListener {
    private static final int BUFFER_BYTES = 8 << 10;

    private final Ticket ticket;
    private final int limit;
    private final ServletInputStream in;
    private final AsyncContext async;
    private final ByteString.Output bytes = ByteString.newOutput();

    @GuardedBy("this")
    private @Nullable StatusRuntimeException refusal;

    @GuardedBy("this")
    private boolean ended;

    RequestBody(HttpServletRequest request, Ticket ticket, int limit) throws IOException {
        this.ticket = ticket;
        this.limit = limit;
        this.in = request.getInputStream();
        this.async = request.startAsync();
    }

    synchronized void start() {
        // The ticket limits the time.
        async.setTimeout(0);
        async.addListener(this);
        in.setReadListener(this);
        ticket.startTransfer(this::end);
    }

    Ticket ticket() {
        return ticket;
    }

    /** Hands over what was sent, or throws the reason for which it was refused. */
    synchronized ByteString take() {
        ByteString body = bytes.toByteString();
        bytes.reset();
        if (refusal != null) {
            throw refusal;
        }
        return body;
    }

    @Override
    public synchronized void onDataAvailable() throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        while (!ended && !in.isFinished() && in.isReady()) {
            int count = in.read(buffer);
            if (count < 0) {
                return;
            }
            try {
                ticket.hold(count);
                bytes.write(buffer, 0, count);
            } catch (StatusRuntimeException noMemory) {
                end(noMemory);
            }
            if (bytes.size() > limit) {
                end(null);
            }
        }
    }

    @Override
    public void onAllDataRead() {
        end(null);
    }

    /** The sender has left, stalled or broken the framing, and Tomcat closes its connection. */
    @Override
    public synchronized void onError(Throwable failure) {
        if (!ended) {
            ended = true;
            async.complete();
        }
    }

    @Override
    public void onError(AsyncEvent event) {
        onError(event.getThrowable());
    }

    /** Tomcat calls this however the request ends, also when a broken connection keeps it from being dispatched. */
    @Override
    public synchronized void onComplete(AsyncEvent event) {
        ended = true;
        ticket.close();
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        // No timeout is set.
    }

    @Override
    public void onStartAsync(AsyncEvent event) {
        // No handler is asynchronous.
    }

    private synchronized void end(@Nullable StatusRuntimeException reason) {
        if (!ended) {
            ended = true;
            refusal = reason;
            ticket.endTransfer();
            async.dispatch();
        }
    }
}
