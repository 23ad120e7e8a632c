package dev.heddle.rig;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A PostgreSQL server of a test's own, on loopback, which the test may stop and reconfigure. */
public final class Postgres {
    private final Rig rig;
    private final Path programs;
    private final Path data;
    private final int port = Rig.freePort();
    private Daemon server;

    public Postgres(Rig rig) throws IOException {
        this.rig = rig;
        programs = newestInstallation();
        data = Files.createDirectory(rig.folder().resolve("postgres"));
        if (isRoot()) {
            rig.run("chmod", "755", rig.folder().toString()).ok();
            rig.run("chown", "postgres", data.toString()).ok();
        }
        rig.run(command("initdb", "-U", "heddle", "-A", "trust", "--no-sync")).ok();
        start();
    }

    private static Path newestInstallation() throws IOException {
        Path versions = Path.of("/usr/lib/postgresql");
        if (Files.notExists(versions)) {
            return Prerequisites.missing("PostgreSQL's server is not installed");
        }
        try (Stream<Path> all = Files.list(versions)) {
            return all.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
    }

    private static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    /** PostgreSQL refuses to run as root. */
    private String[] command(String program, String... arguments) {
        List<String> asOwner =
                isRoot() ? List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups") : List.of();
        List<String> own = List.of(programs.resolve(program).toString(), "-D", data.toString());
        return Rig.concat(Rig.concat(asOwner, own), List.of(arguments)).toArray(String[]::new);
    }

    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=heddle";
    }

    public void start() {
        server = rig.start(command("postgres", "-h", "127.0.0.1", "-p", Integer.toString(port), "-k", data.toString()));
        server.awaitOutput("ready to accept connections");
    }

    /** SIGTERM would wait for the clients to leave. */
    public void stop() {
        server.signal("INT");
        server.awaitExit();
    }

    public void execute(String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url());
                Statement plain = connection.createStatement()) {
            for (String statement : statements) {
                plain.execute(statement);
            }
        }
    }
}
