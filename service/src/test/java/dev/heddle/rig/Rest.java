package dev.heddle.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A plain HTTP client for a Heddle on loopback. It knows nothing of the contract's classes. */
public record Rest(HttpClient client, String base, Map<String, String> headers) {
    private static final HttpClient PLAIN = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    public record Answer(int status, HttpHeaders headers, String body) {
        /** The body of an answer that must have succeeded. */
        public String text() {
            assertThat(status).as(body).isEqualTo(200);
            return body;
        }

        public JsonNode json() {
            return JsonMapper.shared().readTree(text());
        }

        /** The problem body of an answer that must have failed with this status. */
        public JsonNode problem(int expectedStatus) {
            assertThat(status).as(body).isEqualTo(expectedStatus);
            assertThat(header("Content-Type")).startsWith("application/problem+json");
            return JsonMapper.shared().readTree(body);
        }

        /** The field that the problem blames. */
        public String blamedField(int expectedStatus) {
            return problem(expectedStatus).at("/violations/0/field").asString("");
        }

        public String header(String name) {
            return headers.firstValue(name).orElse("");
        }
    }

    public Rest(String base) {
        this(PLAIN, base, Map.of());
    }

    public Rest withHeader(String name, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(name, value);
        return new Rest(client, base, more);
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    public Answer post(String path, String json) {
        return send("POST", path, json);
    }

    public Answer delete(String path) {
        return send("DELETE", path, "");
    }

    /** A body is sent as JSON, unless a {@code Content-Type} header was given. */
    public Answer send(String method, String path, String body) {
        HttpResponse<String> response = exchange(method, path, body, BodyHandlers.ofString());
        return new Answer(response.statusCode(), response.headers(), response.body());
    }

    /** The items under {@code field} on all pages of a collection. */
    public List<JsonNode> list(String path, String field) {
        List<JsonNode> items = new ArrayList<>();
        String token = "";
        do {
            JsonNode page = get(path + (path.contains("?") ? "&" : "?") + "pageToken=" + token)
                    .json();
            page.required(field).forEach(items::add);
            token = page.required("nextPageToken").asString();
        } while (!token.isEmpty());
        return items;
    }

    /** A body that is not text. */
    public HttpResponse<byte[]> bytes(String path) {
        return exchange("GET", path, "", BodyHandlers.ofByteArray());
    }

    /** Opens a stream. Closing its lines hangs up. */
    public HttpResponse<Stream<String>> stream(String path) {
        return exchange("GET", path, "", BodyHandlers.ofLines());
    }

    private <T> HttpResponse<T> exchange(String method, String path, String body, BodyHandler<T> handler) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(Daemon.PATIENCE)
                .method(method, body.isEmpty() ? BodyPublishers.noBody() : BodyPublishers.ofString(body));
        if (!body.isEmpty()) {
            request.header("Content-Type", "application/json");
        }
        headers.forEach(request::setHeader);
        try {
            return client.send(request.build(), handler);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError(e);
        }
    }
}
