package dev.heddle.benchmark;

import dev.heddle.rig.Daemon;
import dev.heddle.rig.Ibsim;
import dev.heddle.rig.Served;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The ways to start Heddle. {@code .ci/benchmark} names the launcher and the jar in the environment. */
enum Launch {
    /** As the manual says. */
    LAUNCHER,
    PLAIN_JAR;

    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String SUBNET = "/v1/subnets/default";
    /** The SMPs that either manager keeps in flight. */
    static final int WINDOW = 16;

    String[] command(String... arguments) {
        return join(
                this == LAUNCHER ? List.of(variable("HEDDLE_LAUNCHER")) : List.of(JAVA, "-jar", variable("HEDDLE_JAR")),
                arguments);
    }

    /** Default settings but for the window, on free ports. */
    String[] serve(String... arguments) {
        return command(
                join(List.of("serve", "--http-port=0", "--grpc-port=0", "--heddle.smp-window=" + WINDOW), arguments));
    }

    Served serveOn(Ibsim ibsim, String... arguments) {
        return new Served(ibsim.start(serve(join(List.of("--umad"), arguments))));
    }

    /** Limits the heap of a command that goes through the launcher. */
    static String[] inHeap(int gigabytes, String[] command) {
        return join(List.of("env", "HEDDLE_JAVA_OPTS=-Xmx" + gigabytes + "g"), command);
    }

    static long peakMegabytes(Daemon process) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
                .filter(line -> line.startsWith("VmHWM:"))
                .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
                .findFirst()
                .orElseThrow();
    }

    private static String[] join(List<String> first, String[] rest) {
        return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
    }

    private static String variable(String name) {
        return Objects.requireNonNull(System.getenv(name), name + " is not set; run .ci/benchmark");
    }
}
