package dev.heddle.web.rest;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static dev.heddle.rig.LocalHeddle.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rest.Answer;
import dev.heddle.rig.Rpcs;
import dev.heddle.web.rpc.Limits;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.Status.Code;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.JsonNodeFactory;

/** Throws bad input at every route and RPC that is registered, whoever added it. */
class BadInputTest {
    private static final String LEAF = "0x0002c90200000010";
    private static final List<String> TEXTS = List.of(
            "-1",
            "0",
            "99999999999999999999",
            "0x",
            "0xffffffffffffffff",
            " ",
            "a/b[7]",
            "\u0000\n%s${x}",
            "é".repeat(700),
            "NaN");
    private static final List<String> JSON_VALUES = List.of(
            "{}",
            "[]",
            "[[]]",
            "[null]",
            "[{}]",
            "null",
            "true",
            "-1",
            "1e999",
            "2147483647",
            "\"\\ud800\"",
            "[\"?\"]");

    /** Identifiers that exist, so that the other fields of a request are reached. */
    private static final List<String> REAL_IDS = List.of(LEAF, "0xc000");

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final Rest rest = heddle.rest();

    static Stream<Route> routes() {
        return LocalHeddle.shared().server().bean(RouteTable.class).all().stream();
    }

    private static String path(Route route, String id) {
        return Rpcs.path(route, "scratch", id);
    }

    @ParameterizedTest
    @MethodSource("routes")
    void anUnknownParameterIsNamed(Route route) {
        assertThat(rest.send(route.httpMethod(), path(route, LEAF) + "?colour=red", "")
                        .blamedField(400))
                .isEqualTo("colour");
    }

    @ParameterizedTest
    @MethodSource("routes")
    void aBadIdentifierIsRefused(Route route) {
        for (String id : List.of("nonesuch", "-1", "0x12345678901234567", "%C3%A9%20%3Cb%3E", "9".repeat(3000))) {
            if (!route.path().parameters().isEmpty()) {
                assertThat(send(route, Rpcs.path(route, id, id), "").status()).isBetween(400, 404);
            }
            if (route.path().parameters().size() > 1) {
                assertThat(send(route, path(route, id), "").status()).isBetween(200, 404);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("routes")
    void noValueOfAnyParameterIsOurFault(Route route) {
        for (String id : route.path().parameters().size() > 1 ? REAL_IDS : List.of(LEAF)) {
            for (FieldDescriptor field : route.rpc().getInputType().getFields()) {
                for (String text : TEXTS) {
                    send(
                            route,
                            path(route, id) + "?" + field.getJsonName() + "="
                                    + URLEncoder.encode(text, StandardCharsets.UTF_8),
                            "");
                }
            }
        }
    }

    static Stream<Route> routesWithBodies() {
        return routes().filter(route -> !route.body().isEmpty());
    }

    @ParameterizedTest
    @MethodSource("routesWithBodies")
    void noBodyIsOurFault(Route route) {
        List<String> values = new ArrayList<>(JSON_VALUES);
        TEXTS.forEach(
                text -> values.add(JsonNodeFactory.instance.stringNode(text).toString()));
        for (String id : route.path().parameters().size() > 1 ? REAL_IDS : List.of(LEAF)) {
            for (FieldDescriptor field : route.bodyType().getFields()) {
                for (String value : values) {
                    send(route, path(route, id) + dryRun(route), "{\"" + field.getJsonName() + "\": " + value + "}");
                }
            }
        }
    }

    @ParameterizedTest
    @MethodSource("routesWithBodies")
    void aBodyThatIsNoJsonObjectIsRefused(Route route) {
        for (String body : List.of(
                "{", "[]", "7", "{\"a\":1,\"a\":2}", "{} {}", "{'a':1}", "[".repeat(10_000), "\u0000\u0000\u0000{")) {
            String blamed =
                    rest.send(route.httpMethod(), path(route, LEAF), body).blamedField(400);
            if (!route.takesFile()) {
                assertThat(blamed).as(body).isEqualTo("body");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("routes")
    void noFieldOverGrpcIsOurFault(Route route) {
        boolean onlyFlags = route.rpc().getInputType().getFields().stream()
                .allMatch(field -> field.getType() == FieldDescriptor.Type.BOOL);
        boolean needsNothing =
                route.path().parameters().isEmpty() && route.httpMethod().equals("GET");
        assertThat(callOverGrpc(route, route.newRequest()).getCode())
                .isEqualTo(onlyFlags || needsNothing ? Code.OK : Code.INVALID_ARGUMENT);
        for (FieldDescriptor field : route.rpc().getInputType().getFields()) {
            for (Object value : valuesFor(field)) {
                Message.Builder request = route.newRequest();
                route.path().values(path(route, LEAF)).forEach((name, text) -> {
                    FieldDescriptor named = request.getDescriptorForType().findFieldByName(name);
                    if (named != null) {
                        request.setField(named, text);
                    }
                });
                request.setField(field, field.isRepeated() ? List.of(value) : value);

                Status status = callOverGrpc(route, request);

                assertThat(status.getCode())
                        .as("%s of %s", status, request)
                        .isNotIn(Code.INTERNAL, Code.UNKNOWN, Code.UNAVAILABLE);
                if (field.getJavaType() == FieldDescriptor.JavaType.ENUM) {
                    assertThat(status.getCode()).isEqualTo(Code.INVALID_ARGUMENT);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "GET    | /nodes?type=TOASTER            |                       | 400 | type",
                "GET    | /nodes?type=77                 |                       | 400 | type",
                "GET    | /nodes?pageSize=many           |                       | 400 | pageSize",
                "GET    | /nodes?page_size=10001         |                       | 400 | pageSize",
                "GET    | /nodes?pageSize=1&pageSize=2   |                       | 400 | pageSize",
                "GET    | /nodes?pageToken=AAAA          |                       | 400 | pageToken",
                "GET    | /nodes?parent=subnets/other    |                       | 400 | parent",
                "GET    | /nodes?q.x=1                   |                       | 400 | q.x",
                "GET    | /nodes/leaf0                   |                       | 400 | name",
                "GET    | /nodes/0x1                     |                       | 404 | name",
                "GET    | /paths?from=node00000          |                       | 400 | to",
                "GET    | /paths?from=nobody&to=1        |                       | 404 | from",
                "GET    | /nodes                         | {}                    | 400 | body",
                "POST   | /sweeps                        | {\"kind\": \"QUICK\"} | 400 | kind",
                "POST   | /sweeps                        | {\"wait\": \"yes\"}   | 400 | wait",
                "POST   | /sweeps                        | {\"force\": true}     | 400 | force",
                "POST   | /multicastGroups               | {\"mtu\": 1500}       | 400 | multicastGroup.mtu",
                "POST   | /multicastGroups               | {\"mgid\": \"::1\"}   | 400 | multicastGroup.mgid",
                "POST   | /multicastGroups/0xc000:join   | {\"ports\": [1, {}]}  | 400 | ports[1]",
                "POST   | /multicastGroups/0xc000:join   | {\"ports\": [\"x\"]}  | 404 | ports[0]",
                "DELETE | /nodes                         |                       | 405 | ''",
                "GET    | /multicastGroups/0xc000:join   |                       | 405 | ''",
                "GET    | /toasters                      |                       | 404 | ''"
            })
    void aProblemNamesTheField(String method, String path, String body, int status, String field) {
        assertThat(rest.send(method, DEFAULT + path, body == null ? "" : body).blamedField(status))
                .isEqualTo(field);
    }

    @Test
    void aWrongMethodIsToldTheRightOnes() {
        assertThat(rest.send("PUT", DEFAULT + "/sweeps", "").header("Allow")).isEqualTo("GET, POST");
    }

    @Test
    void aFormIsNotTakenForJson() {
        Rest form = rest.withHeader("Content-Type", "application/x-www-form-urlencoded");

        assertThat(form.post(SCRATCH + "/sweeps", "{}")
                        .problem(415)
                        .get("detail")
                        .asString())
                .contains("application/json");
    }

    @Test
    void aBodyPastTheLimitIsRefusedBeforeItIsSent() throws IOException {
        String answer = raw(
                "POST " + SCRATCH + "/sweeps",
                "Content-Type: application/json\r\nContent-Length: " + (Limits.MAX_JSON_BYTES + 1) + "\r\n");

        assertThat(answer).startsWith("HTTP/1.1 413").contains("application/problem+json");
    }

    @ParameterizedTest
    @CsvSource({
        "GET /v1/subnets/a|b, 400",
        "GET /v1/subnets/a%2Fb, 400",
        "GET /v1/subnets/%zz, 400",
        "GET /v1/subnets?pageToken=%zz, 400",
        "GET /v1//subnets, 400",
        "GET //v1/subnets, 400",
        "GET /%761/subnets, 400",
        "GET /x/../v1/subnets, 400",
        "GET /v1/subnets/a;b, 400",
        "BREW /v1/subnets, 400",
        "TRACE /v1/subnets, 405",
        "GET /v1, 404",
        "GET /nonesuch, 404",
        "GET /actuator/env, 404",
        "POST /actuator/prometheus, 405"
    })
    void whatNeverReachesAServiceIsAProblemToo(String request, int status) throws IOException {
        assertThat(raw(request, ""))
                .startsWith("HTTP/1.1 " + status)
                .contains("application/problem+json", "\"status\":" + status);
    }

    /** Whatever the answer is, it is not a failure of ours. */
    private Answer send(Route route, String path, String body) {
        // An event stream that accepts the request would never end; this makes it refuse last of all.
        Rest client = route.answersWithEvents() ? rest.withHeader("Last-Event-ID", "-1") : rest;
        Answer answer = client.send(route.httpMethod(), path, body);
        if (answer.status() != 200) {
            assertThat(answer.problem(answer.status()).get("status").asInt())
                    .as("%s %s: %s", path, body, answer.body())
                    .isBetween(400, 499);
        }
        return answer;
    }

    private static String dryRun(Route route) {
        return route.rpc().getInputType().findFieldByName("validate_only") == null ? "" : "?validateOnly=true";
    }

    private Status callOverGrpc(Route route, Message.Builder request) {
        FieldDescriptor resume = request.getDescriptorForType().findFieldByName("after_id");
        if (resume != null && !request.hasField(resume)) {
            request.setField(resume, 0L);
        }
        return Rpcs.call(heddle.channel(), route.handler().getMethodDescriptor(), new Metadata(), request.build());
    }

    private static List<?> valuesFor(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case STRING ->
                Stream.concat(
                                TEXTS.stream(),
                                Stream.of("subnets/", "subnets/scratch/", "\"%".repeat(50_000), "€".repeat(50_000)))
                        .toList();
            case INT -> List.of(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case LONG -> List.of(Long.MIN_VALUE, Long.MAX_VALUE);
            case DOUBLE -> List.of(Double.NaN, Double.NEGATIVE_INFINITY);
            case ENUM -> List.of(field.getEnumType().findValueByNumberCreatingIfUnknown(77));
            default -> List.of();
        };
    }

    /** For requests that no HTTP client would send. */
    private String raw(String request, String headers) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), heddle.server().httpPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n" + headers + "\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
