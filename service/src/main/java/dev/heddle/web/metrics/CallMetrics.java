package dev.heddle.web.metrics;

import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/** Counts and times the calls that reach a service, over gRPC and REST together. */
@Component
@GlobalServerInterceptor
@Order(Ordered.HIGHEST_PRECEDENCE)
final class CallMetrics implements ServerInterceptor {
    private final MeterRegistry registry;

    CallMetrics(MeterRegistry registry) {
        this.registry = registry;
    }

    @Override
    public <Q, A> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
        Timer.Sample sample = Timer.start(registry);
        return next.startCall(
                new SimpleForwardingServerCall<>(call) {
                    @Override
                    public void close(Status status, Metadata trailers) {
                        sample.stop(Timer.builder("heddle.api.call.duration")
                                .description("The time that API calls took")
                                .tag(
                                        "method",
                                        String.valueOf(getMethodDescriptor().getBareMethodName()))
                                .tag(
                                        "code",
                                        isCancelled()
                                                ? Status.Code.CANCELLED.name()
                                                : status.getCode().name())
                                .register(registry));
                        super.close(status, trailers);
                    }
                },
                headers);
    }
}
