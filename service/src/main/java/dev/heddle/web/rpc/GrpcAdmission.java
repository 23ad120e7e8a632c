package dev.heddle.web.rpc;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.google.protobuf.MessageLite;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/** Gives each call on the gRPC port its {@link Ticket}. It follows the access check, so only an operator's is a change. */
@Component
@GlobalServerInterceptor
@Order(1)
final class GrpcAdmission implements ServerInterceptor {
    private final Admission admission;

    GrpcAdmission(Admission admission) {
        this.admission = admission;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        GrpcStream stream = GrpcStream.current();
        if (stream == null) {
            // A REST call has its ticket from the HTTP port.
            return next.startCall(call, headers);
        }
        Ticket ticket = admission.issue(CallClass.of(call.getMethodDescriptor()), Context.current()::isCancelled);
        AdmittedCall<Q, A> admitted = new AdmittedCall<>(call, ticket, stream);
        stream.onRequestBytes(admitted::receive);
        ticket.startTransfer(admitted::dropRequest);
        try {
            return new AdmittedListener<>(
                    Contexts.interceptCall(ticket.context(), admitted, headers, next), admitted, ticket);
        } catch (RuntimeException failure) {
            ticket.close();
            throw failure;
        }
    }

    /** Synchronized, because the network's thread or the timer may end the call while a service uses it. */
    private static final class AdmittedCall<Q, A> extends SimpleForwardingServerCall<Q, A> {
        private final Ticket ticket;
        private final GrpcStream stream;

        @GuardedBy("this")
        private boolean received;

        private volatile boolean closed;

        AdmittedCall(ServerCall<Q, A> call, Ticket ticket, GrpcStream stream) {
            super(call);
            this.ticket = ticket;
            this.stream = stream;
        }

        boolean receive(long bytes) {
            try {
                ticket.hold(bytes);
                return true;
            } catch (StatusRuntimeException refusal) {
                dropRequest(refusal);
                return false;
            }
        }

        synchronized void dropRequest(StatusRuntimeException refusal) {
            if (!received) {
                Errors.close(this, refusal);
            }
        }

        synchronized void endRequest() {
            if (!closed) {
                received = true;
                ticket.endTransfer();
            }
        }

        @Override
        public synchronized void sendHeaders(Metadata headers) {
            if (!closed) {
                super.sendHeaders(headers);
            }
        }

        /** A stream waits for its reader, but gRPC buffers a single answer whole. */
        @Override
        public synchronized void sendMessage(A answer) {
            if (!closed) {
                if (getMethodDescriptor().getType().serverSendsOneMessage()) {
                    ticket.hold(((MessageLite) answer).getSerializedSize());
                }
                super.sendMessage(answer);
            }
        }

        @Override
        public synchronized void close(Status status, Metadata trailers) {
            if (!closed) {
                closed = true;
                if (!isCancelled()) {
                    ticket.startTransfer(refusal -> stream.reset());
                }
                super.close(status, trailers);
            }
        }
    }

    private static final class AdmittedListener<Q> extends SimpleForwardingServerCallListener<Q> {
        private final AdmittedCall<Q, ?> call;
        private final Ticket ticket;

        AdmittedListener(ServerCall.Listener<Q> service, AdmittedCall<Q, ?> call, Ticket ticket) {
            super(service);
            this.call = call;
            this.ticket = ticket;
        }

        /** A method with a single request runs only at the half-close. */
        @Override
        public void onMessage(Q request) {
            if (!call.getMethodDescriptor().getType().clientSendsOneMessage()) {
                work(() -> super.onMessage(request));
            } else if (!call.closed) {
                super.onMessage(request);
            }
        }

        @Override
        public void onHalfClose() {
            call.endRequest();
            work(super::onHalfClose);
        }

        @Override
        public void onCancel() {
            try (ticket) {
                super.onCancel();
            }
        }

        /** gRPC calls this only when the whole answer has left. */
        @Override
        public void onComplete() {
            try (ticket) {
                super.onComplete();
            }
        }

        private void work(Runnable step) {
            if (call.closed) {
                return;
            }
            try {
                ticket.startWork();
                step.run();
            } catch (StatusRuntimeException refusal) {
                Errors.close(call, refusal);
            } finally {
                ticket.stopWork();
            }
        }
    }
}
