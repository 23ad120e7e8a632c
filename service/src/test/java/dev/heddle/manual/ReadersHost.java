package dev.heddle.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.rig.Cli;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A machine at which the reader types. Its system folders lie in a scratch folder, and its API on free loopback ports. */
final class ReadersHost {
    private static final Pattern SYSTEM_PATH = Pattern.compile("(?<![\\w./])/(etc|opt|var|usr/local|root)/");
    private static final Pattern OTHER_PATH = Pattern.compile("(?<![\\w./*:'])/(?!dev/stdin)\\w");
    private static final Pattern WORD = Pattern.compile("'([^']*)'|(\\S+)");

    /** A client command that needs neither a shell nor a file, and so no JVM of its own. */
    private static final Pattern PLAIN_CLIENT = Pattern.compile("(?:\\./)?heddle ([^/$|&<>\"]+)");

    /** Any other program might change the machine that runs the test. */
    private static final Set<String> HARMLESS = Set.of(
            "heddle", "./heddle", "cat", "cd", "cp", "echo", "export", "install", "ln", "openssl", "rm", "sed", "tar");

    private final Rig rig;
    private final Path root;
    private final int httpPort = Rig.freePort();
    private final int grpcPort = Rig.freePort();
    private final Map<String, String> environment = new HashMap<>();
    private String folder;

    ReadersHost(Rig rig, String name, Path archive) throws IOException {
        this.rig = rig;
        root = rig.folder().resolve(name);
        for (String system : List.of(
                "/root",
                "/usr/local/bin",
                "/etc/systemd/system",
                "/etc/udev/rules.d",
                "/etc/cron.d",
                "/etc/opensm",
                "/etc/slurm",
                "/var/backups",
                "/var/cache/opensm")) {
            Files.createDirectories(path(system));
        }
        folder = path("/root").toString();
        Files.createSymbolicLink(path("/root/" + archive.getFileName()), archive);
        environment.putAll(Map.of(
                "PATH",
                path("/usr/local/bin") + ":" + System.getenv("PATH"),
                "JAVA_HOME",
                System.getProperty("java.home"),
                "HEDDLE_CACHE",
                "",
                "HEDDLE_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1",
                "HEDDLE_URL",
                "127.0.0.1:" + grpcPort,
                // These win over any settings file that a page writes.
                "HEDDLE_BIND",
                "127.0.0.1",
                "HEDDLE_HTTP_PORT",
                Integer.toString(httpPort),
                "HEDDLE_GRPC_PORT",
                Integer.toString(grpcPort),
                "HEDDLE_COUNTER_INTERVAL",
                "1s",
                "HEDDLE_DRILL",
                "false"));
    }

    Path path(String absolute) {
        return root.resolve(absolute.substring(1));
    }

    String restAddress() {
        return "127.0.0.1:" + httpPort;
    }

    Rig.Outcome run(String command) {
        Matcher client = PLAIN_CLIENT.matcher(command);
        Rig.Outcome outcome = client.matches() ? inProcess(client.group(1)) : inShell(command);
        String output = outcome.output().replace(root.toString(), "").replace(":" + grpcPort, ":9090");
        return new Rig.Outcome(outcome.exitCode(), output);
    }

    Daemon start(String command) {
        return rig.start(shell("exec " + checked(command)));
    }

    /** The command line that runs this script here. */
    String[] shell(String script) {
        String inRoot = SYSTEM_PATH.matcher(script).replaceAll(Matcher.quoteReplacement(root.toString()) + "$0");
        return Stream.of(
                        Stream.of("env", "--chdir=" + folder),
                        environment.entrySet().stream().map(Object::toString),
                        Stream.of("bash", "-eo", "pipefail", "-c", inRoot))
                .flatMap(words -> words)
                .toArray(String[]::new);
    }

    /** Each command has a shell of its own, so the effect of {@code cd} and {@code export} is carried over. */
    private Rig.Outcome inShell(String command) {
        String script = checked(command);
        if (command.startsWith("cd ")) {
            folder = rig.run(shell(script + "; pwd")).ok().strip();
        } else if (command.startsWith("export ")) {
            String name = command.substring("export ".length(), command.indexOf('='));
            environment.put(
                    name, rig.run(shell(script + "; printenv " + name)).ok().strip());
        } else {
            return rig.run(shell(script));
        }
        return new Rig.Outcome(0, "");
    }

    private Rig.Outcome inProcess(String arguments) {
        StringWriter output = new StringWriter();
        String[] words = WORD.matcher(arguments)
                .results()
                .map(word -> word.group(1) != null ? word.group(1) : word.group(2))
                .toArray(String[]::new);
        int status = new Cli(Map.copyOf(environment)).run(output, output, words);
        return new Rig.Outcome(status, output.toString());
    }

    private static String checked(String command) {
        String firstLine = command.lines().findFirst().orElseThrow();
        assertThat(firstLine.split(" *[|&;]+ +", -1))
                .as("a command that the page does not mark as 'not run'")
                .allMatch(part -> HARMLESS.contains(part.split(" ", 2)[0]));
        assertThat(SYSTEM_PATH.matcher(command).replaceAll("./"))
                .as("a path outside the scratch folder")
                .doesNotContainPattern(OTHER_PATH);
        return command;
    }
}
