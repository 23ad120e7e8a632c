package dev.heddle.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A program that a test started, with its output in a file. */
public final class Daemon implements AutoCloseable {
    /** Only ever reached by a failing test, so long enough for any machine. */
    public static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Short, because the benchmark times programs by their output. */
    private static final Duration POLL = Duration.ofMillis(2);

    private final Process process;
    private final Path log;

    Daemon(ProcessBuilder command) {
        try {
            String name = Path.of(command.command().get(0)).getFileName().toString();
            this.log = Files.createTempFile(command.directory().toPath(), name, ".log");
            this.process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Standard output and standard error so far. */
    public String output() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public MatchResult awaitOutput(String regex) {
        return awaitOutput(regex, 1);
    }

    /** Waits for the {@code count}th match, and fails at once if the program ends without it. */
    public MatchResult awaitOutput(String regex, int count) {
        return awaitOutput(regex, count, PATIENCE).orElseThrow(() -> noMatch(regex, count));
    }

    /** As above, but empty if the program is still running without it after this time. */
    public Optional<MatchResult> awaitOutput(String regex, int count, Duration limit) {
        Pattern pattern = Pattern.compile(regex);
        long deadline = System.nanoTime() + limit.toNanos();
        long searched = -1;
        while (true) {
            boolean ended = !process.isAlive();
            boolean late = System.nanoTime() - deadline > 0;
            long length = log.toFile().length();
            if (length != searched) {
                searched = length;
                Optional<MatchResult> match =
                        pattern.matcher(output()).results().skip(count - 1L).findFirst();
                if (match.isPresent()) {
                    return match;
                }
            }
            if (ended) {
                throw noMatch(regex, count);
            }
            if (late) {
                return Optional.empty();
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }

    private AssertionError noMatch(String regex, int count) {
        return new AssertionError("no match " + count + " of '" + regex + "' in:\n" + output());
    }

    public long pid() {
        return process.pid();
    }

    public void type(String line) {
        try {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the program to end by itself, and returns its exit code. */
    public int awaitExit() {
        if (!endsWithin(PATIENCE)) {
            kill();
            throw new AssertionError("the program did not end:\n" + output());
        }
        return process.exitValue();
    }

    /** Sends SIGTERM, and returns the exit code. */
    public int stop() {
        process.toHandle().destroy();
        return awaitExit();
    }

    /** Sends a signal, such as {@code STOP} or {@code CONT}. */
    public void signal(String name) {
        try {
            // The shell's own kill, as a small system may have no program of that name.
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new AssertionError("SIG" + name + " did not reach process " + pid());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.toHandle().destroy();
        if (!endsWithin(Duration.ofSeconds(10))) {
            kill();
        }
    }

    private boolean endsWithin(Duration time) {
        try {
            return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
