package dev.heddle.linux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.heddle.rig.Daemon;
import dev.heddle.rig.Prerequisites;
import dev.heddle.rig.Rig;
import dev.heddle.rig.Rig.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Scanner;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** Debian's kernel under QEMU, with the fabric of {@code src/test/linux/softib} and a shell that takes commands. */
final class Guest implements AutoCloseable {
    static final Path BUILD = Path.of("target", "linux", "build").toAbsolutePath();

    private static final Path SOURCES = Path.of("src", "test", "linux").toAbsolutePath();
    private static final String END_OF_OUTPUT = "\u001e";
    private static final int LOGGED_OUTPUT = 2000;

    private final Rig rig;
    private final Path logs;
    private final Daemon qemu;
    private final SocketChannel shell;
    private final Scanner answers;

    /** The rig's folder gets the sockets, since their paths must be short. */
    Guest(Rig rig, String name) throws IOException {
        requireParts();
        this.rig = rig;
        // A test that is run again leaves the logs of its failure alone.
        logs = Files.createDirectories(Stream.iterate(1, run -> run + 1)
                .map(run -> BUILD.resolveSibling(name + "-" + run))
                .filter(Files::notExists)
                .findFirst()
                .orElseThrow());
        qemu = rig.start(
                SOURCES.resolve("boot").toString(),
                logs.toString(),
                SOURCES.resolve("guest/shell").toString());
        qemu.awaitOutput("The shell waits");
        shell = SocketChannel.open(UnixDomainSocketAddress.of(rig.folder().resolve("shell")));
        answers = new Scanner(shell, UTF_8);
        nextOutcome();
    }

    private static void requireParts() {
        Stream.of("qemu-system-x86_64", "busybox", "modprobe", "cpio", "cc", "make", "ip", "ping", "saquery", "opensm")
                .forEach(Prerequisites::program);
        String cache = Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getenv("HOME") + "/.cache");
        if (Files.notExists(Path.of(cache, "heddle-ci-linux", "version"))) {
            Prerequisites.missing("The guest's kernel is not in " + cache + "; .ci/linux-hosts fetches it");
        }
    }

    Rig rig() {
        return rig;
    }

    /** The guest's {@code /out}, which is kept. */
    Path logs() {
        return logs;
    }

    /** Runs a line of Bash, which must end by itself. {@code on N COMMAND} runs a command in host N's namespace. */
    @FormatMethod
    Outcome run(String format, Object... arguments) {
        String command = format.formatted(arguments);
        try {
            note("$ " + command);
            Channels.newOutputStream(shell).write((command + "\n").getBytes(UTF_8));
            Outcome outcome = nextOutcome();
            String output = outcome.output();
            note("status " + outcome.exitCode() + "\n" + output.substring(0, Math.min(output.length(), LOGGED_OUTPUT)));
            return outcome;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the process ID. The output goes to a log of this name. */
    @FormatMethod
    int start(String log, @FormatString String format, Object... arguments) {
        return Integer.parseInt(run("%s >>/out/%s 2>&1 & disown; echo $!", format.formatted(arguments), log)
                .ok());
    }

    void kill(int pid) {
        run("kill -KILL %d", pid).ok();
        awaitEnd(pid);
    }

    void awaitEnd(int pid) {
        eventually(
                "process " + pid + " has ended",
                () -> run("test ! -e /proc/%d", pid).ok());
    }

    /** Writes a file in the guest's working folder. */
    void write(String name, String text) {
        run("echo $'%s' >%s", text.replace("\n", "\\n"), name).ok();
    }

    /** A file in {@code /out}, or nothing if there is none yet. */
    String read(String name) {
        try {
            Path file = logs.resolve(name);
            return Files.exists(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void eventually(String what, ThrowingRunnable assertion) {
        await(what + " (logs in " + logs + ")")
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .atMost(Daemon.PATIENCE)
                .untilAsserted(assertion);
    }

    void assertKernelHasNotWarned() {
        assertThat(run("busybox dmesg -c >dmesg && cat dmesg >>/out/kernel.log && sed -n '/WARNING:\\|BUG:/p' dmesg")
                        .ok())
                .as("warnings in %s", logs.resolve("kernel.log"))
                .isEmpty();
    }

    private Outcome nextOutcome() {
        StringBuilder output = new StringBuilder();
        while (answers.hasNextLine()) {
            String line = answers.nextLine();
            if (line.startsWith(END_OF_OUTPUT)) {
                return new Outcome(
                        Integer.parseInt(line.substring(1)), output.toString().strip());
            }
            output.append(line).append('\n');
        }
        throw new IllegalStateException("The guest's shell is gone, after:\n" + output + qemu.output());
    }

    private void note(String text) throws IOException {
        Files.writeString(logs.resolve("commands.log"), Instant.now() + " " + text + "\n", CREATE, APPEND);
    }

    @Override
    public void close() throws IOException {
        try (shell;
                DirectoryStream<Path> ofTheHost = Files.newDirectoryStream(rig.folder(), "*.log")) {
            for (Path log : ofTheHost) {
                Files.copy(log, logs.resolve(log.getFileName()));
            }
        }
        // The guest now saves the rest of the kernel's log.
        qemu.awaitOutput("Power down", 1, Duration.ofSeconds(30));
    }
}
