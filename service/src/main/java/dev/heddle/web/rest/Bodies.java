package dev.heddle.web.rest;

import dev.heddle.web.rpc.Errors;
import dev.heddle.web.rpc.Limits;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads request bodies within the limits. */
public final class Bodies {
    private static final int MAX_DEPTH = 32;
    private static final Pattern JSON_TYPE =
            Pattern.compile("application/([\\w.-]+\\+)?json\\s*(;.*)?", Pattern.CASE_INSENSITIVE);
    private static final JsonMapper JSON = new JsonMapper(JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build());

    private Bodies() {}

    /** The body as a JSON object. No body is an empty object. */
    public static JsonNode json(HttpServletRequest request) throws IOException {
        byte[] bytes = bytes(request, Limits.MAX_JSON_BYTES);
        if (bytes.length == 0) {
            return JSON.createObjectNode();
        }
        String type = request.getContentType();
        if (type == null || !JSON_TYPE.matcher(type).matches()) {
            throw new ProblemException(
                    HttpStatus.UNSUPPORTED_MEDIA_TYPE, "send the body as JSON, with Content-Type: application/json");
        }
        JsonNode json = parse(bytes);
        if (!json.isObject()) {
            throw Errors.invalid("body", "must be a JSON object");
        }
        return json;
    }

    static byte[] bytes(HttpServletRequest request, int limit) throws IOException {
        if (request.getContentLengthLong() <= limit) {
            byte[] bytes = request.getInputStream().readNBytes(limit + 1);
            if (bytes.length <= limit) {
                return bytes;
            }
        }
        throw new ProblemException(HttpStatus.CONTENT_TOO_LARGE, "the body is over the limit of " + limit + " bytes");
    }

    private static JsonNode parse(byte[] bytes) {
        try {
            return JSON.readTree(bytes);
        } catch (StreamConstraintsException tooMuch) {
            throw Errors.invalid(
                    "body", "nests deeper than " + MAX_DEPTH + " levels, or has an overlong name or number");
        } catch (JacksonException malformed) {
            TokenStreamLocation at = malformed.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            String what = malformed.getOriginalMessage().split(" \\(", 2)[0];
            throw Errors.invalid("body", "is not well-formed JSON" + where + ": " + what);
        }
    }
}
