package dev.heddle.app.client;

import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import com.google.rpc.BadRequest;
import com.google.rpc.BadRequest.FieldViolation;
import com.google.rpc.ErrorInfo;
import dev.heddle.api.v1.ErrorReason;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** Ends a client command with one line on standard error, and an exit status. */
public final class CommandFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ExitStatus status;

    public CommandFailure(ExitStatus status, String message) {
        super(message);
        this.status = status;
    }

    public static CommandFailure usage(String message) {
        return new CommandFailure(ExitStatus.USAGE, message);
    }

    static CommandFailure unreachable(String message) {
        return new CommandFailure(ExitStatus.UNREACHABLE, message);
    }

    public ExitStatus status() {
        return status;
    }

    /** Whether the manager itself gave this reason. */
    public static boolean is(StatusRuntimeException error, ErrorReason reason) {
        return info(error)
                .filter(info -> info.getReason().equals(reason.name()))
                .isPresent();
    }

    /** The answer of a call, or nothing if what it names is not there. */
    public static <T> Optional<T> unlessNotFound(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (StatusRuntimeException error) {
            if (is(error, ErrorReason.NOT_FOUND)) {
                return Optional.empty();
            }
            throw error;
        }
    }

    /** Whether the manager finds fault with this field of the request. */
    public static boolean blames(StatusRuntimeException error, String field) {
        return violation(error).stream()
                .anyMatch(violation -> violation.getField().equals(field));
    }

    /** A failed call in the user's terms, who knows flags and not the fields of requests. */
    public static CommandFailure of(StatusRuntimeException error, String server) {
        Status status = error.getStatus();
        if (info(error).isEmpty()) {
            return ofTransport(status, server);
        }
        String message = violation(error)
                .map(violation -> withSubject(violation.getField(), violation.getDescription()))
                .orElse(String.valueOf(status.getDescription()))
                .replace("; ignoreUnknownHosts would", "; --ignore-unknown-hosts would")
                .replace("; set force to", "; give --force to");
        if (is(error, ErrorReason.STOPPING)) {
            return unreachable(message);
        }
        return switch (status.getCode()) {
            case UNAUTHENTICATED ->
                new CommandFailure(
                        ExitStatus.REFUSED,
                        message.replaceFirst("send a token.*", "give a token in HEDDLE_TOKEN or --token-file"));
            case UNAVAILABLE, INTERNAL -> new CommandFailure(ExitStatus.FAILED, message);
            default -> {
                boolean passing = is(error, ErrorReason.BUSY)
                        || is(error, ErrorReason.SLOW_READER)
                        || is(error, ErrorReason.NOT_DISCOVERED)
                        || is(error, ErrorReason.STALE_PAGE_TOKEN);
                yield new CommandFailure(passing ? ExitStatus.FAILED : ExitStatus.REFUSED, message);
            }
        };
    }

    /** Some descriptions, such as "must be from 1 to 15", are sentences only with their field before them. */
    private static String withSubject(String field, String description) {
        if (!description.matches("(?s)(must|is|are|may|has|holds|needs|cannot|names|takes) .*")) {
            return description;
        }
        String last = field.replaceAll("\\[\\d+]", "").replaceFirst(".*\\.", "");
        return "the " + last.replace('_', ' ') + " " + description;
    }

    private static CommandFailure ofTransport(Status status, String server) {
        String cause = status.getCause() == null
                ? status.getDescription()
                : status.getCause().getMessage();
        String why = Objects.requireNonNullElse(cause, status.getCode().name());
        return switch (status.getCode()) {
            case DEADLINE_EXCEEDED -> unreachable(server + " did not answer in time; --timeout allows more");
            case UNAVAILABLE, CANCELLED -> unreachable("lost the connection to " + server + ": " + why);
            case UNIMPLEMENTED ->
                new CommandFailure(
                        ExitStatus.FAILED, server + " does not have this call: it is an older Heddle, or none");
            default -> new CommandFailure(ExitStatus.FAILED, "the call to " + server + " failed: " + why);
        };
    }

    private static Optional<ErrorInfo> info(StatusRuntimeException error) {
        return detail(error, "/google.rpc.ErrorInfo", ErrorInfo.parser());
    }

    private static Optional<FieldViolation> violation(StatusRuntimeException error) {
        return detail(error, "/google.rpc.BadRequest", BadRequest.parser())
                .flatMap(request -> request.getFieldViolationsList().stream().findFirst());
    }

    /** {@link Any#unpack} would build the descriptors, which takes a fifth of a command's time. */
    private static <T> Optional<T> detail(StatusRuntimeException error, String type, Parser<T> parser) {
        for (Any detail : StatusProto.fromStatusAndTrailers(error.getStatus(), error.getTrailers())
                .getDetailsList()) {
            if (detail.getTypeUrl().endsWith(type)) {
                try {
                    return Optional.of(parser.parseFrom(detail.getValue()));
                } catch (InvalidProtocolBufferException damaged) {
                    return Optional.empty();
                }
            }
        }
        return Optional.empty();
    }
}
