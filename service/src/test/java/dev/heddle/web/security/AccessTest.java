package dev.heddle.web.security;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DescriptorProtos.MethodOptions.IdempotencyLevel;
import com.google.protobuf.Message;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import dev.heddle.rig.Rpcs;
import dev.heddle.web.rest.Route;
import dev.heddle.web.rest.RouteTable;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.MethodDescriptor.PrototypeMarshaller;
import io.grpc.Status.Code;
import io.grpc.health.v1.HealthGrpc;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ApplicationContext;
import org.springframework.grpc.server.service.GrpcServiceDiscoverer;
import org.springframework.web.servlet.mvc.method.RequestMappingInfoHandlerMapping;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import tools.jackson.databind.JsonNode;

/** Walks every route and RPC that the running server has, with no token, a wrong one, a viewer's, an operator's and confined ones. */
class AccessTest {
    private static final String VIEWER = "a-viewer-token-for-this-test";
    private static final String OPERATOR = "an-operator-token-for-this-test";
    private static final String FOR_JOBS = "a-token-for-jobs-in-this-test";
    private static final String FOR_KEYS = "a-token-for-keys-in-this-test";

    /** All that a confined token may change. Whatever is added to the contract must be closed to it, or listed here. */
    private static final Pattern JOB_CHANGES = Pattern.compile("(Create|Renew|Delete)Job|OptimizeJobs");

    private static final Pattern KEY_CHANGES = Pattern.compile("(Create|Update|Delete)Partition"
            + "|(Add|Remove|Move)PartitionMembers|ReplaceAdapters"
            + "|(Create|Delete|Join|Leave)MulticastGroup|(Create|Renew|Delete)Service");
    private static final Pattern KEY_ROUTES = Pattern.compile("/ufmRest(V3)?/(actions/remove_guids_from_pkey"
            + "|resources/pkeys(/|/add|/hosts|/qos_conf|/nothing(/(guids|hosts)/nothing)?)?)");
    private static final List<String> STRANGERS =
            List.of("", "Bearer " + OPERATOR + "x", "Bearer", "Basic !", "Digest " + OPERATOR, basic(OPERATOR + ":"));

    private static LocalHeddle heddle;

    record Endpoint(String method, String path, AccessRole needs) {}

    @BeforeAll
    static void start() {
        Map<String, String> settings = new HashMap<>(Map.of(
                "heddle.generate",
                "fattree2:4",
                "heddle.security.tokens.grafana.secret",
                VIEWER,
                "heddle.security.tokens.night-shift.secret",
                OPERATOR,
                "heddle.security.tokens.night-shift.role",
                "operator"));
        Map.of("slurm", List.of(FOR_JOBS, "jobs"), "cloud", List.of(FOR_KEYS, "0x1-0x7ffe"))
                .forEach((name, token) -> {
                    settings.put("heddle.security.tokens." + name + ".secret", token.get(0));
                    settings.put("heddle.security.tokens." + name + ".role", "operator");
                    settings.put("heddle.security.tokens." + name + ".scope", token.get(1));
                });
        heddle = new LocalHeddle(settings);
        rest("Bearer " + OPERATOR).post(DEFAULT + "/sweeps", "{\"wait\": true}").json();
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    /** The subnet does not exist, so a caller who is let in changes nothing. */
    static Stream<Endpoint> endpoints() {
        Stream<Endpoint> transcoded = routes().map(
                        route -> new Endpoint(route.httpMethod(), Rpcs.path(route, "nowhere", "1"), roleFor(route)));
        ApplicationContext context =
                heddle.server().bean(RequestMappingHandlerAdapter.class).getApplicationContext();
        Stream<Endpoint> others = context.getBeansOfType(RequestMappingInfoHandlerMapping.class).values().stream()
                .flatMap(mapping -> mapping.getHandlerMethods().keySet().stream())
                .flatMap(info -> info.getPatternValues().stream()
                        .filter(pattern -> !pattern.startsWith("/actuator/health"))
                        .flatMap(pattern -> info.getMethodsCondition().getMethods().stream()
                                .map(method -> new Endpoint(
                                        method.name(),
                                        pattern.replaceAll("\\{[^}]*}", "nothing"),
                                        method.name().equals("GET") && !pattern.contains("smconf")
                                                ? AccessRole.VIEWER
                                                : AccessRole.OPERATOR))));
        return Stream.concat(transcoded, others);
    }

    static Stream<MethodDescriptor<?, ?>> rpcs() {
        return heddle.server().bean(GrpcServiceDiscoverer.class).findServices().stream()
                .flatMap(service -> service.service().bindService().getServiceDescriptor().getMethods().stream())
                .filter(method -> !HealthGrpc.SERVICE_NAME.equals(method.getServiceName()));
    }

    @Test
    void theWalkFindsEveryKindOfEndpoint() {
        assertThat(endpoints())
                .contains(
                        new Endpoint("POST", "/v1/subnets/nowhere/sweeps", AccessRole.OPERATOR),
                        new Endpoint("GET", "/v1/subnets/nowhere/events:watch", AccessRole.VIEWER),
                        new Endpoint("GET", "/ufmRestV3/app/smconf", AccessRole.OPERATOR),
                        new Endpoint("DELETE", "/ufmRest/resources/pkeys/nothing", AccessRole.OPERATOR),
                        new Endpoint("GET", "/actuator/prometheus", AccessRole.VIEWER));
        assertThat(rpcs().map(MethodDescriptor::getServiceName))
                .contains(
                        "heddle.v1.SweepService",
                        "grpc.reflection.v1.ServerReflection",
                        "grpc.reflection.v1alpha.ServerReflection");
    }

    @Test
    void eachCallerIsToldTheChangesThatAreOpenToIt() {
        List<String> changes = routes().filter(route -> roleFor(route) == AccessRole.OPERATOR)
                .map(route -> route.rpc().getName())
                .toList();
        Map.of(
                        VIEWER,
                        Pattern.compile(""),
                        OPERATOR,
                        Pattern.compile(".+"),
                        FOR_JOBS,
                        JOB_CHANGES,
                        FOR_KEYS,
                        KEY_CHANGES)
                .forEach((token, open) -> {
                    JsonNode caller = rest("Bearer " + token).get("/v1/caller").json();
                    assertThat(caller.get("allowedMethods").valueStream().map(JsonNode::asString))
                            .containsExactlyInAnyOrderElementsOf(changes.stream()
                                    .filter(open.asMatchPredicate())
                                    .toList());
                    assertThat(caller.get("role").asString()).isEqualTo(token.equals(VIEWER) ? "VIEWER" : "OPERATOR");
                    assertThat(caller.get("authenticated").asBoolean()).isTrue();
                });
        JsonNode cloud = rest("Bearer " + FOR_KEYS).get("/v1/caller").json();
        assertThat(cloud.get("name").asString()).isEqualTo("cloud");
        assertThat(cloud.at("/partitionKeys/0").asString()).isEqualTo("0x0001-0x7ffe");
    }

    @ParameterizedTest
    @MethodSource("endpoints")
    void noRouteLetsInACallerWithoutItsRole(Endpoint endpoint) {
        for (String stranger : STRANGERS) {
            Rest.Answer answer = rest(stranger).send(endpoint.method(), endpoint.path(), "");
            assertThat(answer.problem(401).get("code").asString()).isEqualTo("UNAUTHENTICATED");
            assertThat(answer.header("WWW-Authenticate")).startsWith("Bearer");
        }
        int asViewer = rest("Bearer " + VIEWER)
                .send(endpoint.method(), endpoint.path(), "")
                .status();
        int asOperator = rest("Bearer " + OPERATOR)
                .send(endpoint.method(), endpoint.path(), "")
                .status();

        assertThat(asOperator).isNotIn(401, 403).isLessThan(500);
        assertThat(asViewer).isEqualTo(endpoint.needs() == AccessRole.VIEWER ? asOperator : 403);

        String rpc = routes().filter(route -> route.httpMethod().equals(endpoint.method())
                        && Rpcs.path(route, "nowhere", "1").equals(endpoint.path()))
                .map(route -> route.rpc().getName())
                .findFirst()
                .orElse("");
        boolean ofKeys = KEY_CHANGES.matcher(rpc).matches()
                || KEY_ROUTES.matcher(endpoint.path()).matches();
        assertThat(rest("Bearer " + FOR_JOBS)
                        .send(endpoint.method(), endpoint.path(), "")
                        .status())
                .isEqualTo(JOB_CHANGES.matcher(rpc).matches() ? asOperator : asViewer);
        assertThat(rest("Bearer " + FOR_KEYS)
                        .send(endpoint.method(), endpoint.path(), "")
                        .status())
                .isEqualTo(ofKeys ? asOperator : asViewer);
    }

    @ParameterizedTest
    @MethodSource("rpcs")
    void noRpcLetsInACallerWithoutItsRole(MethodDescriptor<Message, Message> method) {
        AccessRole needs = method.getFullMethodName().startsWith("grpc.reflection.")
                ? AccessRole.VIEWER
                : routes().filter(route -> route.rpc()
                                .getFullName()
                                .equals(method.getFullMethodName().replace('/', '.')))
                        .map(AccessTest::roleFor)
                        .findFirst()
                        .orElseThrow();

        STRANGERS.forEach(stranger -> assertThat(call(method, stranger)).isEqualTo(Code.UNAUTHENTICATED));
        Code asOperator = call(method, "Bearer " + OPERATOR);
        assertThat(asOperator).isIn(Code.OK, Code.INVALID_ARGUMENT);
        assertThat(call(method, "Bearer " + VIEWER))
                .isEqualTo(needs == AccessRole.VIEWER ? asOperator : Code.PERMISSION_DENIED);
        if (needs == AccessRole.OPERATOR) {
            Map.of(FOR_JOBS, JOB_CHANGES, FOR_KEYS, KEY_CHANGES)
                    .forEach((token, open) -> assertThat(call(method, "Bearer " + token))
                            .isEqualTo(
                                    open.matcher(method.getBareMethodName()).matches()
                                            ? asOperator
                                            : Code.PERMISSION_DENIED));
        }
    }

    @Test
    void aTokenMayComeAsBearerAsABasicPasswordOrBare() {
        for (String header :
                List.of("bearer  " + VIEWER, basic("anyone:" + VIEWER), basic(":" + VIEWER), "Basic " + VIEWER)) {
            assertThat(rest(header).get(DEFAULT).status()).as(header).isEqualTo(200);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"/docs", "/openapi.json", "/actuator/health"})
    void pagesAndProbesNeedNoToken(String path) {
        assertThat(rest("").get(path).status()).isEqualTo(200);
    }

    @Test
    void theGrpcProbeNeedsNoToken() {
        assertThat(call(HealthGrpc.getCheckMethod(), "")).isEqualTo(Code.OK);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/nonesuch",
                "/v1/nonesuch",
                "/actuator",
                "/docs/%2e%2e/v1/subnets",
                "/docs/../v1/subnets",
                "/docs;/../actuator/prometheus"
            })
    void anyOtherPathIsClosed(String path) {
        assertThat(rest("").get(path).status()).isIn(400, 401);
    }

    @ParameterizedTest
    @ValueSource(strings = {"smconf", "smconf/", "smcon%66", "./smconf", "smconf;a", "smconf?a=b"})
    void noSpellingGivesAViewerTheKeys(String path) {
        assertThat(rest("Bearer " + VIEWER).get("/ufmRest/app/" + path).status())
                .isIn(400, 403);
    }

    @Test
    void aUfmClientsChangeNamesItToo() {
        Rest slurm = rest("Basic " + OPERATOR);

        slurm.post("/ufmRestV3/resources/pkeys/add", "{\"pkey\": \"0x77\"}").json();

        assertThat(slurm.get(DEFAULT + "/events?types=CHANGE")
                        .json()
                        .at("/events/0")
                        .toString())
                .contains("0x0077", "\"actor\":\"night-shift\"");
    }

    @Test
    void aChangeIsAnEventThatNamesWhoMadeIt() {
        Rest operator = rest("Bearer " + OPERATOR);

        operator.post(DEFAULT + "/multicastGroups", "{\"mgid\": \"ff12::77\"}").json();

        var event = operator.get(DEFAULT + "/events?types=CHANGE").json().at("/events/0");
        assertThat(event.get("message").asString()).contains("ff12::77");
        assertThat(event.get("actor").asString()).isEqualTo("night-shift");
    }

    private static Stream<Route> routes() {
        return heddle.server().bean(RouteTable.class).all().stream();
    }

    private static AccessRole roleFor(Route route) {
        boolean harmless = route.rpc().getOptions().getIdempotencyLevel() == IdempotencyLevel.NO_SIDE_EFFECTS;
        return route.httpMethod().equals("GET") || harmless ? AccessRole.VIEWER : AccessRole.OPERATOR;
    }

    private static Rest rest(String authorization) {
        return authorization.isEmpty() ? heddle.rest() : heddle.rest().withHeader("Authorization", authorization);
    }

    @SuppressWarnings("unchecked")
    private static Code call(MethodDescriptor<?, ?> method, String authorization) {
        Metadata headers = new Metadata();
        if (!authorization.isEmpty()) {
            headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), authorization);
        }
        Message empty = ((PrototypeMarshaller<Message>) method.getRequestMarshaller()).getMessagePrototype();
        return Rpcs.call(heddle.channel(), (MethodDescriptor<Message, Message>) method, headers, empty)
                .getCode();
    }

    private static String basic(String pair) {
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }
}
