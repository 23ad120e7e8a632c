package dev.heddle.web.rpc;

import com.google.api.HttpBody;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepReport;
import io.grpc.Context;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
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
 * caller reads and is interrupted when the caller leaves. The number of threads is the limit on open streams, and
 * changes have threads of their own, so that open streams cannot keep an operator out.
 */
@Component
final class Streams {

    private final ThreadPoolExecutor reads;
    private final ThreadPoolExecutor changes;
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

    Streams(int maxReads, Duration maxStall) {
        this.maxStall = maxStall;
        this.reads = pool("stream-%d", maxReads);
        this.changes = pool("change-%d", Limits.MAX_WAITING_CHANGES);
    }

    /** Call this from the service method itself, after checking the request. The producer starts without a turn. */
    <T> void open(StreamObserver<T> caller, Producer<T> producer) {
        ServerCallStreamObserver<T> call = (ServerCallStreamObserver<T>) caller;
        Ticket ticket = Ticket.current();
        boolean isChange = ticket.type() == CallClass.CHANGE;
        ThreadPoolExecutor threads = isChange ? changes : reads;
        Semaphore readiness = new Semaphore(0);
        call.setOnReadyHandler(readiness::release);
        try {
            Future<?> task = threads.submit(Context.current().wrap(() -> run(call, ticket, readiness, producer)));
            call.setOnCancelHandler(() -> task.cancel(true));
        } catch (RejectedExecutionException full) {
            throw threads.isShutdown()
                    ? Errors.stopping()
                    : Errors.of(
                            ErrorReason.BUSY,
                            threads.getMaximumPoolSize()
                                    + (isChange ? " changes are waiting" : " streams and waiting reads are open")
                                    + " already; try again when one has ended");
        }
    }

    void sendFile(StreamObserver<HttpBody> caller, String mediaType, Content content) {
        open(caller, outlet -> {
            Ticket.current().resumeWork();
            Chunks.send(content, mediaType + "; charset=utf-8", outlet);
        });
    }

    /** For a producer: waits until the sweep has ended. */
    static SweepReport await(Sweep sweep) throws InterruptedException, ExecutionException {
        return sweep.ended().toCompletableFuture().get();
    }

    /** Ends the open streams, for which the servers would otherwise wait. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        reads.shutdownNow();
        changes.shutdownNow();
    }

    private static ThreadPoolExecutor pool(String names, int size) {
        return new ThreadPoolExecutor(
                0,
                size,
                10,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                new ThreadFactoryBuilder().setNameFormat(names).setDaemon(true).build());
    }

    private <T> void run(ServerCallStreamObserver<T> call, Ticket ticket, Semaphore readiness, Producer<T> producer) {
        try {
            producer.produce(answer -> {
                boolean wasWorking = ticket.isWorking();
                ticket.stopWork();
                awaitReader(call, readiness);
                if (wasWorking) {
                    ticket.resumeWork();
                }
                call.onNext(answer);
            });
            call.onCompleted();
        } catch (InterruptedException | InterruptedIOException leftOrStopping) {
            call.onError(Errors.stopping());
        } catch (IOException | ExecutionException | RuntimeException | OutOfMemoryError failure) {
            call.onError(Errors.explain(failure));
        } finally {
            ticket.stopWork();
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
