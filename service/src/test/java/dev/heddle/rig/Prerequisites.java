package dev.heddle.rig;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a test needs from outside the project. Without it the test is skipped aloud, or in CI fails. */
public final class Prerequisites {
    private Prerequisites() {}

    /** Finds a program on the path, or where Debian keeps the InfiniBand tools. */
    public static Path program(String name) {
        return Stream.of((System.getenv("PATH") + ":/usr/sbin:/sbin").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder).resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> missing(name + " is not installed"));
    }

    /** A file from a real site, such as {@code fabrics/lab.topo}. These are not ours, so not in the project. */
    public static Path siteFile(String name) {
        String folder = System.getenv("HEDDLE_SITE_FILES");
        if (folder == null) {
            return skip("HEDDLE_SITE_FILES does not name a folder that holds " + name);
        }
        Path file = Path.of(folder, name).toAbsolutePath();
        return Files.exists(file) ? file : missing(file + " does not exist");
    }

    /** The JDBC URL of a PostgreSQL database on loopback, in which tests may make schemas. */
    public static String postgresUrl() {
        String url = System.getenv("HEDDLE_TEST_POSTGRES_URL");
        if (url == null) {
            missing("HEDDLE_TEST_POSTGRES_URL does not name a PostgreSQL database");
        }
        return url;
    }

    /** The home of a Java that has the ahead-of-time cache. */
    public static Path java25() {
        String home = System.getenv("HEDDLE_TEST_JAVA_25");
        return home == null ? missing("HEDDLE_TEST_JAVA_25 does not name the home of a Java 25") : Path.of(home);
    }

    /** For any other prerequisite that a test has found lacking. */
    public static Path missing(String what) {
        if (System.getenv("CI") != null) {
            throw new AssertionError(what + ", and CI may skip nothing");
        }
        return skip(what);
    }

    private static Path skip(String why) {
        System.err.println("SKIPPED: " + why);
        return abort(why);
    }
}
