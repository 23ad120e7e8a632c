package dev.heddle.web.rpc;

import static dev.heddle.rig.LocalHeddle.DEFAULT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.KeyFiles;
import dev.heddle.ib.Guid;
import dev.heddle.manager.mkey.KeySecret;
import dev.heddle.rig.Cli;
import dev.heddle.rig.LocalHeddle;
import dev.heddle.rig.Rest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** One Heddle goes from the default keys, by way of a common M_Key, to one for each port. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KeyApiTest {
    private static final String ADMIN = "the-admins-token-for-this-test";
    private static final String SCREEN = "the-screens-token-for-this-test";
    private static final String CONFINED = "the-confined-token-for-this-test";
    private static final String OLD = "1a2b3c4d5e6f7081";
    private static final String SECRET = "9f8e7d6c5b4a3921";
    private static final String PER_PORT = "  m-key: 0x" + SECRET + "\n  m-key-per-port: true\n";
    private static final String BASE = """
            heddle:
              generate: fattree2:4
              security.tokens:
                admin: {secret: %s, role: operator}
                screen: {secret: %s}
                confined: {secret: %s, role: operator, scope: [jobs, 0x100]}
            """.formatted(ADMIN, SCREEN, CONFINED);

    @TempDir
    static Path folder;

    private static LocalHeddle heddle;

    @BeforeAll
    static void start() throws IOException {
        Path file = Files.writeString(folder.resolve("heddle.yaml"), BASE);
        heddle = new LocalHeddle(Map.of("heddle.config", file.toString()));
        as(ADMIN).post(DEFAULT + "/sweeps", "{\"wait\": true}").json();
    }

    @AfterAll
    static void stop() {
        heddle.close();
    }

    @Test
    @Order(1)
    void defaultKeysAreAProblemOnceThereAreTenants() throws IOException {
        assertThat(problems()).isEmpty();
        as(ADMIN)
                .withHeader("Content-Type", "text/plain")
                .post(DEFAULT + "/partitions:import", "blue=0x12 : ALL_CAS=full;")
                .json();
        assertThat(problems()).singleElement().asString().contains("DEFAULT_KEYS", "m-key with", "sm-key", "sa-key");

        reload("  m-key: 0x" + OLD + "\n").json();
        assertThat(problems())
                .singleElement()
                .asString()
                .contains("m-key-protection")
                .doesNotContain("m-key with");
    }

    @Test
    @Order(2)
    void aReloadNeedsTheOldKeyInItsForm() throws IOException {
        for (String careless : List.of(
                PER_PORT,
                PER_PORT + "  previous-m-keys: [0x" + OLD + "]\n",
                PER_PORT + "  previous-m-keys: [0x" + OLD + "/all]\n",
                "  m-key-per-port: 0x" + SECRET + "\n",
                "  m-key: 0x" + OLD + "\n  m-key-per-port: true\n  previous-m-keys: 0x" + OLD + "/common\n")) {
            Rest.Answer refusal = reload(careless);
            assertThat(refusal.status()).isEqualTo(400);
            assertThat(refusal.body()).contains("m-key").doesNotContain(OLD, SECRET);
        }
        assertThat(reload("  m-key: ${A_KEY_THAT_CAME_AFTER_THE_START}\n").body())
                .contains("m-key", "variable", "restart");

        assertThat(reload(PER_PORT + "  previous-m-keys: [0x" + OLD + "/common]\n")
                        .text())
                .doesNotContain(OLD, SECRET);
        assertThat(cli(SCREEN).run("keys").ok())
                .contains("An M_Key for each port, at protection level 1", "14 ports as configured", "can be removed");
        assertThat(as(SCREEN).get("/v1/settings").text()).doesNotContain(OLD, SECRET);
        reload(PER_PORT).json();
    }

    @Test
    @Order(3)
    void onlyAnOperatorGetsTheKeys() throws IOException {
        Path saved = Files.createDirectory(folder.resolve("saved"));
        for (String token : List.of(SCREEN, CONFINED)) {
            assertThat(as(token)
                            .post(DEFAULT + "/keyFiles/guid2mkey:download", "{}")
                            .status())
                    .isEqualTo(403);
            assertThat(as(token).get("/ufmRest/app/smconf").status()).isEqualTo(403);
            assertThat(cli(token).run("keys", "--save", saved.toString()).status())
                    .isNotZero();
        }
        assertThat(saved).isEmptyDirectory();

        cli(ADMIN).run("keys", "--save", saved.toString()).ok();
        Map<Guid, Long> keys = KeyFiles.readKeys(saved.resolve("guid2mkey"));
        KeySecret secret = KeySecret.perPort(Guid.parse(SECRET).value());

        assertThat(keys).hasSize(14).allSatisfy((port, key) -> assertThat(key).isEqualTo(secret.keyOf(port)));
        assertThat(KeyFiles.readNeighbors(saved.resolve("neighbors"))).hasSize(2 * 16);
        assertThat(Files.getPosixFilePermissions(saved.resolve("guid2mkey")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(as(ADMIN)
                        .get("/ufmRest/app/smconf")
                        .json()
                        .get("m_key_per_port")
                        .asBoolean())
                .isTrue();
        as(ADMIN).get("/ufmRest/app/smconf").json();
        assertThat(as(SCREEN).list(DEFAULT + "/events?types=M_KEYS_EXPORTED&actors=admin", "events"))
                .as("a client that polls is named once")
                .filteredOn(event -> event.get("message").asString().contains("smconf"))
                .hasSize(1);
        assertThat(as(SCREEN).get(DEFAULT + "/events").text())
                .contains("M_KEYS_EXPORTED")
                .doesNotContain(OLD, SECRET)
                .doesNotContain(keys.values().stream().map(Long::toHexString).toList());
    }

    private static List<JsonNode> problems() {
        return List.copyOf(as(SCREEN).get(DEFAULT).json().get("problems").values());
    }

    private static Rest.Answer reload(String keys) throws IOException {
        Files.writeString(folder.resolve("heddle.yaml"), BASE + keys);
        return as(ADMIN).post("/v1/settings:reload", "{}");
    }

    private static Cli cli(String token) {
        return Cli.of(heddle).with("HEDDLE_TOKEN", token);
    }

    private static Rest as(String token) {
        return heddle.rest().withHeader("Authorization", "Bearer " + token);
    }
}
