package dev.heddle.util.change;

import dev.heddle.ib.Guid;
import dev.heddle.ib.port.Ticker;
import dev.heddle.util.change.Transaction.Basis;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the owners of one subnet's stored resources in step with the database, and is their only way to change it.
 * One reading or change has the turn at a time, and the turn guards all that is not volatile.
 */
public final class PolicyReplica {
    private static final int MAX_ATTEMPTS = 3;
    private static final Duration DAMAGE_RETRY = Duration.ofSeconds(10);
    private static final Duration REGISTRATION_INTERVAL = Duration.ofHours(1);
    private static final Duration REGISTRATION_LIFE = Duration.ofDays(7);

    /** Makes an owner's memory agree with the store. */
    @FunctionalInterface
    public interface Loader {
        /** @param whole whether rows may have changed without their revision, so that all must be read */
        void load(long revision, boolean whole);
    }

    private record Claim(int reach) {}

    private record Damage(String message, long foundAt) {}

    private final HeadStore heads;
    private final @Nullable Guid manager;
    private final Ticker ticker;
    private final InstantSource clock;
    private final WriteTurn turn = new WriteTurn();
    private final Map<Resource, Loader> loaders = new EnumMap<>(Resource.class);

    /** The revision that each owner holds. One that is absent must be read whole. */
    private final Map<Resource, Long> loaded = new ConcurrentHashMap<>();

    private final Map<Resource, Damage> damage = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Claim> dueClaim = new AtomicReference<>();
    private volatile ReplicaGuard guard = ReplicaGuard.NONE;
    private volatile @Nullable Head head;
    private volatile long heldEpoch = -1;
    private volatile @Nullable Resource unsettled;
    private volatile String failure = "";
    private volatile String objection = "";
    private boolean writeFailed;
    private Instant nextRegistration = Instant.MIN;

    /** @param manager absent for an observer or an offline command, which is never master and so is not fenced */
    public PolicyReplica(HeadStore heads, @Nullable Guid manager, Ticker ticker, InstantSource clock) {
        this.heads = heads;
        this.manager = manager;
        this.ticker = ticker;
        this.clock = clock;
    }

    /** Both of these belong before the first reading. */
    public void follow(Resource resource, Loader loader) {
        loaders.put(resource, loader);
    }

    public void guardBy(ReplicaGuard newGuard) {
        guard = newGuard;
    }

    /** Has the next reading take the epoch, for a master that sees this many end ports. */
    public void claimSoon(int reach) {
        dueClaim.set(new Claim(reach));
    }

    public void cancelClaim() {
        dueClaim.set(null);
    }

    /** Has the next reading take a resource whole. */
    public void invalidate(Resource resource) {
        loaded.remove(resource);
    }

    /** Reads the head, and whatever has changed. */
    public void refresh() {
        turn.take(this::sync);
    }

    /** The head that has fenced this manager off, as last read. */
    public Optional<Head> rivalClaim() {
        return Optional.ofNullable(head).filter(last -> dueClaim.get() == null && last.epoch() != heldEpoch);
    }

    /** Whether the database has been read, answered when it was last tried, and is this subnet's. */
    public boolean isInStep() {
        return head != null && failure.isEmpty() && objection.isEmpty();
    }

    /** Why the database could not be used when it was last tried; empty if it could. */
    public String failure() {
        return failure;
    }

    /** Why the database is not taken for this subnet's; empty if it is. */
    public String objection() {
        return objection;
    }

    public Optional<String> damageOf(Resource resource) {
        return Optional.ofNullable(damage.get(resource)).map(Damage::message);
    }

    /** Whether the last change of a resource may or may not have been stored. */
    public boolean isUnsettled(Resource resource) {
        return unsettled == resource;
    }

    /** @throws StoreException unless the owner holds what is stored now */
    public void requireKnown(Resource resource) {
        try {
            if (!guard.isCurrent() || isUnsettled(resource)) {
                // Readers must not queue up behind a database that is known to be away.
                if (failure.isEmpty()) {
                    refresh();
                }
                refuseFor(failure);
                refuseFor(objection);
            }
            refuseFor(damageOf(resource).orElse(""));
            guard.requireAuthority(resource);
        } catch (StoreException e) {
            throw new StoreException("the " + resource.plural() + " are not known: " + e.getMessage(), e);
        }
    }

    /**
     * Runs an edit on the current state, and again if another manager's write came between.
     *
     * @throws UnknownOutcomeException if the change may have been stored; any other exception means that it was not
     */
    public <T> T change(Resource resource, Basis basis, Function<Transaction, T> edit) {
        try {
            if (dueClaim.get() != null) {
                refresh();
            }
            guard.awaitChange(resource);
            return turn.take(
                    () -> retryingConflicts(() -> begin(resource, basis).run(edit)));
        } catch (UnknownOutcomeException e) {
            throw e;
        } catch (StoreException e) {
            throw new StoreException("nothing was changed: " + e.getMessage(), e);
        }
    }

    /**
     * Stores what has no revision, such as LIDs.
     *
     * @param asMaster whether it is dropped unless this manager holds the epoch
     * @return whether it was stored
     */
    public boolean writeHints(boolean asMaster, Runnable writes) {
        return turn.take(() -> {
            Head last = head;
            if (last == null || !objection.isEmpty() || (asMaster && last.epoch() != heldEpoch)) {
                return false;
            }
            write(() -> heads.commit(last, last, writes));
            return true;
        });
    }

    private Attempt begin(Resource resource, Basis basis) {
        Head found = sync();
        boolean replaced = !objection.isEmpty();
        if (basis != Basis.REPLACE) {
            refuseFor(objection);
            refuseFor(damageOf(resource).orElse(""));
        }
        if (manager != null && !replaced && found.epoch() != heldEpoch) {
            throw new RefusedException(
                    RefusedException.Reason.NOT_MASTER,
                    "another manager has taken charge of the database, so this one makes no changes");
        }
        if (basis == Basis.EDIT) {
            guard.requireAuthority(resource);
        }
        long revision = Revisions.after(Math.max(found.revision(), guard.highestRevision()), clock.instant());
        Head next = found.changed(resource, revision, basis == Basis.REPLACE);
        return new Attempt(
                resource,
                basis,
                found,
                replaced ? next.changed(Resource.DRAINS, revision, false).changed(Resource.QOS, revision, false) : next,
                replaced || damage.containsKey(resource));
    }

    private final class Attempt implements Transaction {
        private final Resource resource;
        private final Basis basis;
        private final Head from;
        private final Head to;
        private final boolean blind;
        private final List<Runnable> afterwards = new ArrayList<>();

        Attempt(Resource resource, Basis basis, Head from, Head to, boolean blind) {
            this.resource = resource;
            this.basis = basis;
            this.from = from;
            this.to = to;
            this.blind = blind;
        }

        <T> T run(Function<Transaction, T> edit) {
            try {
                return edit.apply(this);
            } finally {
                afterwards.forEach(Runnable::run);
            }
        }

        @Override
        public void afterChange(Runnable action) {
            afterwards.add(action);
        }

        @Override
        public long revision() {
            return to.revision(resource);
        }

        @Override
        public boolean isBlind() {
            return blind;
        }

        @Override
        public void commit(Runnable writes) {
            guard.beforeCommit(resource);
            try {
                write(() -> heads.commit(from, to, () -> {
                    if (!objection.isEmpty()) {
                        guard.storeWhatIsHeld();
                    }
                    writes.run();
                }));
            } catch (UnknownOutcomeException e) {
                unsettled = resource;
                loaded.remove(Resource.TAKEOVER);
                throw e;
            }
            if (blind) {
                readAfterBlindCommit(resource);
            } else {
                head = to;
                loaded.put(resource, revision());
            }
            guard.afterCommit(to, basis);
        }
    }

    private void readAfterBlindCommit(Resource resource) {
        unsettled = resource;
        loaded.clear();
        damage.remove(resource);
        if (manager != null && !objection.isEmpty()) {
            dueClaim.compareAndSet(null, new Claim(0));
        }
        try {
            var unused = sync();
        } catch (StoreException e) {
            // The change is stored, and the resource stays unsettled until a later reading has brought it in.
        }
    }

    private Head sync() {
        try {
            Head found = retryingConflicts(this::readAndLoad);
            failure = "";
            return found;
        } catch (StoreException e) {
            failure = e.getMessage();
            // A claim or probe of unknown outcome says nothing about the change that the caller has in mind.
            throw new StoreException(failure, e);
        }
    }

    private Head readAndLoad() {
        long askedAt = ticker.nanos();
        Head found = heads.read();
        if (writeFailed) {
            // A commit that changes nothing waits for one that is still under way, and shows that writes work again.
            Head probed = found;
            write(() -> heads.commit(probed, probed, () -> {}));
        }
        objection = guard.objectionTo(found, askedAt);
        if (!objection.isEmpty()) {
            return found;
        }
        Head last = head;
        if (last != null && (last.storeId() != found.storeId() || last.revision() > found.revision())) {
            loaded.clear();
            heldEpoch = -1;
        }
        found = claimIfDue(register(found));
        head = found;
        for (Map.Entry<Resource, Loader> owner : loaders.entrySet()) {
            load(owner.getKey(), owner.getValue(), found.revision(owner.getKey()));
        }
        unsettled = null;
        guard.afterSync(found, found.epoch() == heldEpoch, askedAt);
        return found;
    }

    private Head register(Head found) {
        Guid self = manager;
        Instant now = clock.instant();
        if (self == null || (found.managers().contains(self) && now.isBefore(nextRegistration))) {
            return found;
        }
        write(() -> heads.register(self, now, now.minus(REGISTRATION_LIFE)));
        nextRegistration = now.plus(REGISTRATION_INTERVAL);
        return found.with(heads.read().managers());
    }

    private Head claimIfDue(Head found) {
        Claim due = dueClaim.get();
        if (due == null) {
            return found;
        }
        Head claimed = found.claimed(due.reach());
        write(() -> heads.commit(found, claimed, () -> {}));
        if (found.epoch() != heldEpoch) {
            guard.afterClaim(claimed);
        }
        heldEpoch = claimed.epoch();
        head = claimed;
        loaded.clear();
        dueClaim.compareAndSet(due, null);
        return claimed;
    }

    private void load(Resource resource, Loader loader, long revision) {
        Long held = loaded.get(resource);
        Damage known = damage.get(resource);
        boolean due = known != null && ticker.nanos() - known.foundAt() >= DAMAGE_RETRY.toNanos();
        if (held == null || held != revision || due) {
            try {
                loader.load(revision, held == null || known != null);
                damage.remove(resource);
            } catch (DamagedRowException e) {
                damage.put(resource, new Damage(e.getMessage(), ticker.nanos()));
            }
            loaded.put(resource, revision);
        }
    }

    private void write(Runnable access) {
        try {
            access.run();
            writeFailed = false;
        } catch (ConflictException e) {
            throw e;
        } catch (StoreException e) {
            writeFailed = true;
            failure = e.getMessage();
            throw e;
        }
    }

    private static <T> T retryingConflicts(Supplier<T> attempt) {
        for (int attempts = 1; ; attempts++) {
            try {
                return attempt.get();
            } catch (ConflictException e) {
                if (attempts == MAX_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    private static void refuseFor(String reason) {
        if (!reason.isEmpty()) {
            throw new StoreException(reason);
        }
    }
}
