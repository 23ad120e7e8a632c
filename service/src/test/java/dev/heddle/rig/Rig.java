package dev.heddle.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/**
 * A scratch folder and the programs that a test runs in it. Closing ends them, last first, and removes the folder.
 *
 * <pre>{@code
 * try (Rig rig = new Rig()) {
 *     Ibsim ibsim = rig.ibsim(topologyFile);
 *     Served heddle = ibsim.serve("--engine", "updn").awaitSubnetUp();
 *     ibsim.run("sminfo");
 *     heddle.rest().get("/v1/subnets/default").json();
 * }
 * }</pre>
 */
public final class Rig implements AutoCloseable {
    /** Set to run Heddle from this test's class path instead of from the packaged jar, as in an IDE. */
    private static final String FROM_CLASSES = "rig.classes";

    private final Path folder;
    private final Deque<Daemon> started = new ArrayDeque<>();

    /** How a program ended, with its standard output and standard error as one text. */
    public record Outcome(int exitCode, String output) {
        /** The output of a program that must have succeeded. */
        public String ok() {
            assertThat(exitCode).as(output).isZero();
            return output;
        }
    }

    public Rig() {
        try {
            this.folder = Files.createTempDirectory("heddle-rig");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The working directory of every program. */
    public Path folder() {
        return folder;
    }

    public Path write(String name, String content) {
        try {
            return Files.writeString(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts an ibsim of this test's own on a topology file. */
    public Ibsim ibsim(Path topology) {
        return new Ibsim(this, topology);
    }

    /** Starts {@code heddle serve} on free ports, away from ibsim. */
    public Served serve(String... arguments) {
        return serve(Map.of(), List.of(arguments));
    }

    public Served serve(Map<String, String> environment, List<String> arguments) {
        return new Served(start(environment, serveCommand(arguments)));
    }

    /** As {@link #serve}, with SIGHUP ignored from the start. */
    public Served serveUnderNohup(String... arguments) {
        return new Served(start(Map.of(), concat(List.of("nohup"), serveCommand(List.of(arguments)))));
    }

    /** Runs the {@code heddle} command to its end. */
    public Outcome heddle(String... arguments) {
        return run(Map.of(), concat(heddleCommand(), List.of(arguments)));
    }

    /** Runs a bash script to its end, in which {@code heddle} is a command. */
    public Outcome bash(String script) {
        String define = "program=(\"$@\"); heddle() { \"${program[@]}\" \"$@\"; }\n";
        return run(Map.of(), concat(List.of("bash", "-c", define + script, "bash"), heddleCommand()));
    }

    /** Runs an installed program to its end. */
    public Outcome run(String... command) {
        return run(Map.of(), List.of(command));
    }

    /** Starts an installed program. */
    public Daemon start(String... command) {
        return start(Map.of(), List.of(command));
    }

    /** Starts Prometheus on the folder's {@code prometheus.yml}. */
    public Rest prometheus() {
        String address = "127.0.0.1:" + freePort();
        start(
                        "prometheus",
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=tsdb",
                        "--web.listen-address=" + address)
                .awaitOutput("Server is ready");
        return new Rest("http://" + address);
    }

    /** For a program that cannot pick a loopback port and say which. */
    public static int freePort() {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return free.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Outcome run(Map<String, String> environment, List<String> command) {
        Daemon program = start(environment, command);
        return new Outcome(program.awaitExit(), program.output());
    }

    Daemon start(Map<String, String> environment, List<String> command) {
        List<String> resolved = new ArrayList<>(command);
        resolved.set(0, Prerequisites.program(command.get(0)).toString());
        ProcessBuilder builder = new ProcessBuilder(resolved).directory(folder.toFile());
        builder.environment().putAll(environment);
        started.push(new Daemon(builder));
        return started.element();
    }

    static List<String> serveCommand(List<String> arguments) {
        return concat(concat(heddleCommand(), List.of("serve", "--http-port=0", "--grpc-port=0")), arguments);
    }

    private static List<String> heddleCommand() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        if (Boolean.getBoolean(FROM_CLASSES)) {
            return List.of(
                    java,
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    "dev.heddle.app.cli.Heddle");
        }
        Path jar = Path.of("target", "heddle.jar").toAbsolutePath();
        if (!Files.exists(jar)) {
            Prerequisites.missing(jar + " is not built; run mvn verify, or set -D" + FROM_CLASSES + "=true");
        }
        return List.of(java, "-jar", jar.toString());
    }

    static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    @Override
    public void close() throws IOException {
        started.forEach(Daemon::close);
        FileSystemUtils.deleteRecursively(folder);
    }
}
