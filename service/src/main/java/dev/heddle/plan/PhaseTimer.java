package dev.heddle.plan;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Adds up the time that planning takes, on its caller's clock. No result depends on it. It serves one thread. */
public final class PhaseTimer {
    public enum Phase {
        /** From the topology to all tables and VLs, the work of refused engines included. */
        ROUTING,
        VERIFYING
    }

    private final LongSupplier nanos;
    private final Map<Phase, Long> spent = new EnumMap<>(Phase.class);

    public PhaseTimer(LongSupplier nanos) {
        this.nanos = nanos;
    }

    /** For planning in the background: it times nothing, and calls {@code giveWay}, which may block, between phases. */
    public static PhaseTimer pausing(Runnable giveWay) {
        return new PhaseTimer(() -> {
            giveWay.run();
            return 0;
        });
    }

    public Duration elapsed(Phase phase) {
        return Duration.ofNanos(spent.getOrDefault(phase, 0L));
    }

    <T> T time(Phase phase, Supplier<T> work) {
        long start = nanos.getAsLong();
        try {
            return work.get();
        } finally {
            spent.merge(phase, nanos.getAsLong() - start, Long::sum);
        }
    }
}
