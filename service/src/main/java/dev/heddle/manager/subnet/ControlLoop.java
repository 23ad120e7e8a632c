package dev.heddle.manager.subnet;

import com.google.common.collect.Comparators;
import com.google.common.primitives.Longs;
import dev.heddle.ib.port.Ticker;
import dev.heddle.manager.election.Election;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.StorePoller;
import dev.heddle.manager.sweep.BetweenSweeps;
import dev.heddle.manager.sweep.Sweeper;
import dev.heddle.manager.sweep.schedule.Batching;
import dev.heddle.manager.sweep.schedule.SweepHistory;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepOrder;
import dev.heddle.manager.sweep.schedule.SweepQueue;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.topology.PortId;
import dev.heddle.verify.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Decides what the subnet's one writing thread does next: sweep, update multicast trees, or get ready for a repair. */
final class ControlLoop {
    private static final Duration FIRST_RETRY = Duration.ofMillis(10);
    private static final Duration MAX_RETRY = Duration.ofSeconds(5);
    private static final Duration SECOND_LOOK = Duration.ofSeconds(5);
    private static final Duration MAX_HURRY = Duration.ofSeconds(2);

    private static final String TIMER = "the timer";

    private final Supplier<SubnetSettings> settings;
    private final Ticker ticker;
    private final Election election;
    private final Sweeper sweeper;
    private final BetweenSweeps between;
    private final StorePoller stored;
    private final SweepHistory history;
    private final SweepQueue queue;
    private final Batching joins = new Batching(Duration.ofMillis(5), Duration.ofMillis(100));
    private final Batching idle = new Batching(Duration.ofMillis(100), Duration.ofMinutes(1));
    private final List<Consumer<SweepReport>> listeners = new CopyOnWriteArrayList<>();
    private long lastFullLook;

    private boolean lookAgainSoon;
    private volatile long sweptTerm = -1;
    private volatile long hurryEnd;
    private Duration retryDelay = Duration.ZERO;
    private long retryTime;
    private Set<PortId> retrySuspects = Set.of();

    ControlLoop(
            Supplier<SubnetSettings> settings,
            Ticker ticker,
            Election election,
            Sweeper sweeper,
            StorePoller stored,
            SweepHistory history,
            SweepQueue queue) {
        this.settings = settings;
        this.ticker = ticker;
        this.election = election;
        this.sweeper = sweeper;
        between = sweeper.between();
        this.stored = stored;
        this.history = history;
        this.queue = queue;
        hurryEnd = ticker.nanos();
    }

    void onSweep(Consumer<SweepReport> listener) {
        listeners.add(listener);
    }

    /** Whether the first sweep has ended, well or not. Any thread may ask. */
    boolean hasSwept() {
        return sweptTerm >= 0;
    }

    /** Whether other work should give way to a repair. One that drags on waits for timeouts. Any thread may ask. */
    boolean isInAHurry() {
        return ticker.nanos() - hurryEnd < 0;
    }

    void noteGroupChange() {
        joins.note(ticker.nanos());
    }

    /** Does one piece of work if any is due, and returns the nanoseconds until the next is; zero or less for at once. */
    long step() {
        orderDueSweeps();
        Optional<SweepOrder> order = queue.takeIfDue();
        // This follows the order, so that a sweep which new settings have asked for finds them.
        sweeper.follow(settings.get().sweeps());
        if (order.isPresent()) {
            sweep(order.get());
            // Jobs may keep sweeps coming without a pause.
            confirmTables();
        } else if (joins.nanosUntilDue(ticker.nanos()) <= 0) {
            joins.clear();
            Set<PortId> failed = between.updateMulticast();
            if (!failed.isEmpty()) {
                queue.request(SweepKind.UPDATE, failed, "multicast tables could not be written");
            }
        } else if (nanosUntilIdle() <= 0) {
            idle.clear();
            between.prepareForRepair();
        } else if (between.hasTablesToConfirm()) {
            confirmTables();
        } else if (between.nanosUntilAliasesAreDue() <= 0) {
            if (!between.serveAliases()) {
                queue.request(SweepKind.REPAIR, "alias GUIDs could not be written");
            }
        } else {
            return Longs.min(
                    queue.nanosUntilDue(),
                    nanosUntilTimer(),
                    nanosUntilRetry(),
                    between.nanosUntilUpdate(),
                    between.nanosUntilAliasesAreDue(),
                    joins.nanosUntilDue(ticker.nanos()),
                    nanosUntilIdle());
        }
        return 0;
    }

    private void confirmTables() {
        if (between.hasTablesToConfirm()) {
            between.confirmTables()
                    .ifPresent(ports -> queue.request(SweepKind.UPDATE, ports, "the switches' tables were read back"));
        }
    }

    private void orderDueSweeps() {
        Election.Term term = election.term();
        if (term.number() != sweptTerm) {
            queue.request(SweepKind.HEAVY, sweptTerm < 0 ? "the start" : "the manager's state changed");
        }
        if (nanosUntilRetry() <= 0) {
            queue.request(SweepKind.REPAIR, retrySuspects, "the last sweep did not complete");
        }
        if (nanosUntilTimer() <= 0) {
            queue.request(term.state() == ManagerState.MASTER ? SweepKind.LIGHT : SweepKind.HEAVY, TIMER);
        }
        if (stored.takeElectionRequest()) {
            queue.request(SweepKind.LIGHT, "another manager has claimed the database");
        }
        if (between.nanosUntilUpdate() <= 0) {
            queue.request(SweepKind.UPDATE, "a hold or a grace period ran out, or the database is back");
        }
    }

    private void sweep(SweepOrder order) {
        if (order.includes(SweepKind.REPAIR) && election.state() == ManagerState.MASTER) {
            hurryEnd = ticker.nanos() + MAX_HURRY.toNanos();
        }
        Sweeper.Result result = sweeper.sweep(order);
        long now = ticker.nanos();
        hurryEnd = now;
        SweepReport report = result.report();
        // A manager that has just stepped back may have read the tables before the master has put them right.
        Verdict verdict = sweeper.snapshot().assessment().verdict();
        lookAgainSoon = result.term() != sweptTerm && verdict != null && verdict.outcome() == Verdict.Outcome.UNSOUND;
        sweptTerm = result.term();
        idle.note(now);
        if (report.kind().compareTo(SweepKind.LIGHT) >= 0) {
            lastFullLook = now;
        }
        Duration doubled = retryDelay.isZero() ? FIRST_RETRY : retryDelay.multipliedBy(2);
        retryDelay = result.again() ? Comparators.min(doubled, MAX_RETRY) : Duration.ZERO;
        // Only a master can look at single nodes. Anyone else reads everything again, and must not do so without pause.
        long rest =
                election.state() == ManagerState.MASTER ? 0 : report.duration().toNanos();
        retryTime = now + retryDelay.toNanos() + rest;
        retrySuspects = result.suspects();
        queue.noteOutcome(report);
        if (report.wasQuiet() && report.causes().equals(List.of(TIMER))) {
            history.noteRoutine(order.sweep());
        }
        listeners.forEach(listener -> listener.accept(report));
        order.sweep().release();
    }

    /** Fails the sweep that still waits, so that nobody waits for it in vain. */
    void stop() {
        queue.take().ifPresent(order -> {
            order.sweep().end(SweepReport.State.FAILED, "the subnet was closed");
            order.sweep().release();
        });
    }

    private long nanosUntilTimer() {
        Duration interval =
                election.state() == ManagerState.MASTER ? settings.get().sweepInterval() : surveyInterval();
        return interval.isZero() || sweptTerm < 0 ? Batching.NEVER : lastFullLook + interval.toNanos() - ticker.nanos();
    }

    private Duration surveyInterval() {
        Duration interval = settings.get().surveyInterval();
        return lookAgainSoon ? Comparators.min(SECOND_LOOK, interval) : interval;
    }

    /** Getting ready cannot be interrupted, so it does not begin while a sweep waits. */
    private long nanosUntilIdle() {
        return queue.nanosUntilDue() == Batching.NEVER ? idle.nanosUntilDue(ticker.nanos()) : Batching.NEVER;
    }

    private long nanosUntilRetry() {
        return retryDelay.isZero() ? Batching.NEVER : retryTime - ticker.nanos();
    }
}
