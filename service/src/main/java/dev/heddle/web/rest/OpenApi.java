package dev.heddle.web.rest;

import com.google.api.FieldBehavior;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.heddle.api.v1.ErrorReason;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The OpenAPI document of a set of routes, in the words of the .proto files. */
final class OpenApi {
    private final ProtoComments comments = new ProtoComments();
    private final ObjectNode document = read("openapi-skeleton.json");
    private final CallExamples examples = new CallExamples(read("openapi-examples.json"));
    private final Schemas schemas = new Schemas(comments, document.withObject("/components/schemas"));
    private final Map<String, Integer> bindingsOfRpc = new HashMap<>();

    private OpenApi() {}

    static String describe(List<Route> routes) {
        OpenApi api = new OpenApi();
        routes.stream()
                .map(route -> route.rpc().getService())
                .distinct()
                .sorted(Comparator.comparing(ServiceDescriptor::getName))
                .forEach(api::addTag);
        routes.forEach(api::addOperation);
        api.addReasons();
        return api.document.toPrettyString();
    }

    /** What no descriptor says: the title, the error body, the credentials and the examples. */
    private static ObjectNode read(String resource) {
        try (InputStream in = new ClassPathResource(resource, OpenApi.class).getInputStream()) {
            return (ObjectNode) JsonMapper.shared().readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void addReasons() {
        EnumDescriptor reasons = ErrorReason.getDescriptor();
        document.withObject("/components/schemas/HttpProblem/properties/reason")
                .put("description", comments.of(reasons) + schemas.describeValues(reasons));
    }

    private void addTag(ServiceDescriptor service) {
        document.withArrayProperty("tags")
                .addObject()
                .put("name", service.getName())
                .put("description", comments.of(service));
    }

    private void addOperation(Route route) {
        String comment = comments.of(route.rpc());
        int binding = bindingsOfRpc.merge(route.rpc().getName(), 1, Integer::sum);
        ObjectNode operation = document.withObjectProperty("paths")
                .withObjectProperty(route.path().toString())
                .putObject(route.httpMethod().toLowerCase(Locale.ROOT))
                .put("operationId", route.rpc().getName() + (binding == 1 ? "" : binding))
                .put("summary", comment.split("(?<=\\.)\\s", 2)[0].replace('\n', ' '))
                .put("description", comment);
        operation.putArray("tags").add(route.rpc().getService().getName());
        addParameters(route, operation.putArray("parameters"));
        if (!route.body().isEmpty()) {
            addBody(route, operation.putObject("requestBody").putObject("content"));
        }
        ObjectNode responses = operation.putObject("responses");
        addAnswer(route, responses.putObject("200"));
        responses.putObject("default").put("$ref", "#/components/responses/Problem");
        examples.addTo(operation, route.rpc().getName());
    }

    private void addParameters(Route route, ArrayNode parameters) {
        for (String name : route.path().parameters()) {
            ObjectNode parameter =
                    parameters.addObject().put("name", name).put("in", "path").put("required", true);
            parameter.set("schema", Schemas.type("string"));
        }
        for (FieldDescriptor field : route.rpc().getInputType().getFields()) {
            boolean elsewhere = route.body().equals("*")
                    || route.body().equals(field.getName())
                    || route.path().fields().contains(field.getName());
            if (!elsewhere && !JsonFields.isNested(field)) {
                parameters
                        .addObject()
                        .put("name", field.getJsonName())
                        .put("in", "query")
                        .put("required", Schemas.is(field, FieldBehavior.REQUIRED))
                        .put("description", schemas.describe(field))
                        .set("schema", schemas.of(field));
            }
        }
    }

    private void addBody(Route route, ObjectNode content) {
        if (route.takesFile()) {
            content.putObject(MediaType.TEXT_PLAIN_VALUE).set("schema", Schemas.type("string"));
        } else {
            ObjectNode schema = route.body().equals("*")
                    ? schemas.object(route.bodyType(), route.path().fields())
                    : schemas.reference(route.bodyType());
            content.putObject(MediaType.APPLICATION_JSON_VALUE).set("schema", schema);
        }
    }

    private void addAnswer(Route route, ObjectNode answer) {
        ObjectNode content = answer.putObject("content");
        if (route.answersWithFile()) {
            answer.put("description", "A plain file.");
            content.putObject(MediaType.ALL_VALUE).set("schema", Schemas.type("string"));
        } else {
            boolean events = route.answersWithEvents();
            answer.put("description", events ? "Server-sent events, each with this as its data." : "The answer.");
            content.putObject(events ? MediaType.TEXT_EVENT_STREAM_VALUE : MediaType.APPLICATION_JSON_VALUE)
                    .set("schema", schemas.reference(route.rpc().getOutputType()));
        }
    }
}
