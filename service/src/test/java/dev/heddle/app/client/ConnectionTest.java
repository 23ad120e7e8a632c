package dev.heddle.app.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.heddle.api.v1.GetSubnetRequest;
import dev.heddle.api.v1.Manager;
import dev.heddle.api.v1.Subnet;
import dev.heddle.api.v1.SubnetServiceGrpc;
import dev.heddle.rig.Cli;
import dev.heddle.rig.LocalHeddle;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerStreamTracer;
import io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every server and port here is the test's own. */
class ConnectionTest {
    private static final String TOKEN = "a-token-of-some-length";
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final LocalHeddle heddle = LocalHeddle.shared();
    private final int http = heddle.server().httpPort();
    private final int grpc = heddle.server().grpcPort();
    private final List<AutoCloseable> started = new ArrayList<>();
    private final List<String> headersSeen = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable one : started) {
            one.close();
        }
    }

    @Test
    void eitherPortLeadsToTheManager() {
        for (String url : List.of(
                "127.0.0.1:" + grpc,
                "http://localhost:" + grpc,
                "localhost:" + http,
                "http://127.0.0.1:" + http + "/")) {
            assertThat(Cli.at(url).run("nodes").ok()).as(url).contains("node00031");
        }
    }

    @Test
    void aFlagWinsOverItsVariableWhereverItStands() throws IOException {
        Cli elsewhere = Cli.at(closedPort()).with("HEDDLE_SUBNET", "rail9");
        String url = "http://127.0.0.1:" + http;

        elsewhere.run("--url", url, "partition", "--subnet=default", "list").ok();
        assertThat(elsewhere
                        .run("status", "--json", "--url", url + "/v1/subnets/scratch")
                        .out())
                .contains("subnets/scratch");
    }

    @Test
    void aRefusalIsOneLineWithoutTheField() {
        assertThat(Cli.of(heddle).run("nodes", "--subnet", "rail9").error(4))
                .contains("rail9")
                .doesNotContain("parent");
    }

    @Test
    void aMistakeIsReportedBeforeAManagerIsSought() throws IOException {
        Cli cli = Cli.at(closedPort());

        assertThat(cli.run("status").error(3)).startsWith("cannot reach 127.0.0.1:");
        assertThat(cli.run("events", "--since", "soon").error(2)).contains("'soon' is not a time");
        assertThat(cli.run("status", "--token-file", "/nonexistent").error(2)).contains("cannot read");
        assertThat(cli.with("HEDDLE_TOKEN", "two\nlines").run("status").error(2))
                .doesNotContain("lines");
        cli.run("what-if").error(2);
        cli.run("job", "create", "train").error(2);
        cli.run("forget").error(2);
    }

    @Test
    void ofSeveralManagersOneThatAnswersIsAsked() throws IOException {
        Cli.at(closedPort() + "," + hungManager() + ",127.0.0.1:" + http)
                .run("nodes", "--timeout", "3s")
                .ok();
        assertThat(Cli.at(closedPort() + " " + closedPort()).run("nodes").error(3))
                .containsPattern("cannot reach.*cannot reach");
    }

    @Test
    void ofAPairTheMasterIsAsked() throws IOException {
        String standby = manager(caller -> {
            caller.onNext(Subnet.newBuilder().setState(Manager.State.STANDBY).build());
            caller.onCompleted();
        });

        assertThat(Cli.at(standby + ",127.0.0.1:" + grpc).run("status").out()).contains("(127.0.0.1:" + grpc);
        assertThat(Cli.at(standby + "," + closedPort()).run("nodes").error(5)).startsWith(standby);
    }

    @Test
    void anotherWebServerGetsNoTokenAndItsRedirectIsNotFollowed() throws IOException {
        String url = webServer(307, "");

        assertThat(Cli.at(url).with("HEDDLE_TOKEN", TOKEN).run("status").error(3))
                .endsWith("is neither the gRPC nor the REST port of a Heddle");
        assertThat(headersSeen).isNotEmpty().noneMatch(headers -> headers.contains(TOKEN));
    }

    @Test
    void aGrpcPortOfAnotherProcessGetsNoToken() throws IOException {
        for (String other : List.of(hungManager(), "127.0.0.1:" + grpc)) {
            String port = other.substring(other.indexOf(':') + 1);
            String url = webServer(200, "{\"grpcPort\":" + port + ",\"instance\":\"behind-a-tunnel\"}");

            assertThat(Cli.at(url).with("HEDDLE_TOKEN", TOKEN).run("status").error(3))
                    .contains(other + " does not lead to it");
        }
        assertThat(headersSeen)
                .anyMatch(headers -> headers.contains("grpc"))
                .noneMatch(headers -> headers.contains(TOKEN));
    }

    @Test
    void aPortThatSaysNothingIsGivenUp() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            for (String scheme : List.of("http", "https")) {
                assertThat(Cli.at(scheme + "://127.0.0.1:" + silent.getLocalPort())
                                .run("status", "--timeout", "100ms")
                                .error(3))
                        .endsWith("did not answer in time");
            }
        }
    }

    @Test
    void aCallThatHangsIsGivenUp(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), TOKEN + "\n");

        assertThat(Cli.at(hungManager())
                        .with("HEDDLE_TOKEN", "not-this-one")
                        .run("status", "--timeout", "2s", "--token-file", file.toString())
                        .error(3))
                .contains("did not answer in time");
        assertThat(headersSeen).noneMatch(headers -> headers.contains("not-this-one"));
    }

    @Test
    void tlsIsNeverDropped() {
        for (int port : new int[] {http, grpc}) {
            assertThat(Cli.at("https://127.0.0.1:" + port).run("status").error(3))
                    .contains("TLS");
        }
        assertThat(Cli.at("http://127.0.0.1:" + grpc)
                        .run("status", "--ca-cert", "ca.pem")
                        .error(2))
                .contains("https://");
    }

    /** A port that is bound, so that nothing else can be on it, and does not listen. */
    private String closedPort() throws IOException {
        Socket socket = new Socket();
        started.add(socket);
        socket.bind(ANY_PORT);
        return "127.0.0.1:" + socket.getLocalPort();
    }

    private String webServer(int status, String body) throws IOException {
        HttpServer server = HttpServer.create(ANY_PORT, 0);
        server.createContext("/", exchange -> {
            headersSeen.add(exchange.getRequestHeaders().entrySet().toString());
            exchange.getResponseHeaders().add("Location", "http://127.0.0.1:" + http + "/.well-known/heddle");
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
            exchange.close();
        });
        server.start();
        started.add(() -> server.stop(0));
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private String hungManager() throws IOException {
        return manager(caller -> {});
    }

    private String manager(Consumer<StreamObserver<Subnet>> answer) throws IOException {
        Server server = NettyServerBuilder.forAddress(ANY_PORT)
                .addService(new SubnetServiceGrpc.SubnetServiceImplBase() {
                    @Override
                    public void getSubnet(GetSubnetRequest request, StreamObserver<Subnet> caller) {
                        answer.accept(caller);
                    }
                })
                .addStreamTracerFactory(new ServerStreamTracer.Factory() {
                    @Override
                    public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
                        headersSeen.add(headers.toString());
                        return new ServerStreamTracer() {};
                    }
                })
                .build()
                .start();
        started.add(server::shutdownNow);
        return "127.0.0.1:" + server.getPort();
    }
}
