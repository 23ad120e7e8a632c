package dev.heddle.web.rest;

import com.google.common.base.CaseFormat;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.rpc.BadRequest;
import com.google.rpc.BadRequest.FieldViolation;
import com.google.rpc.ErrorInfo;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.NameCandidates;
import dev.heddle.web.rpc.Errors;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** An error as REST tells it: an RFC 9457 problem, with the gRPC code, reason and fields at fault added. */
public record ProblemDetails(
        HttpStatus status,
        ErrorReason reason,
        String detail,
        List<FieldViolation> violations,
        NameCandidates candidates) {
    /** A problem that only HTTP can have, such as a wrong method or media type. */
    public static ProblemDetails of(HttpStatus status, String detail) {
        return new ProblemDetails(status, reasonOf(status), detail, List.of(), NameCandidates.getDefaultInstance());
    }

    /** With fields named as the contract's JSON spells them. */
    public static ProblemDetails of(StatusRuntimeException error) {
        return of(error, ProblemDetails::inJsonSpelling);
    }

    /** With fields named as the error has them. */
    public static ProblemDetails asSpelled(StatusRuntimeException error) {
        return of(error, fault -> fault);
    }

    private static ProblemDetails of(StatusRuntimeException error, UnaryOperator<FieldViolation> spelling) {
        com.google.rpc.Status status = StatusProto.fromStatusAndTrailers(error.getStatus(), error.getTrailers());
        List<FieldViolation> violations = detail(status, BadRequest.class).stream()
                .flatMap(request -> request.getFieldViolationsList().stream())
                .map(spelling)
                .toList();
        String detail = violations.isEmpty()
                ? status.getMessage()
                : violations.get(0).getField() + ": " + violations.get(0).getDescription();
        ErrorReason reason = detail(status, ErrorInfo.class)
                .map(info -> ErrorReason.valueOf(info.getReason()))
                .orElse(ErrorReason.INTERNAL);
        return new ProblemDetails(
                statusOf(Errors.codeOf(reason)),
                reason,
                detail,
                violations,
                detail(status, NameCandidates.class).orElse(NameCandidates.getDefaultInstance()));
    }

    public void writeTo(HttpServletResponse response) throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        if (status == HttpStatus.UNAUTHORIZED) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"Heddle\"");
        }
        if (reason == ErrorReason.BUSY) {
            response.setHeader(HttpHeaders.RETRY_AFTER, "1");
        }
        response.getOutputStream().write((toJson() + "\n").getBytes(StandardCharsets.UTF_8));
    }

    String toJson() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("type", "about:blank")
                .put("title", status.getReasonPhrase())
                .put("status", status.value())
                .put("code", Errors.codeOf(reason).name())
                .put("reason", reason.name())
                .put("detail", detail)
                .put(
                        "message",
                        violations.isEmpty() ? detail : violations.get(0).getDescription())
                .put("field", violations.isEmpty() ? "" : violations.get(0).getField());
        if (reason == ErrorReason.AMBIGUOUS_NAME) {
            candidates.getCandidatesList().forEach(json.putArray("candidates")::add);
            json.put("candidateCount", candidates.getCandidateCount());
        }
        ArrayNode fields = json.putArray("violations");
        violations.forEach(
                fault -> fields.addObject().put("field", fault.getField()).put("description", fault.getDescription()));
        return json.toString();
    }

    private static <T extends Message> Optional<T> detail(com.google.rpc.Status status, Class<T> type) {
        try {
            for (Any detail : status.getDetailsList()) {
                if (detail.is(type)) {
                    return Optional.of(detail.unpack(type));
                }
            }
            return Optional.empty();
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException("this process packed the details itself", impossible);
        }
    }

    private static FieldViolation inJsonSpelling(FieldViolation fault) {
        String field = fault.getField();
        return field.contains("_")
                ? fault.toBuilder()
                        .setField(CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, field))
                        .build()
                : fault;
    }

    /** The mapping that google/rpc/code.proto gives. */
    private static HttpStatus statusOf(Code code) {
        return switch (code) {
            case INVALID_ARGUMENT, FAILED_PRECONDITION, OUT_OF_RANGE -> HttpStatus.BAD_REQUEST;
            case UNAUTHENTICATED -> HttpStatus.UNAUTHORIZED;
            case PERMISSION_DENIED -> HttpStatus.FORBIDDEN;
            case NOT_FOUND -> HttpStatus.NOT_FOUND;
            case ALREADY_EXISTS, ABORTED -> HttpStatus.CONFLICT;
            case RESOURCE_EXHAUSTED -> HttpStatus.TOO_MANY_REQUESTS;
            case UNIMPLEMENTED -> HttpStatus.NOT_IMPLEMENTED;
            case UNAVAILABLE -> HttpStatus.SERVICE_UNAVAILABLE;
            case DEADLINE_EXCEEDED -> HttpStatus.GATEWAY_TIMEOUT;
            case OK, CANCELLED, UNKNOWN, INTERNAL, DATA_LOSS -> HttpStatus.INTERNAL_SERVER_ERROR;
        };
    }

    private static ErrorReason reasonOf(HttpStatus status) {
        return switch (status) {
            case UNAUTHORIZED -> ErrorReason.UNAUTHENTICATED;
            case FORBIDDEN -> ErrorReason.PERMISSION_DENIED;
            case NOT_FOUND -> ErrorReason.NOT_FOUND;
            case METHOD_NOT_ALLOWED, NOT_IMPLEMENTED -> ErrorReason.WRONG_METHOD;
            case CONTENT_TOO_LARGE -> ErrorReason.LIMIT_REACHED;
            case SERVICE_UNAVAILABLE -> ErrorReason.STOPPING;
            default -> status.is4xxClientError() ? ErrorReason.INVALID_REQUEST : ErrorReason.INTERNAL;
        };
    }
}
