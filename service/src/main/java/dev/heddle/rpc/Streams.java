package dev.heddle.rpc;

import com.google.api.HttpBody;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.protobuf.ByteString;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.sweep.schedule.Sweep;
import dev.heddle.sweep.schedule.SweepReport;
import io.grpc.Context;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.BufferedOutputStream;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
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
public final class Streams {
    private static final int CHUNK_BYTES = 64 << 10;

    private final ExecutorService threads;
    private final int limit;
    private final Duration maxStall;

    /** Produces a call's answers. The call ends when this returns or throws. */
    @FunctionalInterface
    public interface Producer<T> {
        void produce(Outlet<T> outlet) throws InterruptedException, IOException, ExecutionException;
    }

    /** Takes a call's answers, and blocks while the caller is behind. */
    @FunctionalInterface
    public interface Outlet<T> {
        void send(T answer) throws InterruptedException;
    }

    /** The content of a file. */
    @FunctionalInterface
    public interface Content {
        void writeTo(OutputStream out) throws IOException;

        /** Text, in UTF-8. */
        static Content ofText(Text text) {
            return bytes -> {
                Writer out = new BufferedWriter(new OutputStreamWriter(bytes, StandardCharsets.UTF_8));
                text.writeTo(out);
                out.flush();
            };
        }
    }

    /** The content of a text file. */
    @FunctionalInterface
    public interface Text {
        void writeTo(Writer out) throws IOException;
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
    public <T> void open(StreamObserver<T> caller, Producer<T> producer) {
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

    /** Sends a UTF-8 text file in chunks. The first chunk carries the media type. */
    public void sendFile(StreamObserver<HttpBody> caller, String mediaType, Content content) {
        open(caller, outlet -> {
            Chunks chunks = new Chunks(outlet, mediaType + "; charset=utf-8");
            OutputStream out = new BufferedOutputStream(chunks, CHUNK_BYTES);
            content.writeTo(out);
            out.flush();
            chunks.close();
        });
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

    private static final class Chunks extends OutputStream {
        private final Outlet<HttpBody> outlet;
        private String unsentType;

        Chunks(Outlet<HttpBody> outlet, String mediaType) {
            this.outlet = outlet;
            this.unsentType = mediaType;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                int sent = 0;
                do {
                    int size = Math.min(CHUNK_BYTES, length - sent);
                    outlet.send(HttpBody.newBuilder()
                            .setContentType(unsentType)
                            .setData(ByteString.copyFrom(bytes, offset + sent, size))
                            .build());
                    unsentType = "";
                    sent += size;
                } while (sent < length);
            } catch (InterruptedException left) {
                throw new InterruptedIOException();
            }
        }

        /** An empty file still has a type. */
        @Override
        public void close() throws IOException {
            if (!unsentType.isEmpty()) {
                write(new byte[0]);
            }
        }
    }
}
