package dev.heddle.web.rpc;

import com.google.common.base.Ascii;
import com.google.protobuf.Any;
import com.google.protobuf.CodedOutputStream;
import com.google.rpc.BadRequest;
import com.google.rpc.BadRequest.FieldViolation;
import com.google.rpc.ErrorInfo;
import com.google.rpc.Status;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.NameCandidates;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import dev.heddle.util.text.NaturalOrder;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one error model: a {@code google.rpc.Status} with a reason and the field at fault. A service method throws what
 * these methods return, and {@link CallGuard} ends the call with it. Fields are named as the .proto files spell them.
 */
public final class Errors {
    private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

    /** Messages quote the caller's text, and must still fit, escaped and twice over, into 8 KB of gRPC trailers. */
    private static final int MAX_MESSAGE_LENGTH = 1_200;

    private static final int MAX_NON_ASCII_MESSAGE_LENGTH = 300;
    private static final int MAX_CANDIDATE_BYTES = 1_500;
    private static final int MAX_FIELD_LENGTH = 100;
    private static final String DOMAIN = "heddle";

    private Errors() {}

    public static StatusRuntimeException invalid(String field, String message) {
        return of(ErrorReason.INVALID_REQUEST, field, message);
    }

    public static StatusRuntimeException notFound(String field, String message) {
        return of(ErrorReason.NOT_FOUND, field, message);
    }

    /** An error for which one field of the request is to blame. */
    public static StatusRuntimeException of(ErrorReason reason, String field, String message) {
        return StatusProto.toStatusRuntimeException(
                blaming(reason, field, message).build());
    }

    /** @param candidates what the name could mean, each as the same field would take it */
    static StatusRuntimeException ambiguous(String field, String message, List<String> candidates) {
        NameCandidates.Builder shown = NameCandidates.newBuilder().setCandidateCount(candidates.size());
        int bytes = 0;
        for (String candidate :
                candidates.stream().sorted(NaturalOrder::compare).toList()) {
            bytes += CodedOutputStream.computeStringSize(NameCandidates.CANDIDATES_FIELD_NUMBER, candidate);
            if (bytes > MAX_CANDIDATE_BYTES) {
                break;
            }
            shown.addCandidates(candidate);
        }
        return StatusProto.toStatusRuntimeException(blaming(ErrorReason.AMBIGUOUS_NAME, field, message)
                .addDetails(Any.pack(shown.build()))
                .build());
    }

    private static Status.Builder blaming(ErrorReason reason, String field, String message) {
        FieldViolation violation = FieldViolation.newBuilder()
                .setField(Ascii.truncate(field, MAX_FIELD_LENGTH, "..."))
                .setDescription(shorten(message))
                .build();
        return status(reason, violation.getField() + ": " + violation.getDescription())
                .addDetails(Any.pack(
                        BadRequest.newBuilder().addFieldViolations(violation).build()));
    }

    /** An error that lies in the state of things rather than in a field. */
    public static StatusRuntimeException of(ErrorReason reason, String message) {
        return StatusProto.toStatusRuntimeException(
                status(reason, shorten(message)).build());
    }

    public static StatusRuntimeException stopping() {
        return of(ErrorReason.STOPPING, "Heddle is stopping");
    }

    /** Ends a call from an interceptor. */
    public static void close(ServerCall<?, ?> call, StatusRuntimeException error) {
        call.close(error.getStatus(), Objects.requireNonNullElseGet(error.getTrailers(), Metadata::new));
    }

    public static Code codeOf(ErrorReason reason) {
        return switch (reason) {
            case INVALID_REQUEST, AMBIGUOUS_NAME -> Code.INVALID_ARGUMENT;
            case NOT_FOUND -> Code.NOT_FOUND;
            case ALREADY_EXISTS -> Code.ALREADY_EXISTS;
            case NOT_ALLOWED, NOT_MASTER, NOT_DISCOVERED -> Code.FAILED_PRECONDITION;
            case STALE_ETAG, STALE_PAGE_TOKEN -> Code.ABORTED;
            case LIMIT_REACHED, BUSY, SLOW_READER -> Code.RESOURCE_EXHAUSTED;
            case STORE_FAILED, OUTCOME_UNKNOWN, DEVICE_FAILED, STOPPING -> Code.UNAVAILABLE;
            case UNAUTHENTICATED -> Code.UNAUTHENTICATED;
            case PERMISSION_DENIED -> Code.PERMISSION_DENIED;
            case WRONG_METHOD -> Code.UNIMPLEMENTED;
            case INTERNAL, ERROR_REASON_UNSPECIFIED, UNRECOGNIZED -> Code.INTERNAL;
        };
    }

    /** Runs code that may refuse its input, and blames a refusal on a field, or on the etag if that is stale. */
    public static <T> T checking(String field, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (IllegalArgumentException refusal) {
            throw invalid(field, String.valueOf(refusal.getMessage()));
        } catch (RefusedException refusal) {
            throw refused(refusal, field);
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
            return refused(refusal, null);
        }
        if (failure instanceof UnknownOutcomeException unknown) {
            return of(
                    ErrorReason.OUTCOME_UNKNOWN,
                    "the change may or may not have been stored: " + unknown.getMessage()
                            + ". To find out, read the resource from the master, which answers 503 until it knows");
        }
        if (failure instanceof StoreException away) {
            return of(ErrorReason.STORE_FAILED, away.getMessage());
        }
        if ((failure instanceof ExecutionException || failure instanceof CompletionException)
                && failure.getCause() != null) {
            return explain(failure.getCause());
        }
        LOG.error("A call failed", failure);
        return of(ErrorReason.INTERNAL, "Heddle failed to answer; its log has the cause");
    }

    private static Status.Builder status(ErrorReason reason, String message) {
        return Status.newBuilder()
                .setCode(codeOf(reason).value())
                .setMessage(message)
                .addDetails(Any.pack(ErrorInfo.newBuilder()
                        .setReason(reason.name())
                        .setDomain(DOMAIN)
                        .build()));
    }

    static StatusRuntimeException refused(RefusedException refusal, @Nullable String field) {
        String message = refusal.getMessage();
        ErrorReason reason =
                switch (refusal.reason()) {
                    case INVALID -> ErrorReason.INVALID_REQUEST;
                    case NOT_FOUND -> ErrorReason.NOT_FOUND;
                    case ALREADY_EXISTS -> ErrorReason.ALREADY_EXISTS;
                    case NOT_ALLOWED -> ErrorReason.NOT_ALLOWED;
                    case NOT_MASTER -> ErrorReason.NOT_MASTER;
                    case STALE -> ErrorReason.STALE_ETAG;
                    case EXHAUSTED -> ErrorReason.LIMIT_REACHED;
                };
        if (reason == ErrorReason.STALE_ETAG) {
            return of(reason, "etag", message);
        }
        return field == null ? of(reason, message) : of(reason, field, message);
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
