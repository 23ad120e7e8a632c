package dev.heddle.web.rest;

import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.health.v1.HealthGrpc;
import java.util.UUID;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.grpc.server.lifecycle.GrpcServerLifecycle;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/**
 * Lets a client that knows the HTTP port find the gRPC port. Both give one random id, by which the client can tell,
 * before it sends a token, that no tunnel or mapped port has taken it to another process.
 */
@Configuration(proxyBeanMethods = false)
final class PortDirectory {
    private static final Metadata.Key<String> INSTANCE =
            Metadata.Key.of("heddle-instance", Metadata.ASCII_STRING_MARSHALLER);

    private final String instance = UUID.randomUUID().toString();

    @Bean
    RouterFunction<ServerResponse> grpcPort(ObjectProvider<GrpcServerLifecycle> grpc) {
        return RouterFunctions.route()
                .GET("/.well-known/heddle", request -> {
                    int port = grpc.getObject().getPort();
                    return port <= 0
                            ? ServerResponse.status(HttpStatus.SERVICE_UNAVAILABLE)
                                    .build()
                            : ServerResponse.ok()
                                    .contentType(MediaType.APPLICATION_JSON)
                                    .cacheControl(CacheControl.noStore())
                                    .body("{\"grpcPort\":" + port + ",\"instance\":\"" + instance + "\"}");
                })
                .build();
    }

    @Bean
    @GlobalServerInterceptor
    ServerInterceptor instanceInHealthChecks() {
        return new ServerInterceptor() {
            @Override
            public <Q, A> ServerCall.Listener<Q> interceptCall(
                    ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
                if (!HealthGrpc.SERVICE_NAME.equals(call.getMethodDescriptor().getServiceName())) {
                    return next.startCall(call, headers);
                }
                return next.startCall(
                        new SimpleForwardingServerCall<>(call) {
                            @Override
                            public void close(Status status, Metadata trailers) {
                                trailers.put(INSTANCE, instance);
                                super.close(status, trailers);
                            }
                        },
                        headers);
            }
        };
    }
}
