package dev.heddle.web.rpc;

import com.google.protobuf.Timestamp;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.time.Instant;

/** Small parts of every answer. */
final class Replies {
    private Replies() {}

    /** Ends a unary call with its answer. */
    static <T> void reply(StreamObserver<T> caller, T answer) {
        caller.onNext(answer);
        caller.onCompleted();
    }

    static Timestamp timestamp(Instant time) {
        return Timestamp.newBuilder()
                .setSeconds(time.getEpochSecond())
                .setNanos(time.getNano())
                .build();
    }

    /** Spans of time are plain numbers, so that jq can sort and add them. */
    static double seconds(Duration span) {
        return span.toNanos() / 1e9;
    }
}
