package dev.heddle.web.security;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.web.rpc.Errors;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.Status;
import org.springframework.security.core.Authentication;

/** A stream that ends when a reload takes its caller's credentials away. The reload's thread and the service's both use it. */
final class RevocableCall<Q, A> extends SimpleForwardingServerCall<Q, A> {
    @GuardedBy("this")
    private boolean closed;

    private volatile boolean revoked;

    private RevocableCall(ServerCall<Q, A> call) {
        super(call);
    }

    static <Q, A> ServerCallHandler<Q, A> around(
            ServerCallHandler<Q, A> service, Keyring keyring, Authentication caller) {
        return (plain, headers) -> {
            RevocableCall<Q, A> call = new RevocableCall<>(plain);
            ServerCall.Listener<Q> listener = service.startCall(call, headers);
            Runnable check = () -> {
                if (!keyring.stillAdmits(caller)) {
                    call.revoke();
                }
            };
            keyring.watch(check);
            // A reload may have come since the caller was admitted.
            check.run();
            return new SimpleForwardingServerCallListener<>(listener) {
                @Override
                public void onCancel() {
                    keyring.unwatch(check);
                    super.onCancel();
                }

                /** Only a cancellation tells a service to stop producing. */
                @Override
                public void onComplete() {
                    keyring.unwatch(check);
                    if (call.revoked) {
                        super.onCancel();
                    } else {
                        super.onComplete();
                    }
                }
            };
        };
    }

    private synchronized void revoke() {
        if (!closed) {
            revoked = true;
            Errors.close(
                    this,
                    Errors.of(ErrorReason.UNAUTHENTICATED, "the credentials of this stream were changed or revoked"));
        }
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
        if (!closed) {
            super.sendHeaders(headers);
        }
    }

    @Override
    public synchronized void sendMessage(A answer) {
        if (!closed) {
            super.sendMessage(answer);
        }
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
        if (!closed) {
            closed = true;
            super.close(status, trailers);
        }
    }
}
