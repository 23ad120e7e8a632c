package dev.heddle.web.security;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.web.rpc.AccessScope;
import dev.heddle.web.rpc.CallClass;
import dev.heddle.web.rpc.Caller;
import dev.heddle.web.rpc.Errors;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import java.security.cert.Certificate;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.stereotype.Component;

/**
 * Decides on every RPC, whether it came over gRPC or REST. A viewer may call what is bound to GET or marked
 * {@code NO_SIDE_EFFECTS}; anything else needs an operator, so a new method is closed until its contract opens it.
 * A confined caller makes only the changes that {@link Confinement} lists.
 */
@Component
@GlobalServerInterceptor
@Order(0)
final class RpcAccess implements ServerInterceptor {
    /** Whoever was admitted to the current call. */
    static final Context.Key<Authentication> CALLER = Context.key("authentication");

    private static final Metadata.Key<String> AUTHORIZATION =
            Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER);

    private final Keyring keyring;

    RpcAccess(Keyring keyring) {
        this.keyring = keyring;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        CallClass type = CallClass.of(call.getMethodDescriptor());
        if (type == CallClass.HEALTH) {
            return next.startCall(call, headers);
        }
        Authentication caller;
        try {
            caller = identify(call, headers);
        } catch (AuthenticationException unknown) {
            return refuse(call, ErrorReason.UNAUTHENTICATED, String.valueOf(unknown.getMessage()));
        }
        Optional<AccessScope> scope = Confinement.scopeOf(caller);
        MethodDescriptor<Q, A> method = call.getMethodDescriptor();
        if (allows(caller, method)) {
            ServerCallHandler<Q, A> service =
                    method.getType().serverSendsOneMessage() ? next : RevocableCall.around(next, keyring, caller);
            return Contexts.interceptCall(
                    Caller.known(caller.getName(), scope).withValue(CALLER, caller), call, headers, service);
        }
        return refuse(
                call,
                ErrorReason.PERMISSION_DENIED,
                scope.map(held -> held.refusal(String.valueOf(method.getBareMethodName())))
                        .orElseGet(roleFor(method)::demand));
    }

    static boolean allows(Authentication caller, MethodDescriptor<?, ?> method) {
        return roleFor(method).isHeldBy(caller)
                || Confinement.scopeOf(caller)
                        .filter(scope -> Confinement.allows(scope, method.getFullMethodName()))
                        .isPresent();
    }

    private static AccessRole roleFor(MethodDescriptor<?, ?> method) {
        return CallClass.of(method) == CallClass.READ ? AccessRole.VIEWER : AccessRole.OPERATOR;
    }

    /** A REST call starts on the HTTP thread, where the filter chain has asked the same keyring already. */
    private Authentication identify(ServerCall<?, ?> call, Metadata headers) {
        Authentication overHttp = SecurityContextHolder.getContext().getAuthentication();
        return overHttp != null
                ? overHttp
                : keyring.authenticate(Credentials.presented(headers.get(AUTHORIZATION), certificates(call)));
    }

    private static Certificate @Nullable [] certificates(ServerCall<?, ?> call) {
        SSLSession tls = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        try {
            return tls == null ? null : tls.getPeerCertificates();
        } catch (SSLPeerUnverifiedException none) {
            return null;
        }
    }

    private static <Q> ServerCall.Listener<Q> refuse(ServerCall<Q, ?> call, ErrorReason reason, String message) {
        Errors.close(call, Errors.of(reason, message));
        return new ServerCall.Listener<>() {};
    }
}
