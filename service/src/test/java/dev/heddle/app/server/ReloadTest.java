package dev.heddle.app.server;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import dev.heddle.api.v1.EventServiceGrpc;
import dev.heddle.api.v1.WatchEventsRequest;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** One running Heddle, whose files change. Each test leaves it with the first configuration. */
class ReloadTest {
    private static final String ADMIN = "the-admins-token-for-this-test";
    private static final String SCREEN = "the-screens-token-for-this-test";
    private static final String FRESH = "a-token-that-comes-with-a-reload";
    private static final String RAIL = "/v1/subnets/rail2";
    private static final String FIRST = """
            heddle:
              generate: fattree2:4
              sm-key: 0x5ec2e7
              subnets.rail2.generate: fattree2:4
              security.tokens:
                admin: {secret: %s, role: operator}
                screen: {secret: %s}
            """.formatted(ADMIN, SCREEN);

    @TempDir
    static Path folder;

    private static LocalHeddle heddle;
    private static Rest admin;

    @BeforeAll
    static void start() throws IOException {
        Path file = Files.writeString(folder.resolve("heddle.yaml"), FIRST);
        heddle = new LocalHeddle(Map.of("heddle.config", file.toString(), "heddle.survey-interval", "90s"));
        admin = as(ADMIN);
        for (String subnet : List.of(DEFAULT, RAIL)) {
            admin.post(subnet + "/sweeps", "{\"wait\": true}").json();
        }
    }

    @AfterEach
    void putBack() throws IOException {
        assertThat(reload(FIRST).json().get("pendingRestart")).isEmpty();
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    @Test
    void theSettingsAreShownWithTheirSourcesAndWithoutSecrets() {
        Rest.Answer answer = as(SCREEN).get("/v1/settings");

        assertThat(answer.text()).doesNotContain(ADMIN, SCREEN, "5ec2e7");
        assertThat(answer.json().get("version").asString()).isNotEmpty();
        assertThat(setting("heddle.generate"))
                .isEqualTo("fattree2:4 FILE " + folder.resolve("heddle.yaml") + ", line 2 true");
        assertThat(setting("heddle.sweep-interval")).isEqualTo("10s DEFAULT  false");
        assertThat(setting("heddle.bad-links.window")).endsWith("s DEFAULT  false");
        assertThat(setting("heddle.subnets.rail2.survey-interval")).isEqualTo("90s COMMAND_LINE  false");
        assertThat(setting("heddle.security.tokens.admin.secret")).startsWith("(secret) FILE");
    }

    @Test
    void anUnchangedFileChangesNothing() throws IOException {
        assertThat(reload("# A remark.\n" + FIRST).json().values()).allMatch(JsonNode::isEmpty);
    }

    @Test
    void anEngineReroutesEverySubnetThatInheritsIt() throws IOException {
        JsonNode done = reload(FIRST + "  engine: updn\n").json();

        assertThat(changes(done, "applied"))
                .containsExactly("heddle.engine: auto > updn", "heddle.subnets.rail2.engine: auto > updn");
        assertThat(done.get("reroutedSubnets")).hasSize(2);
        assertThat(admin.get("/v1/" + done.at("/sweeps/0").asString())
                        .json()
                        .get("kind")
                        .asString())
                .isEqualTo("REROUTE");
        assertThat(List.of(engine(DEFAULT), engine(RAIL))).containsOnly("updn");
        assertThat(lastEvent("CHANGE")).contains("heddle.engine from auto to updn", "\"actor\":\"admin\"");
    }

    @Test
    void anEngineOrATableThatLeavesNoRoomForTheQosPolicyIsRefused() throws IOException {
        admin.post(DEFAULT + "/qosPolicy:import", "qos-ulps\ndefault : 1\nend-qos-ulps\n")
                .json();
        try {
            assertThat(reload(FIRST + "  engine: nue\n").problem(400).toString())
                    .contains("gives SL 1", "nue needs the SL");
            assertThat(reload(FIRST + "  qos.all.sl2vl: \"0,15\"\n")
                            .problem(400)
                            .toString())
                    .contains("VL 15");
            assertThat(engine(DEFAULT)).isEqualTo("ftree");

            reload(FIRST + "  qos.all.sl2vl: \"0,3\"\n").json();
            admin.post(DEFAULT + "/sweeps", "{\"wait\": true}").json();
            JsonNode path =
                    admin.get(DEFAULT + "/paths?from=node00000&to=node00007").json();
            assertThat(path.get("hops"))
                    .map(hop -> hop.get("virtualLane").asInt())
                    .containsOnly(3);
        } finally {
            admin.post(DEFAULT + "/qosPolicy:clear", "{}").json();
        }
    }

    @Test
    void validationSaysTheSameAndChangesNothing() throws IOException {
        write(FIRST.replace(SCREEN, FRESH) + "  engine: updn\n  lmc: 1\n");
        JsonNode tried =
                admin.post("/v1/settings:reload", "{\"validateOnly\": true}").json();

        assertThat(engine(DEFAULT)).isEqualTo("ftree");
        assertThat(as(SCREEN).get("/v1/settings").json().get("pendingRestart")).isEmpty();
        JsonNode done = admin.post("/v1/settings:reload", "{}").json();
        for (String field : List.of("applied", "pendingRestart", "reroutedSubnets")) {
            assertThat(tried.get(field)).isNotEmpty().isEqualTo(done.get(field));
        }
    }

    @Test
    void filesThatSettingsNameAreReadAgain() throws IOException {
        String guid =
                admin.get(DEFAULT + "/switches").json().at("/switches/0/guid").asString();
        Path names = Files.writeString(folder.resolve("names"), guid + " \"first\"\n");
        String config = FIRST + "  node-name-map: " + names + "\n";
        reload(config).json();

        Files.writeString(names, guid + " \"second\"\n");

        assertThat(changes(reload(config).json(), "applied"))
                .singleElement()
                .asString()
                .startsWith("heddle.node-name-map");
        assertThat(admin.get(DEFAULT + "/nodes/" + guid)
                        .json()
                        .get("description")
                        .asString())
                .isEqualTo("second");
    }

    @Test
    void aFaultInOneSubnetChangesNothingAnywhere() throws IOException {
        Rest.Answer refused =
                reload(FIRST.replace(SCREEN, FRESH) + "  engine: updn\n  subnets.rail2.root-guid-file: missing\n");

        assertThat(refused.problem(400).get("detail").asString()).contains("subnet rail2", "missing");
        assertThat(engine(DEFAULT)).isEqualTo("ftree");
        assertThat(as(FRESH).get(DEFAULT).status()).isEqualTo(401);
        assertThat(as(SCREEN).get("/v1/settings").json().get("reloadError").asString())
                .contains("missing");
        assertThat(lastEvent("RELOAD_FAILED")).contains("missing");
        assertThat(admin.get("/actuator/prometheus").text()).contains("heddle_settings_reload_failed 1");

        reload(FIRST).json();
        assertThat(admin.get("/actuator/prometheus").text()).contains("heddle_settings_reload_failed 0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "heddle: {generate: 'fattree2:4'}"})
    void theApiIsNeverOpened(String config) throws IOException {
        assertThat(reload(config).problem(400).get("detail").asString()).contains("would open the API");
        assertThat(heddle.rest().get(DEFAULT).status()).isEqualTo(401);
    }

    @Test
    void whatNeedsARestartStaysAndStaysListed() throws IOException {
        String config = FIRST.replace("0x5ec2e7", "0xfeed1").replace("rail2", "rail3")
                + "  database-url: jdbc:postgresql://127.0.0.1:1/heddle?user=a&password=hunter2\n"
                + "server.ssl.key-password: hunter3\n";
        reload(config).json();
        Rest.Answer again = reload(config);

        assertThat(again.json().get("applied")).isEmpty();
        assertThat(changes(again.json(), "pendingRestart"))
                .containsExactlyInAnyOrder(
                        "heddle.database-url:  > jdbc:postgresql://127.0.0.1:1/heddle?(secret)",
                        "heddle.sm-key: (secret) > (secret)",
                        "server.ssl.key-password:  > (not shown)",
                        "heddle.subnets.rail2: a subnet > ",
                        "heddle.subnets.rail3:  > a subnet");
        assertThat(admin.get("/v1/settings").json().get("pendingRestart")).hasSize(5);
        assertThat(lastEvent("RESTART_NEEDED"))
                .contains("heddle.sm-key replaced")
                .doesNotContain("feed1", "hunter");
        assertThat(admin.get("/actuator/prometheus").text()).contains("heddle_settings_pending_restart 5");
        assertThat(engine(RAIL)).isEqualTo("ftree");
    }

    @Test
    void aRevokedTokenLosesItsStreamsAndOthersKeepTheirs() throws IOException {
        Iterator<String> overRest =
                as(SCREEN).stream(DEFAULT + "/events:watch").body().iterator();
        Iterator<dev.heddle.api.v1.Event> overGrpc = watch(SCREEN);
        Iterator<dev.heddle.api.v1.Event> others = watch(ADMIN);

        assertThat(reload(FIRST.replace(SCREEN, FRESH)).text()).doesNotContain(SCREEN, FRESH);

        assertThat(String.join("\n", ImmutableList.copyOf(overRest)))
                .contains("UNAUTHENTICATED")
                .doesNotContain("reloaded");
        assertThatThrownBy(() -> Iterators.size(overGrpc))
                .satisfies(
                        end -> assertThat(Status.fromThrowable(end).getCode()).isEqualTo(Status.Code.UNAUTHENTICATED));
        assertThat(as(SCREEN).get(DEFAULT).status()).isEqualTo(401);
        assertThat(as(FRESH).get(DEFAULT).status()).isEqualTo(200);
        admin.post(DEFAULT + "/multicastGroups", "{\"mgid\": \"ff12::99\"}").json();
        assertThat(Iterators.any(others, event -> event.getMessage().contains("ff12::99")))
                .isTrue();
    }

    @Test
    void aLogLevelComesAndGoes() throws IOException {
        org.slf4j.Logger logger = LoggerFactory.getLogger("org.example.quiet");

        reload(FIRST + "logging.level.org.example: debug\n").json();
        assertThat(logger.isDebugEnabled()).isTrue();

        reload(FIRST).json();
        assertThat(logger.isInfoEnabled()).isFalse();
    }

    /** Returns once the stream is open. */
    private static Iterator<dev.heddle.api.v1.Event> watch(String token) {
        Metadata headers = new Metadata();
        headers.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Bearer " + token);
        var events = EventServiceGrpc.newBlockingStub(heddle.channel())
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers))
                .withDeadlineAfter(Daemon.PATIENCE)
                .watchEvents(WatchEventsRequest.newBuilder()
                        .setParent("subnets/default")
                        .setAfterId(0)
                        .build());
        events.next();
        return events;
    }

    private static Rest.Answer reload(String config) throws IOException {
        write(config);
        return admin.post("/v1/settings:reload", "{\"wait\": true}");
    }

    private static void write(String config) throws IOException {
        Files.writeString(folder.resolve("heddle.yaml"), config);
    }

    private static List<String> changes(JsonNode answer, String field) {
        return answer.get(field)
                .valueStream()
                .map(change -> change.get("key").asString() + ": "
                        + change.get("oldValue").asString() + " > "
                        + change.get("newValue").asString())
                .toList();
    }

    private static String setting(String key) {
        JsonNode found = admin.get("/v1/settings")
                .json()
                .get("settings")
                .valueStream()
                .filter(setting -> setting.get("key").asString().equals(key))
                .findFirst()
                .orElseThrow();
        return Stream.of("value", "source", "place", "needsRestart")
                .map(field -> found.get(field).asString())
                .collect(Collectors.joining(" "));
    }

    private static String lastEvent(String type) {
        return admin.get(DEFAULT + "/events?types=" + type)
                .json()
                .at("/events/0")
                .toString();
    }

    private static String engine(String subnet) {
        return admin.get(subnet).json().get("engine").asString();
    }

    private static Rest as(String token) {
        return heddle.rest().withHeader("Authorization", "Bearer " + token);
    }
}
