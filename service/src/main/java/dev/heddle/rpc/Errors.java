package dev.heddle.rpc;

import com.google.common.base.Ascii;
import com.google.protobuf.Any;
import com.google.rpc.BadRequest;
import com.google.rpc.BadRequest.FieldViolation;
import dev.heddle.change.RefusedException;
import dev.heddle.change.StoreException;
import io.grpc.Status;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one error model: a {@code google.rpc.Status} that names the field at fault. A service method throws what these
 * methods return, and {@link CallGuard} ends the call with it. Fields are named as the .proto files spell them.
 */
public final class Errors {
    private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

    /** Messages quote the caller's text, and must still fit, escaped and twice over, into 8 KB of gRPC trailers. */
    private static final int MAX_MESSAGE_LENGTH = 1_200;

    private static final int MAX_NON_ASCII_MESSAGE_LENGTH = 300;
    private static final int MAX_FIELD_LENGTH = 100;

    private Errors() {}

    public static StatusRuntimeException invalid(String field, String reason) {
        return of(Code.INVALID_ARGUMENT, field, reason);
    }

    public static StatusRuntimeException notFound(String field, String reason) {
        return of(Code.NOT_FOUND, field, reason);
    }

    /** An error for which one field of the request is to blame. */
    public static StatusRuntimeException of(Code code, String field, String reason) {
        FieldViolation violation = FieldViolation.newBuilder()
                .setField(Ascii.truncate(field, MAX_FIELD_LENGTH, "..."))
                .setDescription(shorten(reason))
                .build();
        return StatusProto.toStatusRuntimeException(com.google.rpc.Status.newBuilder()
                .setCode(code.value())
                .setMessage(violation.getField() + ": " + violation.getDescription())
                .addDetails(Any.pack(
                        BadRequest.newBuilder().addFieldViolations(violation).build()))
                .build());
    }

    /** An error that lies in the state of things rather than in a field. */
    public static StatusRuntimeException of(Code code, String reason) {
        return code.toStatus().withDescription(shorten(reason)).asRuntimeException();
    }

    /** Runs code that may refuse its input, and blames a refusal on a field, or on the etag if that is stale. */
    public static <T> T checking(String field, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException refusal) {
            throw invalid(field, String.valueOf(refusal.getMessage()));
        } catch (RefusedException refusal) {
            throw refusal.reason() == RefusedException.Reason.STALE
                    ? explain(refusal)
                    : of(codeOf(refusal), field, refusal.getMessage());
        }
    }

    /** Returns {@code value} if it lies from {@code least} to {@code most}. */
    public static int inRange(String field, int value, int least, int most) {
        if (value < least || value > most) {
            throw invalid(field, "must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }

    /** What the caller is told about a failure. One that nobody foresaw is logged, and stays in the log. */
    public static StatusRuntimeException explain(Throwable failure) {
        if (failure instanceof StatusRuntimeException known) {
            return known;
        }
        if (failure instanceof RefusedException refusal) {
            return refusal.reason() == RefusedException.Reason.STALE
                    ? of(codeOf(refusal), "etag", refusal.getMessage())
                    : of(codeOf(refusal), refusal.getMessage());
        }
        if (failure instanceof StoreException away) {
            return of(Code.UNAVAILABLE, "nothing was changed: " + away.getMessage());
        }
        if ((failure instanceof ExecutionException || failure instanceof CompletionException)
                && failure.getCause() != null) {
            return explain(failure.getCause());
        }
        LOG.error("A call failed", failure);
        return Status.INTERNAL
                .withDescription("Heddle failed to answer; its log has the cause")
                .asRuntimeException();
    }

    private static Code codeOf(RefusedException refusal) {
        return switch (refusal.reason()) {
            case INVALID -> Code.INVALID_ARGUMENT;
            case NOT_FOUND -> Code.NOT_FOUND;
            case ALREADY_EXISTS -> Code.ALREADY_EXISTS;
            case NOT_ALLOWED -> Code.FAILED_PRECONDITION;
            case STALE -> Code.ABORTED;
            case EXHAUSTED -> Code.RESOURCE_EXHAUSTED;
        };
    }

    private static String shorten(String text) {
        boolean ascii = text.chars().allMatch(c -> c >= ' ' && c <= '~' && c != '%');
        int most = ascii ? MAX_MESSAGE_LENGTH : MAX_NON_ASCII_MESSAGE_LENGTH;
        if (text.length() <= most) {
            return text;
        }
        return text.substring(0, most / 2) + "..." + text.substring(text.length() - most / 2);
    }
}
