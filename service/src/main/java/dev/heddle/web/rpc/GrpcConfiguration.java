package dev.heddle.web.rpc;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.grpc.BindableService;
import io.grpc.Metadata;
import io.grpc.ServerStreamTracer;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.ProtoReflectionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.grpc.server.ServerBuilderCustomizer;

/** What the gRPC server needs beyond Spring's defaults, which start a thread for every call that comes. */
@Configuration(proxyBeanMethods = false)
final class GrpcConfiguration {
    private static final int MAX_QUEUED_TASKS = 1 << 16;

    /** Tomcat's pool, because the JDK's cannot both reuse an idle thread and queue only when it has no more. */
    @Bean(destroyMethod = "shutdownNow")
    ExecutorService grpcThreads() {
        TaskQueue queue = new TaskQueue(MAX_QUEUED_TASKS);
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                1,
                Limits.MAX_THREADS,
                1,
                TimeUnit.MINUTES,
                queue,
                new ThreadFactoryBuilder()
                        .setNameFormat("grpc-%d")
                        .setDaemon(true)
                        .build());
        queue.setParent(threads);
        return threads;
    }

    @Bean
    ServerBuilderCustomizer<NettyServerBuilder> boundedCalls(ExecutorService grpcThreads) {
        return server -> server.executor(grpcThreads)
                .maxConcurrentCallsPerConnection(Limits.MAX_CALLS_PER_CONNECTION)
                .addStreamTracerFactory(new ServerStreamTracer.Factory() {
                    @Override
                    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                        return new GrpcStream();
                    }
                });
    }

    /** Python's client and older grpcurls know reflection only by its earlier name. */
    @Bean
    @SuppressWarnings("deprecation")
    BindableService earlierReflection() {
        return ProtoReflectionService.newInstance();
    }
}
