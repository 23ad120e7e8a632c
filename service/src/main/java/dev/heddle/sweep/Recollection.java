package dev.heddle.sweep;

import dev.heddle.change.StoreException;
import dev.heddle.event.EventLog;
import dev.heddle.event.EventType;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.lid.LidMap;
import dev.heddle.lid.LidStore;
import dev.heddle.routing.Routing;
import dev.heddle.routing.repair.RouteNotes;
import dev.heddle.sweep.takeover.ClaimStore;
import dev.heddle.sweep.takeover.Claims;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What a subnet has stored, read and written beside the sweep so that a database that is away cannot stop it. */
public final class Recollection {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
    private static final Duration LONGEST_MIGRATION = Duration.ofMinutes(2);

    /** What a master is left by the one before, and replaces with its own. */
    record Legacy(Claims claims, RouteNotes notes) {}

    private final LidStore lidStore;
    private final ClaimStore claimStore;
    private final RouteNotes.Store noteStore;
    private final List<Runnable> reloads;
    private final Executor background;
    private final EventLog events;
    private final Map<Guid, Lid> lids = new HashMap<>();
    private final AtomicBoolean failing = new AtomicBoolean();
    private final AtomicBoolean catchingUp = new AtomicBoolean();
    private final CompletableFuture<Boolean> firstAnswer = new CompletableFuture<>();
    private volatile CompletableFuture<Boolean> reading = CompletableFuture.completedFuture(false);
    private volatile Claims claims = Claims.NONE;
    private volatile RouteNotes routeNotes = RouteNotes.NONE;
    private final AtomicReference<@Nullable Routing> unnoted = new AtomicReference<>();

    /**
     * @param reloads make the other owners of stored state read it again
     * @param background runs one task at a time, in order
     */
    public Recollection(
            LidStore lidStore,
            ClaimStore claimStore,
            RouteNotes.Store noteStore,
            List<Runnable> reloads,
            Executor background,
            EventLog events) {
        this.lidStore = lidStore;
        this.claimStore = claimStore;
        this.noteStore = noteStore;
        this.reloads = reloads;
        this.background = background;
        this.events = events;
    }

    /** Starts to read everything again, unless that is under way. */
    public void refresh() {
        if (reading.isDone()) {
            restart();
        }
    }

    /** Takes up, beside the sweep, what the other manager of a pair has stored while both took themselves for master. */
    public void catchUp() {
        if (isFresh() && catchingUp.compareAndSet(false, true)) {
            background.execute(() -> {
                try {
                    attempt(() -> reloads.forEach(Runnable::run));
                } finally {
                    catchingUp.set(false);
                }
            });
        }
    }

    /** Starts a reading that sees all that was stored before now, as a new master needs. */
    void restart() {
        reading = CompletableFuture.supplyAsync(() -> attempt(this::readAll), background);
    }

    /**
     * Waits for the reading under way, unless the database is known to be away. Its first answer follows the migration
     * of the schema, which may be slow, but fails by itself on a database that is locked or away.
     */
    void await() {
        if (!failing.get()) {
            awaitAtMost(reading.applyToEither(firstAnswer, done -> done), LONGEST_MIGRATION);
            awaitAtMost(reading.copy(), LONGEST_WAIT);
        }
    }

    private static void awaitAtMost(CompletableFuture<Boolean> result, Duration wait) {
        var unused = result.completeOnTimeout(false, wait.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Whether the last reading has ended well. */
    public boolean isFresh() {
        return reading.getNow(false);
    }

    private void readAll() {
        Map<Guid, Lid> stored = lidStore.load();
        firstAnswer.complete(true);
        synchronized (this) {
            lids.clear();
            lids.putAll(stored);
        }
        claims = claimStore.load();
        routeNotes = noteStore.load();
        reloads.forEach(Runnable::run);
    }

    synchronized Map<Guid, Lid> lids() {
        return new HashMap<>(lids);
    }

    synchronized void remember(LidMap assigned) {
        Map<Guid, Lid> changed = new HashMap<>();
        assigned.ranges().forEach((port, range) -> {
            if (!range.base().equals(lids.get(port))) {
                changed.put(port, range.base());
            }
        });
        if (!changed.isEmpty()) {
            Set<Lid> taken = new HashSet<>(changed.values());
            lids.values().removeIf(taken::contains);
            lids.putAll(changed);
            attempt(() -> lidStore.save(changed));
        }
    }

    Claims claims() {
        return claims;
    }

    /** @throws StoreException if they cannot be stored, and then nothing has changed */
    void claimNow(Claims latest) {
        claimStore.save(latest);
        claims = latest;
    }

    /** Claims that are lost only make the next master ask before it overwrites. */
    void claimInBackground(Claims latest) {
        if (isFresh() && !latest.equals(claims)) {
            claims = latest;
            background.execute(() -> attempt(() -> claimStore.save(claims)));
        }
    }

    RouteNotes routeNotes() {
        return routeNotes;
    }

    /** Only the latest routes wait to be noted. Notes that are lost make the next master search for what they held. */
    void noteInBackground(Routing latest) {
        if (unnoted.getAndSet(latest) == null) {
            background.execute(() -> attempt(this::saveUnnoted));
        }
    }

    Legacy legacy() {
        return new Legacy(claims, routeNotes);
    }

    void restoreInBackground(Legacy legacy) {
        claimInBackground(legacy.claims());
        background.execute(() -> attempt(() -> save(legacy.notes())));
    }

    private void saveUnnoted() {
        save(RouteNotes.of(Objects.requireNonNull(unnoted.getAndSet(null))));
    }

    private void save(RouteNotes notes) {
        if (!notes.equals(routeNotes)) {
            noteStore.save(notes);
            routeNotes = notes;
        }
    }

    private boolean attempt(Runnable access) {
        try {
            access.run();
            failing.set(false);
            return true;
        } catch (StoreException e) {
            if (!failing.getAndSet(true)) {
                events.add(EventType.STORE_FAILED, String.valueOf(e.getMessage()));
            }
            return false;
        }
    }
}
