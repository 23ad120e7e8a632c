package dev.heddle.app.cli;

import dev.heddle.app.server.ServerTraining;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;

/**
 * The run from which {@code heddle prepare} makes the cache of the server and the offline commands. Java 17 keeps the
 * classes that it loads, and Java 25 also the profiles of the methods that it makes hot. It touches no hardware.
 */
final class Training {
    /** Large enough for the loops of a sweep to become hot. */
    private static final String TREE = "fattree3:12";

    private static final List<String> OTHER_FABRICS =
            List.of("fattree3:10,fail=0.02,shuffle", "dragonfly:4:2:2", "torus:4x4:2");
    private static final String SMALL_TREE = "fattree2:8";

    private Training() {}

    /** @param args a scratch folder, and {@code profiles} if Java keeps those */
    public static void main(String[] args) {
        // Only an exit ends the server's threads, and has Java write its cache.
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace(System.err);
            System.exit(1);
        });
        Path scratch = Path.of(args[0]);
        boolean profiles = List.of(args).contains("profiles");
        String tree = profiles ? TREE : SMALL_TREE;
        Path file = generate(tree, scratch);
        run("serve", "--help");
        run("route", file.toString(), "--repeat=" + (profiles ? 10 : 1));
        if (profiles) {
            OTHER_FABRICS.forEach(spec -> run("route", generate(spec, scratch).toString(), "--repeat=3"));
        }
        ServerTraining.run(tree, scratch, profiles);
        System.exit(0);
    }

    private static Path generate(String spec, Path scratch) {
        try {
            return Files.writeString(scratch.resolve("fabric.topo"), run("generate", spec));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String run(String... command) {
        StringWriter out = new StringWriter();
        int status = new Heddle(Map.of(), Clock.system(ZoneId.systemDefault()), out)
                .run(parser -> parser.setOut(new PrintWriter(out, true)), command);
        if (status != 0) {
            throw new IllegalStateException("heddle " + String.join(" ", command) + " ended with " + status);
        }
        return out.toString();
    }
}
