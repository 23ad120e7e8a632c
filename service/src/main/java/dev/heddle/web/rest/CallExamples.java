package dev.heddle.web.rest;

import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * An example of each call, for the demo. A call has its {@code parameters}, {@code body} or named {@code bodies}, and {@code note}, and takes the
 * identifiers in its path from a shared list unless it has its own. The calls of a service are in an order in which
 * they work, which operations show as {@code x-order}.
 */
final class CallExamples {
    private final JsonNode identifiers;
    private final JsonNode calls;
    private final List<String> order;

    CallExamples(JsonNode file) {
        identifiers = file.required("identifiers");
        calls = file.required("calls");
        order = List.copyOf(calls.propertyNames());
    }

    void addTo(ObjectNode operation, String rpc) {
        JsonNode call = calls.path(rpc);
        operation.put("x-order", order.indexOf(rpc));
        for (JsonNode parameter : operation.required("parameters")) {
            String name = parameter.required("name").asString();
            JsonNode example = call.path("parameters").path(name);
            if (example.isMissingNode() && parameter.required("in").asString().equals("path")) {
                example = identifiers.path(name);
            }
            if (!example.isMissingNode()) {
                ((ObjectNode) parameter).set("example", example);
            }
        }
        for (JsonNode content : operation.at("/requestBody/content")) {
            ObjectNode type = (ObjectNode) content;
            if (call.has("body")) {
                type.set("example", call.get("body"));
            }
            call.path("bodies")
                    .forEachEntry((name, body) ->
                            type.withObjectProperty("examples").putObject(name).set("value", body));
        }
        if (call.has("note")) {
            operation.put(
                    "description",
                    operation.required("description").asString() + "\n\n"
                            + call.get("note").asString());
        }
    }
}
