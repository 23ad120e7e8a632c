package dev.heddle.benchmark;

import dev.heddle.rig.Daemon;
import java.time.Duration;

/** How long OpenSM took, or had been at it when the wait for it ended. */
record Elapsed(double seconds, boolean finished) {
    static Elapsed until(Daemon program, String regex, int count, Duration limit, Stopwatch since) {
        boolean finished = program.awaitOutput(regex, count, limit).isPresent();
        return new Elapsed(since.seconds(), finished);
    }

    /** How many times ours this is. */
    String ratioTo(double ours) {
        return (finished ? "" : "over ") + Table.number(seconds / ours);
    }

    /** A lower bound can show that a target is met, but not that it is missed. */
    String meets(double ours, double ratio) {
        return finished || seconds / ours >= ratio ? Table.met(seconds / ours >= ratio) : "unknown";
    }

    @Override
    public String toString() {
        return (finished ? "" : "over ") + Table.time(seconds);
    }
}
