package dev.heddle.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** SIGHUP on a real process, and certificates that change under curl and grpcurl. */
class HangupIT {
    private static final String TOKEN = "a-viewer-token-for-this-test";
    private static final String TLS = """
            spring.ssl.bundle.pem.api:
              keystore: {certificate: "file:server.crt", private-key: "file:server.key"}
              truststore: {certificate: "file:clients.crt"}
            heddle:
              generate: fattree2:4
              security:
                tls-bundle: api
                tokens.screen.secret: %s
            """.formatted(TOKEN);

    private final Rig rig = new Rig();
    private Served heddle;
    private int reloads;

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void aSignalDuringTheStartIsServedAfterIt() {
        rig.write("heddle.yaml", "heddle.generate: fattree2:4\n");
        heddle = rig.serve("--config", "heddle.yaml");
        heddle.process().awaitOutput("simulating");

        rig.write("heddle.yaml", "heddle.generate: fattree2:4\nheddle.engine: updn\n");
        heddle.process().signal("HUP");

        heddle.process().awaitOutput("heddle.engine from auto to updn \\(by SIGHUP\\)");
        heddle.process().awaitOutput("routed by updn");

        rig.write("heddle.yaml", "heddle.engine: [\n");
        heddle.process().signal("HUP");
        heddle.process().awaitOutput("ERROR .* were not reloaded.*heddle.yaml, line 2");

        rig.write("heddle.yaml", "heddle.database-url: jdbc:postgresql://127.0.0.1:1?password=hunter2\n");
        heddle.process().signal("HUP");
        heddle.process().awaitOutput("were not reloaded.*heddle.database-url");
        assertThat(heddle.process().stop()).isEqualTo(143);
        assertThat(heddle.process().output()).doesNotContain("hunter2");
    }

    @Test
    void bothPortsTakeNewCertificatesEvenUnderNohup() {
        selfSigned("server", "ec");
        selfSigned("clients", "ec");
        client("early");
        rig.write("heddle.yaml", TLS);
        heddle = rig.serveUnderNohup("--config", "heddle.yaml").awaitSubnetUp();
        assertThat(onBothPorts("server", "early")).noneMatch(HangupIT::isAnswer);

        rig.write("heddle.yaml", TLS + "    certificates.admin: operator\n");
        reload();
        assertThat(onBothPorts("server", "early")).allMatch(HangupIT::isAnswer);

        Daemon stream = rig.start(curl("server", "early", "/v1/subnets/default/events:watch"));
        stream.awaitOutput(": open");
        rig.run("cp", "server.crt", "former.crt").ok();
        selfSigned("server", "rsa");
        selfSigned("clients", "ec");
        client("late");
        reload();
        stream.awaitOutput("UNAUTHENTICATED");
        assertThat(onBothPorts("server", "late")).allMatch(HangupIT::isAnswer);
        assertThat(onBothPorts("server", "early")).noneMatch(HangupIT::isAnswer);
        assertThat(onBothPorts("former", "late")).noneMatch(HangupIT::isAnswer);

        rig.run("cp", "late.key", "server.key").ok();
        heddle.process().signal("HUP");
        heddle.process().awaitOutput("were not reloaded.*api.keystore");
        assertThat(onBothPorts("server", "late")).allMatch(HangupIT::isAnswer);
    }

    private void reload() {
        heddle.process().signal("HUP");
        heddle.process().awaitOutput("settings reloaded", ++reloads);
    }

    private static boolean isAnswer(String output) {
        return output.contains("MASTER");
    }

    private List<String> onBothPorts(String server, String client) {
        String grpcurl =
                "grpcurl -cacert %1$s.crt -cert %2$s.crt -key %2$s.key %3$s heddle.v1.SubnetService/ListSubnets"
                        .formatted(server, client, heddle.grpcAddress());
        return List.of(
                rig.run(curl(server, client, "/v1/subnets")).output(),
                rig.run(grpcurl.split(" ")).output());
    }

    private String[] curl(String server, String client, String path) {
        return "curl -sSN --noproxy * --cacert %1$s.crt --cert %2$s.crt --key %2$s.key %3$s"
                .formatted(server, client, heddle.rest().base() + path)
                .split(" ");
    }

    private void selfSigned(String name, String keyType) {
        certificate(name, keyType, "-subj /CN=" + name + " -addext subjectAltName=IP:127.0.0.1");
    }

    private void client(String file) {
        certificate(file, "ec", "-subj /CN=admin -CA clients.crt -CAkey clients.key -addext basicConstraints=CA:FALSE");
    }

    private void certificate(String file, String keyType, String more) {
        String key = keyType.equals("ec") ? "ec -pkeyopt ec_paramgen_curve:P-256" : "rsa:2048";
        rig.run(("openssl req -x509 -nodes -days 2 -newkey " + key + " -keyout " + file + ".key -out " + file + ".crt "
                                + more)
                        .split(" "))
                .ok();
    }
}
