package dev.heddle.web.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Both ports under TLS, called by curl and grpcurl with certificates that OpenSSL made. */
class TlsIT {
    private static final String TOKEN = "a-viewer-token-for-this-test";
    private static final String SWEEP = "{\"parent\": \"subnets/default\", \"kind\": \"LIGHT\"}";

    private static Rig rig;
    private static Served heddle;

    @BeforeAll
    static void start() {
        rig = new Rig();
        certificate("authority", "authority");
        for (String name : List.of("server", "admin.example", "screen", "slurm.example", "unlisted")) {
            certificate(
                    name,
                    name,
                    "-CA",
                    "authority.crt",
                    "-CAkey",
                    "authority.key",
                    "-addext",
                    "subjectAltName=IP:127.0.0.1",
                    "-addext",
                    "basicConstraints=CA:FALSE");
        }
        certificate("selfmade", "admin.example");
        rig.write("heddle.yaml", """
                heddle:
                  generate: fattree2:4
                  security:
                    tls-bundle: api
                    tokens:
                      prometheus: {secret: %s}
                    certificates:
                      admin.example: operator
                      screen: viewer
                      slurm.example: operator
                    certificate-scopes:
                      slurm.example: [jobs]
                spring.ssl.bundle.pem.api:
                  keystore: {certificate: "file:server.crt", private-key: "file:server.key"}
                  truststore: {certificate: "file:authority.crt"}
                """.formatted(TOKEN));
        heddle = rig.serve("--config", "heddle.yaml").awaitSubnetUp();
    }

    @AfterAll
    static void stop() throws IOException {
        rig.close();
    }

    @Test
    void anOperatorsCertificateMakesChangesUnderItsName() {
        assertThat(curl("admin.example", "/sweeps", "--json", SWEEP)).contains("a request by admin.example");
        assertThat(grpcurl("admin.example")).contains("a request by admin.example");
    }

    @Test
    void aViewersCertificateOnlyReads() {
        assertThat(curl("screen", "")).contains("\"MASTER\"");
        assertThat(curl("screen", "/sweeps", "--json", SWEEP)).contains("PERMISSION_DENIED");
        assertThat(grpcurl("screen")).contains("PermissionDenied");
    }

    @Test
    void aConfinedCertificateChangesOnlyWhatItsScopeHas() {
        assertThat(curl("slurm.example", "/jobs:optimize", "--json", "{}")).contains("gains");
        assertThat(curl("slurm.example", "/sweeps", "--json", SWEEP)).contains("outside the caller's scope (jobs)");
        assertThat(grpcurl("slurm.example")).contains("PermissionDenied");
    }

    @Test
    void aCertificateWithoutARoleGetsNothing() {
        assertThat(curl("unlisted", "")).contains("UNAUTHENTICATED", "'unlisted' has no role");
        assertThat(grpcurl("unlisted")).contains("Unauthenticated");
    }

    @Test
    void theRightNameFromAnotherAuthorityGetsNothing() {
        assertThat(curl("selfmade", "")).doesNotContain("MASTER").containsAnyOf("curl: (", "UNAUTHENTICATED");
        assertThat(grpcurl("selfmade"))
                .doesNotContain("a request by")
                .containsAnyOf("Failed to dial", "Unauthenticated");
    }

    @Test
    void aTokenNeedsNoCertificate() {
        assertThat(heddle.rest().base()).startsWith("https://");
        assertThat(rig.run(
                                "curl",
                                "-sS",
                                "--noproxy",
                                "*",
                                "--cacert",
                                "authority.crt",
                                "--oauth2-bearer",
                                TOKEN,
                                heddle.rest().base() + "/actuator/prometheus")
                        .ok())
                .contains("heddle_subnet_up");
        assertThat(rig.run(
                                "grpcurl",
                                "-cacert",
                                "authority.crt",
                                "-H",
                                "authorization: Bearer " + TOKEN,
                                heddle.grpcAddress(),
                                "list")
                        .ok())
                .contains("heddle.v1.SweepService");
    }

    private static String curl(String client, String path, String... more) {
        return run(
                        List.of(
                                "curl",
                                "-sS",
                                "--noproxy",
                                "*",
                                "--cacert",
                                "authority.crt",
                                "--cert",
                                client + ".crt",
                                "--key",
                                client + ".key",
                                heddle.rest().base() + "/v1/subnets/default" + path),
                        more)
                .output();
    }

    private static String grpcurl(String client) {
        return rig.run(
                        "grpcurl",
                        "-cacert",
                        "authority.crt",
                        "-cert",
                        client + ".crt",
                        "-key",
                        client + ".key",
                        "-d",
                        SWEEP,
                        heddle.grpcAddress(),
                        "heddle.v1.SweepService/StartSweep")
                .output();
    }

    private static void certificate(String file, String commonName, String... more) {
        run(
                        List.of(
                                "openssl",
                                "req",
                                "-x509",
                                "-newkey",
                                "ec",
                                "-pkeyopt",
                                "ec_paramgen_curve:P-256",
                                "-nodes",
                                "-days",
                                "2",
                                "-subj",
                                "/CN=" + commonName,
                                "-keyout",
                                file + ".key",
                                "-out",
                                file + ".crt"),
                        more)
                .ok();
    }

    private static Rig.Outcome run(List<String> command, String... more) {
        List<String> all = new ArrayList<>(command);
        all.addAll(List.of(more));
        return rig.run(all.toArray(String[]::new));
    }
}
