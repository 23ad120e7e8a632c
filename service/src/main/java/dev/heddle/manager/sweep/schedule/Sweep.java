package dev.heddle.manager.sweep.schedule;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.heddle.ib.port.Ticker;
import dev.heddle.model.fabric.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** One sweep from its request to its end. The control loop writes its record, and any thread may read it. */
public final class Sweep {
    private static final int MAX_CAUSES = 16;
    private static final int MAX_PROBLEMS = 100;

    private final long id;
    private final Ticker ticker;

    @GuardedBy("this")
    private final Set<String> causes = new LinkedHashSet<>();

    @GuardedBy("this")
    private final Map<SweepPhase, Duration> phases = new EnumMap<>(SweepPhase.class);

    private final CompletableFuture<SweepReport> ended = new CompletableFuture<>();

    @GuardedBy("this")
    private SweepKind kind = SweepKind.UPDATE;

    @GuardedBy("this")
    private SweepReport.State state = SweepReport.State.QUEUED;

    @GuardedBy("this")
    private @Nullable SweepPhase phase;

    @GuardedBy("this")
    private @Nullable Instant startTime;

    @GuardedBy("this")
    private long phaseStart;

    @GuardedBy("this")
    private IntSupplier gets = () -> 0;

    @GuardedBy("this")
    private IntSupplier sets = () -> 0;

    @GuardedBy("this")
    private Changes changes = Changes.NONE;

    @GuardedBy("this")
    private List<Problem> problems = List.of();

    @GuardedBy("this")
    private String failure = "";

    Sweep(long id, Ticker ticker) {
        this.id = id;
        this.ticker = ticker;
    }

    public long id() {
        return id;
    }

    /** Completes with the final report, whether the sweep succeeds or fails. */
    public CompletionStage<SweepReport> ended() {
        return ended.minimalCompletionStage();
    }

    public synchronized SweepReport report() {
        Map<SweepPhase, Duration> times = new EnumMap<>(phases);
        if (phase != null) {
            times.merge(phase, Duration.ofNanos(ticker.nanos() - phaseStart), Duration::plus);
        }
        Duration total = times.values().stream().reduce(Duration.ZERO, Duration::plus);
        return new SweepReport(
                id,
                kind,
                List.copyOf(causes),
                state,
                phase,
                startTime,
                total,
                Collections.unmodifiableMap(times),
                gets.getAsInt(),
                sets.getAsInt(),
                changes,
                problems,
                failure);
    }

    public synchronized void addCause(SweepKind asked, String cause) {
        kind = Comparators.max(kind, asked);
        if (causes.size() < MAX_CAUSES) {
            causes.add(cause);
        }
    }

    public synchronized void start(Instant now) {
        state = SweepReport.State.RUNNING;
        startTime = now;
    }

    /** Has reports read the counts of requests from their source, on the reader's thread, so they may lag a little. */
    public synchronized void follow(IntSupplier getCount, IntSupplier setCount) {
        gets = getCount;
        sets = setCount;
    }

    /** Ends the phase under way, and begins another unless that is null. */
    public synchronized void enter(@Nullable SweepPhase next) {
        long now = ticker.nanos();
        if (phase != null) {
            phases.merge(phase, Duration.ofNanos(now - phaseStart), Duration::plus);
        }
        phase = next;
        phaseStart = now;
    }

    /** Books time that has just been spent under another phase than the one under way. */
    public synchronized void book(SweepPhase other, Duration spent) {
        phases.merge(other, spent, Duration::plus);
        phaseStart += spent.toNanos();
    }

    public synchronized void record(Changes found) {
        changes = found;
    }

    public synchronized void record(int getCount, int setCount, Collection<Problem> met) {
        follow(() -> getCount, () -> setCount);
        problems = met.stream().limit(MAX_PROBLEMS).toList();
    }

    /** @param reason why it failed; empty otherwise */
    public synchronized SweepReport end(SweepReport.State outcome, String reason) {
        enter(null);
        state = outcome;
        failure = reason;
        return report();
    }

    /** Wakes those who wait. It is apart from {@link #end} so that they find events and metrics in place. */
    public void release() {
        ended.complete(report());
    }
}
