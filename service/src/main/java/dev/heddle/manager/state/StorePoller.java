package dev.heddle.manager.state;

import dev.heddle.manager.event.EventType;
import dev.heddle.policy.job.Jobs;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Asks the database for its head twice a second, on the store's thread, so that one which is away cannot stop a sweep.
 * It also claims the subnet for a new master, and writes what sweeps have left waiting.
 */
public final class StorePoller {
    private static final Logger LOG = System.getLogger(StorePoller.class.getName());
    private static final Duration INTERVAL = Duration.ofMillis(500);
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);
    private static final Duration MAX_MIGRATION = Duration.ofMinutes(2);

    /** Two masters of a split fabric take the epoch from each other no more often than this. */
    private static final Duration RECLAIM_PAUSE = Duration.ofSeconds(5);

    /** The master of a small fragment leaves the epoch to that of the rest, unless that may have died. */
    private static final Duration FRAGMENT_PAUSE = Duration.ofMinutes(5);

    private static final long NO_TERM = -1;

    private final PersistentState.Owner owner;
    private final PolicyReplica replica;
    private final PolicyStanding standing;
    private final TakeoverState takeover;
    private final Partitions partitions;
    private final ExpiredJobs expiredJobs;
    private final Supplier<List<PolicyProblem>> problems;
    private final AtomicBoolean queued = new AtomicBoolean();
    private final CompletableFuture<Boolean> firstAnswer = new CompletableFuture<>();
    private final AtomicLong electedTerm = new AtomicLong(NO_TERM);
    private volatile boolean acting;
    private volatile long nextPoll;
    private volatile long lastClaim;
    private volatile long nextElection;
    private volatile int reach;

    /** The store's thread owns it. */
    private Set<PolicyProblem.Kind> announced = Set.of();

    StorePoller(
            PersistentState.Owner owner,
            PolicyReplica replica,
            PolicyStanding standing,
            TakeoverState takeover,
            Partitions partitions,
            Jobs jobs,
            Supplier<List<PolicyProblem>> problems) {
        this.owner = owner;
        this.replica = replica;
        this.standing = standing;
        this.takeover = takeover;
        this.partitions = partitions;
        expiredJobs = new ExpiredJobs(jobs, owner.events());
        this.problems = problems;
        nextPoll = owner.ticker().nanos();
        nextElection = nextPoll;
        replica.follow(Resource.TAKEOVER, (revision, whole) -> {
            firstAnswer.complete(true);
            takeover.load();
        });
    }

    /** Call it several times a second. It never waits. */
    public void tick() {
        standing.tick();
        if (owner.ticker().nanos() - nextPoll >= 0) {
            pollSoon();
        }
    }

    /** Also has the last of what waits written, before the store's thread ends. */
    public void pollSoon() {
        if (queued.compareAndSet(false, true)) {
            nextPoll = owner.ticker().nanos() + INTERVAL.toNanos();
            owner.background().execute(() -> {
                queued.set(false);
                poll();
            });
        }
    }

    /** Has a standby read what a master would need, in case the database is away when it takes over. */
    public void refreshTakeoverState() {
        replica.invalidate(Resource.TAKEOVER);
        pollSoon();
    }

    /** Claims the subnet, once for each term. */
    public void noteElected(long term) {
        if (electedTerm.getAndSet(term) != term) {
            takeover.noteElected();
            standing.noteRole(true);
            claim();
        }
    }

    public void noteDeposed() {
        electedTerm.set(NO_TERM);
        acting = false;
        standing.noteRole(false);
        replica.cancelClaim();
        takeover.noteDeposed();
    }

    /** A master that has been fenced off must ask the other managers before it claims the subnet again. */
    public boolean takeElectionRequest() {
        long now = owner.ticker().nanos();
        if (!acting || now - nextElection < 0 || !mayReclaim()) {
            return false;
        }
        nextElection = now + RECLAIM_PAUSE.toNanos();
        return true;
    }

    /** An election has just found this manager sole master of so many end ports. */
    public void noteUndisputed(int endPorts) {
        reach = endPorts;
        if (acting && mayReclaim()) {
            claim();
        }
    }

    private boolean mayReclaim() {
        long held = owner.ticker().nanos() - lastClaim;
        return replica.rivalClaim()
                .filter(rival -> 2L * reach >= rival.reach() || held >= FRAGMENT_PAUSE.toNanos())
                .isPresent();
    }

    private void claim() {
        lastClaim = owner.ticker().nanos();
        replica.claimSoon(reach);
        pollSoon();
    }

    /**
     * Waits for a reading, as a new master must, unless the database is known to be away. Its first answer follows the
     * migration of the schema, which may be slow, but fails by itself on a database that is locked or away.
     */
    public void awaitReading() {
        CompletableFuture<Boolean> reading = CompletableFuture.supplyAsync(this::poll, owner.background());
        if (replica.failure().isEmpty()) {
            awaitAtMost(reading.applyToEither(firstAnswer, done -> done), MAX_MIGRATION);
            awaitAtMost(reading.copy(), MAX_WAIT);
        }
        acting = electedTerm.get() != NO_TERM;
    }

    private static void awaitAtMost(CompletableFuture<Boolean> result, Duration wait) {
        var unused = result.completeOnTimeout(false, wait.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Whether this manager has begun to write to the fabric, with or without its policy. */
    boolean isActingMaster() {
        return acting;
    }

    /** Returns whether the database answered. */
    private boolean poll() {
        boolean answered = false;
        try {
            replica.refresh();
            takeover.flush(replica, electedTerm.get() != NO_TERM && takeover.isLoaded());
            answered = true;
        } catch (StoreException e) {
            // The replica keeps the cause, which is announced below. What waits to be written goes on waiting.
        } catch (RuntimeException e) {
            LOG.log(Level.ERROR, "Reading the database met a defect in Heddle", e);
        }
        if (acting) {
            expiredJobs.step(answered);
        }
        standing.saveRecord();
        partitions.noteDoubt(!standing.doubt().isEmpty());
        announce(problems.get());
        owner.wake().run();
        return answered;
    }

    private void announce(List<PolicyProblem> now) {
        for (PolicyProblem problem : now) {
            if (!announced.contains(problem.kind())) {
                owner.events().add(eventFor(problem.kind()), problem.detail());
            }
        }
        if (now.isEmpty() && !announced.isEmpty()) {
            owner.events().add(EventType.STORE_RECOVERED, "the stored policy has no problem any more");
        }
        announced = now.stream().map(PolicyProblem::kind).collect(Collectors.toSet());
    }

    private static EventType eventFor(PolicyProblem.Kind kind) {
        return switch (kind) {
            case STORE_UNAVAILABLE, STORE_REPLACED, POLICY_DAMAGED -> EventType.STORE_FAILED;
            case POLICY_IN_DOUBT -> EventType.POLICY_IN_DOUBT;
            case STORE_NOT_SHARED -> EventType.FOREIGN_MANAGER;
            case NO_MLID, QOS_POLICY_UNMET -> EventType.FABRIC_PROBLEM;
        };
    }
}
