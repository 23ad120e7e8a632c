package dev.heddle.metrics;

import com.google.common.collect.Lists;
import dev.heddle.subnet.Subnet;
import dev.heddle.sweep.schedule.SweepKind;
import dev.heddle.sweep.schedule.SweepPhase;
import dev.heddle.sweep.schedule.SweepReport;
import dev.heddle.sweep.schedule.SweepReport.State;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.stream.LongStream;

/** Counts and times one subnet's sweeps, those that ended before Spring had started included. */
final class SweepMetrics {
    private static final Duration[] BUCKETS = LongStream.of(10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final Meters meters;
    private final Counter entriesChanged;
    private long lastCounted;
    private volatile long lastSuccess;

    private SweepMetrics(Meters meters) {
        this.meters = meters;
        this.entriesChanged = counter(
                meters, "heddle.lft.entries.changed", "Entries of linear forwarding tables that sweeps changed");
        meters.gauge("sweep.last.success.timestamp.seconds", "When a sweep last succeeded", () -> lastSuccess);
        // Alerts take the increase of a series, which must be there at 0 before its first event.
        for (SweepKind kind : SweepKind.values()) {
            duration(kind);
            for (State state : State.values()) {
                if (state.isOver()) {
                    sweeps(kind, state);
                }
            }
        }
        for (SweepPhase phase : SweepPhase.values()) {
            duration(phase);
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
        sweeps(sweep.kind(), sweep.state()).increment();
        duration(sweep.kind()).record(sweep.duration());
        sweep.phases().forEach((phase, time) -> duration(phase).record(time));
        entriesChanged.increment(sweep.changes().lftEntries());
        if (sweep.state() == State.SUCCEEDED && sweep.startTime() != null) {
            lastSuccess = sweep.startTime().plus(sweep.duration()).getEpochSecond();
        }
    }

    private Counter sweeps(SweepKind kind, State outcome) {
        return counter(meters.with("kind", kind).with("outcome", outcome), "heddle.sweeps", "Sweeps that have ended");
    }

    private Timer duration(SweepKind kind) {
        return Timer.builder("heddle.sweep.duration")
                .description("The time that sweeps took")
                .tags(meters.with("kind", kind).tags())
                .serviceLevelObjectives(BUCKETS)
                .register(meters.registry());
    }

    private Timer duration(SweepPhase phase) {
        return Timer.builder("heddle.sweep.phase.duration")
                .description("The time that sweeps spent in each phase")
                .tags(meters.with("phase", phase).tags())
                .register(meters.registry());
    }

    private static Counter counter(Meters meters, String name, String help) {
        return Counter.builder(name).description(help).tags(meters.tags()).register(meters.registry());
    }
}
