package dev.heddle.app.cli;

import dev.heddle.plan.routing.Progress;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.LongSupplier;

/** One line that rewrites itself, and that runs of less than half a second never show. */
final class TerminalProgress implements Progress, AutoCloseable {
    private static final String CLEAR_LINE = "\r\033[K";
    private static final Duration QUIET_START = Duration.ofMillis(500);
    private static final Duration INTERVAL = Duration.ofMillis(100);

    private final PrintWriter terminal;
    private final boolean enabled;
    private final LongSupplier nanos;
    private volatile long nextUpdate;
    private boolean shown;

    TerminalProgress(PrintWriter terminal, boolean enabled, LongSupplier nanos) {
        this.terminal = terminal;
        this.enabled = enabled;
        this.nanos = nanos;
        nextUpdate = nanos.getAsLong() + QUIET_START.toNanos();
    }

    static TerminalProgress on(PrintWriter err) {
        return new TerminalProgress(err, errorsGoToTerminal(), System::nanoTime);
    }

    /** {@code System.console()} looks at standard output instead, which people pipe into jq. */
    private static boolean errorsGoToTerminal() {
        try {
            String device = Path.of("/dev/stderr").toRealPath().toString();
            return device.startsWith("/dev/pts/") || device.startsWith("/dev/tty");
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void report(String stage, int done, int total) {
        if (isDue()) {
            show(stage + " " + 100L * done / Math.max(1, total) + "%");
        }
    }

    /** Names a step that cannot tell how far it has come. */
    void begin(String step) {
        if (isDue() || isShown()) {
            show(step + " ...");
        }
    }

    private boolean isDue() {
        return enabled && nanos.getAsLong() - nextUpdate >= 0;
    }

    private synchronized boolean isShown() {
        return shown;
    }

    private synchronized void show(String line) {
        nextUpdate = nanos.getAsLong() + INTERVAL.toNanos();
        shown = true;
        terminal.print(CLEAR_LINE + line);
        terminal.flush();
    }

    @Override
    public synchronized void close() {
        if (shown) {
            terminal.print(CLEAR_LINE);
            terminal.flush();
        }
    }
}
