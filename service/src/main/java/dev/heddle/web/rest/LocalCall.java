package dev.heddle.web.rest;

import com.google.protobuf.Message;
import io.grpc.Context;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A gRPC call whose transport is the thread that serves an HTTP request. Messages pass as objects, and the service sees
 * the same readiness and cancellation as over the network.
 */
final class LocalCall implements AutoCloseable {
    /** How many answers a service may be ahead of the HTTP response. */
    private static final int WINDOW = 8;

    /** What a service does next. */
    sealed interface Reply {}

    record Answer(Message message) implements Reply {}

    record End(Status status, Metadata trailers) implements Reply {}

    private final BlockingQueue<Reply> replies = new LinkedBlockingQueue<>();
    private final Context.CancellableContext context = Context.current().withCancellation();
    private final ServerCall.Listener<Message> service;
    private volatile boolean ended;

    /** Starts the call. Interceptors may end it before the request is read. */
    LocalCall(ServerMethodDefinition<Message, Message> method) {
        Context previous = context.attach();
        try {
            this.service = method.getServerCallHandler()
                    .startCall(new ServiceSide(method.getMethodDescriptor()), new Metadata());
        } finally {
            context.detach(previous);
        }
    }

    boolean hasEnded() {
        return ended;
    }

    boolean hasReply() {
        return !replies.isEmpty();
    }

    void send(Message request) {
        context.run(() -> {
            service.onMessage(request);
            service.onHalfClose();
        });
    }

    /** The next reply, or null if none comes in time. */
    @Nullable
    Reply poll(Duration patience) throws InterruptedException {
        Reply reply = replies.poll(patience.toNanos(), TimeUnit.NANOSECONDS);
        if (!ended) {
            context.run(service::onReady);
        }
        return reply;
    }

    /** Cancels the call, unless the service has ended it. */
    @Override
    public void close() {
        try {
            context.run(ended ? service::onComplete : service::onCancel);
        } finally {
            context.close();
        }
    }

    private final class ServiceSide extends ServerCall<Message, Message> {
        private final MethodDescriptor<Message, Message> method;

        ServiceSide(MethodDescriptor<Message, Message> method) {
            this.method = method;
        }

        @Override
        public void request(int count) {
            // There is one request, and it is sent unasked.
        }

        @Override
        public void sendHeaders(Metadata headers) {
            // The contract puts nothing in response metadata.
        }

        @Override
        public void sendMessage(Message message) {
            replies.add(new Answer(message));
        }

        @Override
        public boolean isReady() {
            return replies.size() < WINDOW;
        }

        @Override
        public void close(Status status, Metadata trailers) {
            ended = true;
            replies.add(new End(status, trailers));
        }

        @Override
        public boolean isCancelled() {
            return context.isCancelled();
        }

        @Override
        public MethodDescriptor<Message, Message> getMethodDescriptor() {
            return method;
        }
    }
}
