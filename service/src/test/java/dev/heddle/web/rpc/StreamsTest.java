package dev.heddle.web.rpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.api.HttpBody;
import com.google.protobuf.ByteString;
import dev.heddle.manager.subnet.Subnets;
import io.grpc.Context;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StreamsTest {
    private Streams streams = new Streams(2, Duration.ofMinutes(1));

    private final Admission admission = new Admission(new Subnets());
    private final Context call = admission.issue(CallClass.READ, () -> false).context();

    @BeforeEach
    void serveACall() {
        var unused = call.attach();
    }

    @AfterEach
    void stop() {
        call.detach(Context.ROOT);
        admission.close();
        streams.stop();
    }

    @Test
    void aReaderThatStallsIsDroppedWithNothingMoreBuffered() {
        streams = new Streams(2, Duration.ofMillis(20));
        Reader<Integer> reader = new Reader<>(3);

        streams.open(reader, StreamsTest::countForEver);

        assertThat(reader.end.join().getCode()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertThat(reader.received).containsExactly(0, 1, 2);
    }

    @Test
    void aReaderThatCatchesUpGetsMore() {
        Reader<Integer> reader = new Reader<>(1);
        streams.open(reader, StreamsTest::countForEver);
        await().until(() -> reader.received.size() == 1);

        reader.appetite = 3;
        reader.onReady.run();

        await().until(() -> reader.received.equals(List.of(0, 1, 2)));
    }

    @Test
    void streamsPastTheLimitAreRefusedUntilAReaderLeaves() {
        Reader<Integer> first = new Reader<>(0);
        streams.open(first, StreamsTest::countForEver);
        streams.open(new Reader<Integer>(0), StreamsTest::countForEver);

        assertThatThrownBy(() -> streams.open(new Reader<Integer>(0), StreamsTest::countForEver))
                .hasMessageStartingWith("RESOURCE_EXHAUSTED");

        first.onCancel.run();
        await().pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(() -> streams.open(new Reader<Integer>(0), StreamsTest::countForEver));
    }

    @Test
    void stoppingEndsAQuietStream() {
        Reader<Integer> reader = new Reader<>(1);
        streams.open(reader, outlet -> new CountDownLatch(1).await());

        streams.stop();

        assertThat(reader.end.join().getCode()).isEqualTo(Status.Code.UNAVAILABLE);
    }

    @Test
    void aFileArrivesWholeInBoundedChunks() {
        Reader<HttpBody> reader = new Reader<>(Integer.MAX_VALUE);
        ByteString content = ByteString.copyFromUtf8("é".repeat(100_000));

        streams.sendFile(reader, "text/plain", out -> out.write(content.toByteArray()));

        assertThat(reader.end.join().isOk()).isTrue();
        assertThat(reader.received)
                .extracting(HttpBody::getContentType)
                .containsExactly("text/plain; charset=utf-8", "", "", "");
        assertThat((Object) ByteString.copyFrom(
                        reader.received.stream().map(HttpBody::getData).toList()))
                .isEqualTo(content);
    }

    private static void countForEver(Streams.Outlet<Integer> outlet) throws InterruptedException {
        for (int i = 0; ; i++) {
            outlet.send(i);
        }
    }

    private static final class Reader<T> extends ServerCallStreamObserver<T> {
        final List<T> received = new CopyOnWriteArrayList<>();
        final CompletableFuture<Status> end = new CompletableFuture<>();
        volatile int appetite;
        Runnable onReady;
        Runnable onCancel;

        Reader(int appetite) {
            this.appetite = appetite;
        }

        @Override
        public boolean isReady() {
            return received.size() < appetite;
        }

        @Override
        public void setOnReadyHandler(Runnable handler) {
            onReady = handler;
        }

        @Override
        public void setOnCancelHandler(Runnable handler) {
            onCancel = handler;
        }

        @Override
        public void onNext(T value) {
            received.add(value);
        }

        @Override
        public void onError(Throwable error) {
            end.complete(Status.fromThrowable(error));
        }

        @Override
        public void onCompleted() {
            end.complete(Status.OK);
        }

        @Override
        public boolean isCancelled() {
            return false;
        }

        @Override
        public void setCompression(String compression) {}

        @Override
        public void disableAutoInboundFlowControl() {}

        @Override
        public void request(int count) {}

        @Override
        public void setMessageCompression(boolean enable) {}
    }
}
