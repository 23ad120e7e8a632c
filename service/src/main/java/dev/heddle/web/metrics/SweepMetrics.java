package dev.heddle.web.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Lists;
import com.google.common.collect.Table;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepPhase;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.manager.sweep.schedule.SweepReport.State;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.LongStream;

/** Counts and times one subnet's sweeps, those that ended before Spring had started included. */
final class SweepMetrics {
    private static final Duration[] BUCKETS = LongStream.of(10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Map<SweepKind, Timer> durations = new EnumMap<>(SweepKind.class);
    private final Map<SweepPhase, Timer> phases = new EnumMap<>(SweepPhase.class);
    private final Table<SweepKind, State, Counter> outcomes = HashBasedTable.create();
    private final Counter entriesChanged;

    @GuardedBy("this")
    private long lastCounted;

    private volatile long lastSuccess;

    /** Every meter is made here: alerts need it at 0 first, and a late sweep must not bring a deleted subnet's back. */
    private SweepMetrics(Meters meters) {
        this.entriesChanged =
                meters.counter("lft.entries.changed", "Entries of linear forwarding tables that sweeps changed");
        meters.gauge("sweep.last.success.timestamp.seconds", "When a sweep last succeeded", () -> lastSuccess);
        for (SweepKind kind : SweepKind.values()) {
            Meters ofKind = meters.with("kind", kind);
            durations.put(kind, ofKind.timer("sweep.duration", "The time that sweeps took", BUCKETS));
            for (State state : State.values()) {
                if (state.isOver()) {
                    outcomes.put(
                            kind, state, ofKind.with("outcome", state).counter("sweeps", "Sweeps that have ended"));
                }
            }
        }
        for (SweepPhase phase : SweepPhase.values()) {
            phases.put(
                    phase,
                    meters.with("phase", phase)
                            .timer("sweep.phase.duration", "The time that sweeps spent in each phase"));
        }
    }

    static void follow(Meters meters, Subnet subnet) {
        new SweepMetrics(meters).catchUp(subnet);
    }

    private synchronized void catchUp(Subnet subnet) {
        subnet.onSweep(this::count);
        Lists.reverse(subnet.sweeps().newestFirst()).forEach(sweep -> count(sweep.report()));
    }

    private synchronized void count(SweepReport sweep) {
        if (!sweep.state().isOver() || sweep.id() <= lastCounted) {
            return;
        }
        lastCounted = sweep.id();
        requireNonNull(outcomes.get(sweep.kind(), sweep.state())).increment();
        requireNonNull(durations.get(sweep.kind())).record(sweep.duration());
        sweep.phases()
                .forEach((phase, time) -> requireNonNull(phases.get(phase)).record(time));
        entriesChanged.increment(sweep.changes().lftEntries());
        if (sweep.state() == State.SUCCEEDED && sweep.startTime() != null) {
            lastSuccess = sweep.startTime().plus(sweep.duration()).getEpochSecond();
        }
    }
}
