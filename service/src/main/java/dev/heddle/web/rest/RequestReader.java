package dev.heddle.web.rest;

import com.google.api.HttpBody;
import com.google.common.base.Splitter;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.UnsafeByteOperations;
import dev.heddle.web.rpc.Errors;
import dev.heddle.web.rpc.Limits;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.springframework.web.util.UriUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Builds an RPC's request from the body, query and path of an HTTP request, as google/api/http.proto describes. */
final class RequestReader {
    /** A stream resumes after the event whose {@code id} is in this field of its request. */
    private static final String RESUME_FIELD = "after_id";

    /** Ranges and descriptions hold commas too, so {@code Names} takes these apart, knowing which names exist. */
    private static final Set<String> NAME_LISTS = Set.of("nodes", "hosts", "links", "ports");

    private static final Splitter COMMAS = Splitter.on(',').trimResults();
    private static final int MAX_NAME_DEPTH = 8;
    private static final Pattern HEX_ID = Pattern.compile("/0[xX]0*+(\\p{XDigit}*+)$");

    private RequestReader() {}

    static Message read(Route route, HttpServletRequest http) throws IOException {
        Message.Builder request = route.newRequest();
        readBody(route, http, request);
        for (String parameter :
                Splitter.on('&').omitEmptyStrings().split(Objects.requireNonNullElse(http.getQueryString(), ""))) {
            String[] parts = parameter.split("=", 2);
            String name = decode(parts[0], parts[0]);
            set(request, name, parts.length == 2 ? decode(name, parts[1]) : "");
        }
        route.path()
                .values(http.getRequestURI())
                .forEach((field, value) -> set(
                        request, field, Errors.checking(field, () -> UriUtils.decode(value, StandardCharsets.UTF_8))));
        String lastEvent = http.getHeader("Last-Event-ID");
        FieldDescriptor resume = request.getDescriptorForType().findFieldByName(RESUME_FIELD);
        if (lastEvent != null && resume != null) {
            set(request.clearField(resume), RESUME_FIELD, lastEvent);
        }
        return request.build();
    }

    private static void readBody(Route route, HttpServletRequest http, Message.Builder request) throws IOException {
        if (route.body().isEmpty()) {
            if (Bodies.bytes(http, Limits.MAX_JSON_BYTES).length > 0) {
                throw Errors.invalid("body", "this route takes none; give its fields as query parameters");
            }
        } else if (route.body().equals("*")) {
            JsonFields.merge(Bodies.json(http), request, "");
        } else {
            FieldDescriptor field = request.getDescriptorForType().findFieldByName(route.body());
            if (route.takesFile()) {
                request.setField(field, file(http));
            } else {
                JsonFields.set(request, field, Bodies.json(http), field.getName());
            }
        }
    }

    private static HttpBody file(HttpServletRequest http) throws IOException {
        return HttpBody.newBuilder()
                .setContentType(Objects.requireNonNullElse(http.getContentType(), ""))
                .setData(UnsafeByteOperations.unsafeWrap(Bodies.bytes(http, Limits.MAX_REQUEST_BYTES)))
                .build();
    }

    /** Sets the field with a dotted name from text. A body may repeat what the URL says, but not contradict it. */
    private static void set(Message.Builder request, String name, String text) {
        Message.Builder message = request;
        String path = "";
        String[] keys = name.split("\\.", MAX_NAME_DEPTH);
        for (int i = 0; i < keys.length - 1; i++) {
            FieldDescriptor step = JsonFields.find(message.getDescriptorForType(), keys[i], path);
            if (step.isRepeated() || !JsonFields.isNested(step)) {
                throw Errors.invalid(name, "is unknown; " + step.getJsonName() + " has no fields that a URL can set");
            }
            message = message.getFieldBuilder(step);
            path += step.getName() + ".";
        }
        FieldDescriptor field = JsonFields.find(message.getDescriptorForType(), keys[keys.length - 1], path);
        JsonNode value = JsonNodeFactory.instance.stringNode(text);
        if (field.isRepeated()) {
            ArrayNode values = JsonNodeFactory.instance.arrayNode();
            (NAME_LISTS.contains(field.getName()) ? List.of(text) : COMMAS.splitToList(text)).forEach(values::add);
            JsonFields.set(message, field, values, path + field.getName());
        } else if (!(message.getField(field) instanceof String given
                && plain(given).equals(plain(text)))) {
            JsonFields.set(message, field, value, path + field.getName());
        }
    }

    /** Answers pad the numbers in a name, as in {@code 0x0010}, and a URL need not. */
    private static String plain(String name) {
        return HEX_ID.matcher(name).replaceAll(id -> "/0x" + id.group(1).toLowerCase(Locale.ROOT));
    }

    private static String decode(String name, String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException malformed) {
            throw Errors.invalid(name, "has a % without two hexadecimal digits; write a percent sign as %25");
        }
    }
}
