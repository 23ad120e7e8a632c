package dev.heddle.rpc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.BindableService;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.grpc.server.ServerBuilderCustomizer;

/** What the gRPC server needs beyond Spring's defaults, which start a thread for every call that comes. */
@Configuration(proxyBeanMethods = false)
final class GrpcConfiguration {
    private static final int THREADS = 32;

    @Bean(destroyMethod = "shutdownNow")
    ExecutorService grpcThreads() {
        return Executors.newFixedThreadPool(
                THREADS,
                new ThreadFactoryBuilder()
                        .setNameFormat("grpc-%d")
                        .setDaemon(true)
                        .build());
    }

    @Bean
    ServerBuilderCustomizer<NettyServerBuilder> boundedCalls(ExecutorService grpcThreads) {
        return server -> server.executor(grpcThreads).maxConcurrentCallsPerConnection(Limits.MAX_CALLS_PER_CONNECTION);
    }

    /** Python's client and older grpcurls know reflection only by its earlier name. */
    @Bean
    @SuppressWarnings("deprecation")
    BindableService earlierReflection() {
        return ProtoReflectionService.newInstance();
    }
}
