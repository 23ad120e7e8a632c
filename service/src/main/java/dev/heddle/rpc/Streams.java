package dev.heddle.rpc;

import com.google.api.HttpBody;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.sweep.schedule.Sweep;
import dev.heddle.sweep.schedule.SweepReport;
import io.grpc.Context;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Runs the calls that last: streams, files, and calls that wait. Each gets a thread, which writes only as fast as the
 * caller reads and is interrupted when the caller leaves. The number of threads is the limit on open streams.
 */
@Component
final class Streams {

    private final ExecutorService threads;
    private final int limit;
    private final Duration maxStall;

    /** Produces a call's answers. The call ends when this returns or throws. */
    @FunctionalInterface
    interface Producer<T> {
        void produce(Outlet<T> outlet) throws InterruptedException, IOException, ExecutionException;
    }

    /** Takes a call's answers, and blocks while the caller is behind. */
    @FunctionalInterface
    interface Outlet<T> {
        void send(T answer) throws InterruptedException;
    }

    Streams() {
        this(Limits.MAX_OPEN_STREAMS, Limits.MAX_STALL);
    }

    Streams(int limit, Duration maxStall) {
        this.limit = limit;
        this.maxStall = maxStall;
        this.threads = new ThreadPoolExecutor(
                0,
                limit,
                10,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                new ThreadFactoryBuilder()
                        .setNameFormat("stream-%d")
                        .setDaemon(true)
                        .build());
    }

    /** Call this from the service method itself, after checking the request. */
    <T> void open(StreamObserver<T> caller, Producer<T> producer) {
        ServerCallStreamObserver<T> call = (ServerCallStreamObserver<T>) caller;
        Semaphore readiness = new Semaphore(0);
        call.setOnReadyHandler(readiness::release);
        try {
            Future<?> task = threads.submit(Context.current().wrap(() -> run(call, readiness, producer)));
            call.setOnCancelHandler(() -> task.cancel(true));
        } catch (RejectedExecutionException full) {
            throw threads.isShutdown()
                    ? Errors.stopping()
                    : Errors.of(
                            ErrorReason.BUSY,
                            limit + " streams and waiting calls are open already; try again when one has ended");
        }
    }

    void sendFile(StreamObserver<HttpBody> caller, String mediaType, Content content) {
        open(caller, outlet -> Chunks.send(content, mediaType, outlet));
    }

    /** For a producer: waits until the sweep has ended. */
    static SweepReport await(Sweep sweep) throws InterruptedException, ExecutionException {
        return sweep.ended().toCompletableFuture().get();
    }

    /** Ends the open streams, for which the servers would otherwise wait. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        threads.shutdownNow();
    }

    private <T> void run(ServerCallStreamObserver<T> call, Semaphore readiness, Producer<T> producer) {
        try {
            producer.produce(answer -> {
                awaitReader(call, readiness);
                call.onNext(answer);
            });
            call.onCompleted();
        } catch (InterruptedException | InterruptedIOException leftOrStopping) {
            call.onError(Errors.stopping());
        } catch (IOException | ExecutionException | RuntimeException | OutOfMemoryError failure) {
            call.onError(Errors.explain(failure));
        }
    }

    private void awaitReader(ServerCallStreamObserver<?> call, Semaphore readiness) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        readiness.drainPermits();
        while (!call.isReady()) {
            if (!readiness.tryAcquire(maxStall.toNanos(), TimeUnit.NANOSECONDS)) {
                throw Errors.of(ErrorReason.SLOW_READER, "the stream was dropped because its reader fell behind");
            }
        }
    }
}
