package dev.heddle.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scripts of deploy/slurm, against two managers {@code a} and {@code b} whose answers a test dictates. */
class SlurmHooksIT {
    private static final String HANG_UP = "hang up";
    private static final String HOLD = "hold";
    /** 1,000,000,000 s after the epoch. */
    private static final long NOW = 1_000_000_000_000_000_000L;

    private final Rig rig = new Rig();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<String> answers = new ConcurrentLinkedQueue<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<String> details = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> release = new CompletableFuture<>();
    private HttpServer server;
    private SlurmHooks hooks;
    private String urls;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.setExecutor(threads);
        server.start();
        urls = "http://127.0.0.1:%1$d/a, http://127.0.0.1:%1$d/b/"
                .formatted(server.getAddress().getPort());
        hooks = SlurmHooks.install(rig);
        hooks.configure(urls, "HEDDLE_TIMEOUT=" + Daemon.PATIENCE.toSeconds());
    }

    @AfterEach
    void stop() throws IOException {
        release.complete(null);
        server.stop(0);
        threads.shutdown();
        rig.close();
    }

    /** An answer is a status and a reason. When none is left, all is well. */
    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String answer = answers.isEmpty() ? "200 OK" : answers.remove();
            details.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization") + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8).strip());
            requests.add(exchange.getRequestMethod() + " "
                    + exchange.getRequestURI().getPath().charAt(1));
            if (answer.equals(HOLD)) {
                release.join();
                requests.add("answered");
                answer = "200 OK";
            }
            if (!answer.equals(HANG_UP)) {
                exchange.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), 0);
                exchange.getResponseBody().write(("{\"reason\": \"" + answer.substring(4) + "\"}").getBytes(UTF_8));
            }
        }
    }

    private Daemon run(List<String> command, String... variables) {
        Stream<String> usual = Stream.of(
                "env",
                "-i",
                "SLURM_CLUSTER_NAME=big iron",
                "SLURM_JOB_ID=7",
                "SLURM_JOB_NODELIST=n[1-2],m",
                "SLURM_JOB_END_TIME=1000000060");
        return rig.start(Stream.of(usual, Stream.of(variables), command.stream())
                .flatMap(words -> words)
                .toArray(String[]::new));
    }

    private Daemon tell(String event, int order, String... variables) {
        return run(List.of(hooks.path("tell-heddle").toString(), event, Long.toString(NOW + order)), variables);
    }

    @Test
    void aJobIsCreatedAndDeleted() {
        assertThat(tell("start", 1).awaitExit()).isZero();
        assertThat(tell("end", 2).awaitExit()).isZero();

        String token = " Bearer " + SlurmHooks.TOKEN + " ";
        assertThat(details)
                .containsExactly(
                        "/a/v1/subnets/default/jobs?jobId=big-iron-7&ignoreUnknownHosts=true" + token
                                + "{\"hosts\": [\"n[1-2],m\"], \"pattern\": \"RING\", \"ttl\": \"660s\"}",
                        "/a/v1/subnets/default/jobs/big-iron-7" + token);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "start | 400 NOT_MASTER                     | POST a, POST b           |",
                "start | 400 NOT_MASTER, 503 STORE_FAILED   | POST a, POST b, POST a   |",
                "start | 409 ALREADY_EXISTS                 | POST a, DELETE a, POST a |",
                "start | 503 DEVICE_FAILED                  | POST a                   |",
                "start | 401 UNAUTHENTICATED, 400 INVALID   | POST a, POST b           | UNAUTHENTICATED",
                "end   | 400 NOT_MASTER, 404 NOT_FOUND      | DELETE a, DELETE b       |",
                "end   | 403 PERMISSION_DENIED, 404 NO_PAGE | DELETE a, DELETE b       | PERMISSION_DENIED"
            })
    void eachAnswerHasItsConsequence(String event, String given, String expected, String logged) throws IOException {
        answers.addAll(List.of(given.split(", ", -1)));
        tell(event, 1).awaitExit();
        assertThat(String.join(", ", requests)).isEqualTo(expected);
        assertThat(hooks.log())
                .matches(logged == null ? "" : "(?s).*" + event + " of job big-iron-7: .*" + logged + ".*");
    }

    @Test
    void onlyRunningJobsAreRenewedAndAFailureIsTriedAgain() throws IOException {
        rig.write("squeue", "#!/bin/sh\necho '70 1:00'; echo '7 1:00:00'\n");
        rig.run("chmod", "+x", "squeue").ok();
        hooks.configure(urls, "PATH=" + rig.folder() + ":$PATH");
        tell("start", 1).awaitExit();
        rig.run("touch", "-d", "9 minutes", "journals/big-iron-7.lease", "journals/big-iron-8.lease")
                .ok();
        answers.addAll(List.of("400 NOT_MASTER", "503 STORE_FAILED"));
        String tell = hooks.path("tell-heddle").toString();

        assertThat(rig.run(tell, "renew").exitCode()).isOne();
        rig.run(tell, "renew").ok();
        rig.run(tell, "renew").ok();

        assertThat(hooks.log()).contains("renew of job big-iron-7", "STORE_FAILED");
        assertThat(details.subList(1, details.size()))
                .hasSize(3)
                .allMatch(sent -> sent.contains("/big-iron-7:renew ") && sent.endsWith("{\"ttl\": \"4200s\"}"));
    }

    @Test
    void tryingEndsAndIsLogged() throws IOException {
        hooks.configure("http://127.0.0.1:" + Rig.freePort(), "HEDDLE_RETRY_FOR=1");
        assertThat(tell("start", 1).awaitExit()).isOne();
        assertThat(hooks.log()).hasLineCount(1).contains("000 curl: (7)");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "run 3,HEDDLE=Tree                  | TREE",
                "heddle=alltoall                    | ALL_TO_ALL",
                "noheddle=tree                      | RING",
                "heddle=$(touch made)\", \"x\": \"* | RING"
            })
    void theCommentOnlySelectsAPattern(String comment, String pattern) {
        tell("start", 1, "SLURM_JOB_COMMENT=" + comment).awaitExit();
        assertThat(details).singleElement().asString().endsWith("\"pattern\": \"" + pattern + "\", \"ttl\": \"660s\"}");
        assertThat(hooks.path("made")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({"SLURM_JOB_NODELIST=n1", "SLURM_JOB_COMMENT=heddle=none", "'SLURM_JOB_NODELIST=a,b\"'"})
    void someJobsAreNotAnnounced(String variable) {
        tell("start", 1, variable).awaitExit();
        assertThat(requests).isEmpty();
    }

    @Test
    void anEpilogWaitsForItsSlowProlog() {
        answers.add(HOLD);
        tell("start", 1);
        await().atMost(Daemon.PATIENCE).until(() -> !requests.isEmpty());
        assertThat(ProcessHandle.current()
                        .descendants()
                        .map(child -> child.info().commandLine().orElse("")))
                .anyMatch(line -> line.contains("jobId=big-iron-7"))
                .noneMatch(line -> line.contains("jobId=big-iron-7") && line.contains(SlurmHooks.TOKEN));

        Daemon epilog = tell("end", 2);
        await().atMost(Daemon.PATIENCE)
                .until(() -> requests.size() > 1
                        || ProcessHandle.of(epilog.pid())
                                .orElseThrow()
                                .children()
                                .anyMatch(child ->
                                        child.info().command().orElse("").endsWith("flock")));
        release.complete(null);
        epilog.awaitExit();

        assertThat(requests).containsExactly("POST a", "answered", "DELETE a");
    }

    @ParameterizedTest
    @CsvSource({"end, start, DELETE a", "start, end, POST a"})
    void aCallThatALaterOneHasOvertakenDoesNothing(String later, String earlier, String only) {
        tell(later, 2).awaitExit();
        tell(earlier, 1).awaitExit();
        assertThat(requests).containsExactly(only);
    }

    @Test
    void afterAnUnansweredPrologTheEpilogDeletesAgain() {
        answers.addAll(List.of(HANG_UP, "200 OK", "404 NOT_FOUND"));
        tell("start", 1).awaitExit();
        Daemon epilog = tell("end", 2);
        await().atMost(Daemon.PATIENCE).until(() -> requests.size() >= 4);
        tell("start", 3, "SLURM_JOB_NODELIST=x,y").awaitExit();
        epilog.awaitExit();

        assertThat(requests)
                .startsWith("POST a", "POST b", "DELETE a", "DELETE a")
                .endsWith("POST a");
    }

    @ParameterizedTest
    @CsvSource({"prolog", "epilog"})
    void aHookSucceedsWhateverIsBroken(String hook) throws IOException {
        List<String> command = List.of(hooks.path(hook).toString());
        hooks.configure(urls, "HEDDLE_TIMEOUT=soon");
        assertThat(run(command).awaitExit()).isZero();
        await().atMost(Daemon.PATIENCE).until(() -> hooks.log().contains("HEDDLE_TIMEOUT must be a number"));

        Files.delete(hooks.path("tell-heddle"));
        assertThat(run(command).awaitExit()).isZero();
    }
}
