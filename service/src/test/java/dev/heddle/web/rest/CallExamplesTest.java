package dev.heddle.web.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Runs the examples of {@code /docs} on the demo, from the top of the page to its end. */
class CallExamplesTest {
    private record Call(String method, String path, JsonNode operation) {
        String name() {
            return operation.get("operationId").asString();
        }

        String url() {
            String url = path;
            List<String> query = new ArrayList<>();
            for (JsonNode parameter : operation.get("parameters")) {
                String name = parameter.get("name").asString();
                JsonNode example = parameter.path("example");
                assertThat(example.isMissingNode() && parameter.get("required").asBoolean())
                        .as("%s lacks an example of %s", name(), name)
                        .isFalse();
                if (parameter.get("in").asString().equals("path")) {
                    url = url.replace("{" + name + "}", URLEncoder.encode(example.asString(), UTF_8));
                } else if (!example.isMissingNode()) {
                    (example.isArray() ? example.valueStream() : Stream.of(example))
                            .forEach(value -> query.add(name + "=" + URLEncoder.encode(value.asString(), UTF_8)));
                }
            }
            return url + "?" + String.join("&", query);
        }

        List<Rest.Answer> send(Rest rest) {
            if (!operation.has("requestBody")) {
                return List.of(rest.send(method, url(), ""));
            }
            var content =
                    operation.at("/requestBody/content").properties().iterator().next();
            List<JsonNode> bodies = content.getValue().has("examples")
                    ? content.getValue().get("examples").findValues("value")
                    : List.of(content.getValue().required("example"));
            return bodies.stream()
                    .map(body -> rest.withHeader("Content-Type", content.getKey())
                            .send(method, url(), body.isString() ? body.asString() : body.toString()))
                    .toList();
        }
    }

    @Test
    void everyExampleWorksOnTheDemoInThePagesOrderAndLeavesItHealthy() {
        try (LocalHeddle demo = new LocalHeddle(Map.of())) {
            demo.sweep(LocalHeddle.DEFAULT);
            Rest rest = demo.rest();
            JsonNode document = rest.get("/openapi.json").json();
            assertThat(document.get("tags").findValuesAsString("name")).isSorted();
            List<Call> calls = calls(document);
            assertThat(calls).hasSameSizeAs(demo.server().bean(RouteTable.class).all());

            SoftAssertions.assertSoftly(softly -> calls.forEach(call -> {
                softly.assertThat(call.operation().get("x-order").asInt())
                        .as("%s in openapi-examples.json", call.name())
                        .isNotNegative();
                if (call.name().equals("WatchEvents")) {
                    try (Stream<String> lines = rest.stream(call.url()).body()) {
                        softly.assertThat(lines.anyMatch(line -> line.startsWith("data: ")))
                                .isTrue();
                    }
                } else {
                    // Nothing can put another adapter into the demo, as that example says.
                    call.send(rest)
                            .forEach(answer -> softly.assertThat(answer.status())
                                    .as("%s: %.300s", call.name(), answer.body())
                                    .isEqualTo(call.name().equals("ReplaceAdapters") ? 404 : 200));
                }
            }));

            JsonNode health = rest.get(LocalHeddle.DEFAULT + "/health").json();
            assertThat(health.get("level").asString()).as(health.toString()).isEqualTo("HEALTHY");
        }
    }

    private static List<Call> calls(JsonNode document) {
        return document.get("paths").properties().stream()
                .flatMap(path -> path.getValue().properties().stream()
                        .map(method ->
                                new Call(method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue())))
                .sorted(Comparator.comparing(
                                (Call call) -> call.operation().at("/tags/0").asString())
                        .thenComparing(call -> call.operation().get("x-order").asInt()))
                .toList();
    }
}
