package dev.heddle.rest;

import com.google.common.base.CaseFormat;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.rpc.BadRequest;
import com.google.rpc.BadRequest.FieldViolation;
import io.grpc.Status.Code;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** An error as REST tells it: an RFC 9457 problem, with the gRPC code and the fields at fault as further members. */
public record Problem(HttpStatus status, Code code, String detail, List<FieldViolation> violations) {
    /** A problem that only HTTP can have, such as a wrong method or media type. */
    public static Problem of(HttpStatus status, String detail) {
        return new Problem(status, codeOf(status), detail, List.of());
    }

    /** With fields named as the contract's JSON spells them. */
    public static Problem of(StatusRuntimeException error) {
        return of(error, Problem::inJsonSpelling);
    }

    /** With fields named as the error has them. */
    public static Problem asSpelled(StatusRuntimeException error) {
        return of(error, fault -> fault);
    }

    private static Problem of(StatusRuntimeException error, UnaryOperator<FieldViolation> spelling) {
        com.google.rpc.Status status = StatusProto.fromStatusAndTrailers(error.getStatus(), error.getTrailers());
        List<FieldViolation> violations =
                violationsIn(status.getDetailsList()).stream().map(spelling).toList();
        String detail = violations.isEmpty()
                ? status.getMessage()
                : violations.get(0).getField() + ": " + violations.get(0).getDescription();
        Code code = error.getStatus().getCode();
        return new Problem(statusOf(code), code, detail, violations);
    }

    public void writeTo(HttpServletResponse response) throws IOException {
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        if (status == HttpStatus.UNAUTHORIZED) {
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"Heddle\"");
        }
        response.getOutputStream().write((toJson() + "\n").getBytes(StandardCharsets.UTF_8));
    }

    String toJson() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("type", "about:blank")
                .put("title", status.getReasonPhrase())
                .put("status", status.value())
                .put("code", code.name())
                .put("detail", detail);
        ArrayNode fields = json.putArray("violations");
        violations.forEach(
                fault -> fields.addObject().put("field", fault.getField()).put("description", fault.getDescription()));
        return json.toString();
    }

    private static List<FieldViolation> violationsIn(List<Any> details) {
        List<FieldViolation> violations = new ArrayList<>();
        try {
            for (Any detail : details) {
                if (detail.is(BadRequest.class)) {
                    violations.addAll(detail.unpack(BadRequest.class).getFieldViolationsList());
                }
            }
        } catch (InvalidProtocolBufferException impossible) {
            throw new IllegalStateException("this process packed the details itself", impossible);
        }
        return violations;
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

    private static Code codeOf(HttpStatus status) {
        return switch (status) {
            case UNAUTHORIZED -> Code.UNAUTHENTICATED;
            case FORBIDDEN -> Code.PERMISSION_DENIED;
            case NOT_FOUND -> Code.NOT_FOUND;
            case METHOD_NOT_ALLOWED, NOT_IMPLEMENTED -> Code.UNIMPLEMENTED;
            case CONTENT_TOO_LARGE -> Code.RESOURCE_EXHAUSTED;
            case SERVICE_UNAVAILABLE -> Code.UNAVAILABLE;
            default -> status.is4xxClientError() ? Code.INVALID_ARGUMENT : Code.INTERNAL;
        };
    }
}
