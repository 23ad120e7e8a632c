package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Cli;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The packaged jar as a client, of a manager that has TLS, a token and a client certificate. */
class ClientIT {
    private static final String TOKEN = "a-token-of-some-length";

    private static Rig rig;
    private static String rest;
    private static String grpc;

    @BeforeAll
    static void start() {
        rig = new Rig();
        certificate("authority", "");
        certificate("stranger", "");
        for (String name : List.of("server", "admin")) {
            certificate(
                    name,
                    " -CA authority.crt -CAkey authority.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE");
        }
        rig.write("token", TOKEN + "\n");
        rig.write("heddle.yaml", """
                heddle:
                  generate: fattree2:4
                  security:
                    tls-bundle: api
                    tokens: {screen: {secret: %s}}
                    certificates: {admin: operator}
                spring.ssl.bundle.pem.api:
                  keystore: {certificate: "file:server.crt", private-key: "file:server.key"}
                  truststore: {certificate: "file:authority.crt"}
                """.formatted(TOKEN));
        Served heddle = rig.serve("--config", "heddle.yaml").awaitSubnetUp();
        rest = heddle.rest().base();
        grpc = heddle.grpcAddress();
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    @Test
    void aClientLoadsNoSpringAndPrintsOnlyItsAnswer() throws IOException {
        String output = script("""
                export HEDDLE_URL=%s HEDDLE_TOKEN=%s HEDDLE_CA_CERT=authority.crt
                JDK_JAVA_OPTIONS=-Xlog:class+load:file=classes.log heddle status --json 2>errors
                """.formatted(rest, TOKEN));

        assertThat(JsonMapper.shared().readTree(output).get("state").asString()).isEqualTo("MASTER");
        assertThat(Files.readAllLines(rig.folder().resolve("errors"))).allMatch(line -> line.contains("Picked up"));
        // The loader is what runs a jar with jars in it.
        assertThat(Files.readAllLines(rig.folder().resolve("classes.log")).stream()
                        .map(line -> line.split(" +", -1)[1]))
                .contains("io.grpc.ManagedChannel")
                .filteredOn(name -> !name.startsWith("org.springframework.boot.loader."))
                .noneMatch(name -> name.matches("(org.springframework|ch.qos.logback|org.apache).*"));
    }

    @Test
    void aClosedPipeEndsItQuietlyAndAFullDiskDoesNot() {
        String output = script("""
                export HEDDLE_URL=https://%s HEDDLE_TOKEN_FILE=token HEDDLE_CA_CERT=authority.crt
                exec 3> >(:)
                wait $!
                heddle events --follow >&3; echo "status $?"
                heddle nodes >/dev/full; echo "status $?"
                """.formatted(grpc));

        assertThat(output).matches("status 141\nheddle: cannot write to standard output: .*\nstatus 2\n");
    }

    @Test
    void bashCompletesCommandsFlagsAndValues() {
        String output = script("""
                source <(heddle completion bash)
                function=$(complete -p heddle | sed 's/.* -F \\([^ ]*\\) .*/\\1/')
                try() {
                  COMP_WORDS=(heddle "$@") COMP_CWORD=$# COMP_LINE="heddle $*" COMPREPLY=()
                  $function 2>/dev/null
                  echo "${COMPREPLY[*]}"
                }
                try wh
                try partition mo
                try links --b
                try job create --pattern a
                try sweep re
                """);

        assertThat(output.lines()).containsExactly("why what-if whoami", "move", "--bad", "all-to-all", "reroute");
    }

    @Test
    void aTokenHasItsRoleOnEitherPortWithOrWithoutAScheme() {
        for (String url : List.of(rest, rest.replace("https://", ""), grpc, "https://" + grpc)) {
            trusting(url).with("HEDDLE_TOKEN", TOKEN).run("status").ok();
        }
        assertThat(trusting(rest)
                        .with("HEDDLE_TOKEN", TOKEN)
                        .run("drain", "spine0")
                        .error(4))
                .contains("operator");
        assertThat(trusting(rest)
                        .with("HEDDLE_TOKEN", "another-token-as-long")
                        .run("status")
                        .error(4))
                .isEqualTo("the token is not known; give a token in HEDDLE_TOKEN or --token-file");
        assertThat(trusting(rest).run("status").error(4)).contains("HEDDLE_TOKEN");
    }

    @Test
    void aCertificateMakesChangesUnderItsName() {
        assertThat(trusting(rest)
                        .run("sweep", "--cert", file("admin.crt"), "--key", file("admin.key"))
                        .ok())
                .contains("a request by admin");
        assertThat(trusting(rest).run("status", "--cert", file("admin.crt")).error(2))
                .contains("PKCS #8 key");
        assertThat(trusting(grpc)
                        .run("status", "--cert", file("stranger.crt"), "--key", file("stranger.key"))
                        .status())
                .isIn(3, 4);
    }

    @Test
    void aManagerMustProveItsName() {
        for (String url : List.of(rest, "https://" + grpc)) {
            assertThat(Cli.at(url).run("status").error(3)).contains("not to be trusted", "--ca-cert");
            assertThat(Cli.at(url)
                            .run("status", "--ca-cert", file("stranger.crt"))
                            .error(3))
                    .contains("not to be trusted");
            assertThat(trusting(url.replace("127.0.0.1", "localhost"))
                            .run("status")
                            .error(3))
                    .contains("not to be trusted", "localhost");
            assertThat(Cli.at(url.replace("https:", "http:")).run("status").error(3))
                    .endsWith("needs https://");
            assertThat(Cli.at(url.replace("https://", "")).run("status").error(3))
                    .contains("not to be trusted");
        }
    }

    private static Cli trusting(String url) {
        return Cli.at(url).with("HEDDLE_CA_CERT", file("authority.crt"));
    }

    private static String file(String name) {
        return rig.folder().resolve(name).toString();
    }

    private static String script(String text) {
        return rig.bash(text).ok();
    }

    private static void certificate(String name, String more) {
        String command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
                + " -subj /CN=%s -keyout %s.key -out %s.crt".formatted(name, name, name);
        rig.run((command + more).split(" ", -1)).ok();
    }
}
