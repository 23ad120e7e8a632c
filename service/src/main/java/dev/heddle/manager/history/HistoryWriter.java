package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.history.HistoryStore.Writer;
import dev.heddle.util.change.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/**
 * Writes the history behind the control loop and reads the peer's, on a thread of its own and in short transactions,
 * so that neither a sweep nor a change waits for it.
 */
final class HistoryWriter {
    private static final Logger LOG = System.getLogger(HistoryWriter.class.getName());
    private static final int BATCH_SIZE = 500;
    private static final long WRITE_INTERVAL = Duration.ofMillis(200).toNanos();
    private static final long READ_INTERVAL = Duration.ofSeconds(1).toNanos();
    private static final long RETRY_INTERVAL = Duration.ofSeconds(2).toNanos();

    /** It leaves the processors to sweeps for no longer than this. */
    private static final long MAX_DELAY = Duration.ofSeconds(2).toNanos();

    private static final Duration MAX_WAIT = Duration.ofSeconds(2);

    /** One failure may be a conflict with the peer, or come before the policy has found the database away. */
    private static final int FAILURES_BEFORE_PROBLEM = 3;

    private final History.Host host;
    private final HistoryStore store;
    private final EventSync events;
    private final FabricSync fabric;
    private final AuditTrail audit;
    private final Runnable upkeep;
    private final AtomicBoolean queued = new AtomicBoolean();
    private final CompletableFuture<Boolean> linksRead = new CompletableFuture<>();
    private final CompletableFuture<Boolean> eventsRead = new CompletableFuture<>();
    private volatile Set<Guid> writers = Set.of();
    private volatile long lastStep;
    private volatile long nextRead;
    private volatile int failures;
    private volatile String failure = "";

    /** @param upkeep the work of each step that needs no database */
    HistoryWriter(
            History.Host host,
            HistoryStore store,
            EventSync events,
            FabricSync fabric,
            AuditTrail audit,
            Runnable upkeep) {
        this.host = host;
        this.store = store;
        this.events = events;
        this.fabric = fabric;
        this.audit = audit;
        this.upkeep = upkeep;
        lastStep = host.ticker().nanos();
        nextRead = lastStep;
    }

    History.Duty duty() {
        return host.duty(writers);
    }

    boolean knowsLinks() {
        return linksRead.isDone();
    }

    /** Why the history cannot be stored although the database answers; empty if it can. */
    String failure() {
        return failure;
    }

    void tick() {
        long now = host.ticker().nanos();
        long pause = failures > 0 ? RETRY_INTERVAL : host.isSweeping() && knowsLinks() ? MAX_DELAY : WRITE_INTERVAL;
        if (now - lastStep >= pause
                && (now - nextRead >= 0
                        || events.hasUnsaved()
                        || (fabric.hasUnsaved() && duty() == History.Duty.RECORD))) {
            stepSoon();
        }
    }

    void stepSoon() {
        if (queued.compareAndSet(false, true)) {
            lastStep = host.ticker().nanos();
            host.background().execute(() -> {
                queued.set(false);
                step();
            });
        }
    }

    boolean knowsEvents() {
        return eventsRead.isDone();
    }

    void awaitLinks() {
        await(linksRead);
    }

    void awaitEvents() {
        await(eventsRead);
    }

    void awaitStep() {
        await(CompletableFuture.runAsync(this::step, host.background()).thenApply(done -> true));
    }

    private void await(CompletableFuture<Boolean> reading) {
        if (!reading.isDone() && host.databaseAnswers() && failures == 0) {
            stepSoon();
            var unused = reading.copy()
                    .completeOnTimeout(false, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
    }

    private void step() {
        try {
            upkeep.run();
            if (host.databaseAnswers()) {
                exchange();
            }
            failures = 0;
            failure = "";
        } catch (StoreException e) {
            noteFailure(e.getMessage());
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "Storing the history met a defect in Heddle", e);
            noteFailure(e.toString());
        }
    }

    private void noteFailure(String cause) {
        failures = Math.min(failures + 1, FAILURES_BEFORE_PROBLEM);
        if (failures == FAILURES_BEFORE_PROBLEM && failure.isEmpty()) {
            failure = "the history cannot be stored, and is kept in memory: " + cause;
            host.events().add(EventType.STORE_FAILED, failure);
        }
    }

    private void exchange() {
        nextRead = host.ticker().nanos() + READ_INTERVAL;
        List<Writer> known = store.writers();
        writers = known.stream().map(Writer::manager).collect(Collectors.toUnmodifiableSet());
        History.Duty duty = duty();
        boolean records = duty == History.Duty.RECORD;
        if (duty == History.Duty.FOLLOW) {
            fabric.pause();
            fabric.leaveToAnother();
        }
        if (events.wereLostBy(known)) {
            fabric.storeAll();
        }
        fabric.read(known, host.isMaster());
        linksRead.complete(true);
        events.read(known);
        eventsRead.complete(true);
        audit.logOrphans(records);
        events.write(BATCH_SIZE, records);
        if (records) {
            fabric.write(BATCH_SIZE);
            events.write(BATCH_SIZE, true);
        }
    }
}
