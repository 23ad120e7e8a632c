package dev.heddle.policy.job;

import static dev.heddle.util.change.RefusedException.Reason.ALREADY_EXISTS;
import static dev.heddle.util.change.RefusedException.Reason.NOT_FOUND;

import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One subnet's jobs. A change is stored before it takes effect, and readers never wait for the database. The end of a
 * lease is no change: a job stops running by the clock alone, and its row is deleted later.
 */
public final class Jobs {
    public static final String CHANGED = "the jobs changed";
    private static final String EXPIRED = "a job's lease ran out";

    /** What {@link #onChange} may hear. */
    public static final Set<String> CAUSES = Set.of(CHANGED, EXPIRED);

    /**
     * The stored jobs at one time, each list in the order of creation.
     *
     * @param until the first end of a running job's lease
     */
    private record Split(List<Job> running, List<Job> expired, Instant until) {
        static Split of(Stream<Job> jobs, Instant now) {
            List<Job> all =
                    jobs.sorted(Comparator.comparingLong(Job::createRevision)).toList();
            List<Job> running =
                    all.stream().filter(job -> job.expireTime().isAfter(now)).toList();
            return new Split(
                    running,
                    all.stream().filter(job -> !job.expireTime().isAfter(now)).toList(),
                    running.stream()
                            .map(Job::expireTime)
                            .min(Instant::compareTo)
                            .orElse(Instant.MAX));
        }

        Stream<Job> all() {
            return Stream.concat(running.stream(), expired.stream());
        }
    }

    private final JobStore store;
    private final PolicyReplica replica;
    private final InstantSource clock;
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private volatile Split split = new Split(List.of(), List.of(), Instant.MAX);

    public Jobs(JobStore store, PolicyReplica replica, InstantSource clock) {
        this.store = store;
        this.replica = replica;
        this.clock = clock;
        replica.follow(
                Resource.JOBS,
                (revision, whole) ->
                        publish(store.load(whole ? List.of() : split.all().toList()).stream()));
    }

    /** The listener hears the cause whenever a job begins or ends, but not of renewals. It must not block. */
    public void onChange(Consumer<String> listener) {
        listeners.add(listener);
    }

    /** In the order of their creation, as last read. */
    public List<Job> running() {
        return current().running();
    }

    /** As {@link #running}, but throws {@link StoreException} unless they are known to be current. */
    public List<Job> known() {
        replica.requireKnown(Resource.JOBS);
        return running();
    }

    /** @throws RefusedException if no such job is running */
    public Job get(String id) {
        replica.requireKnown(Resource.JOBS);
        return require(id);
    }

    /** Those whose lease has run out, and that the database still holds. */
    public List<Job> expired() {
        return current().expired();
    }

    /** Ends the jobs whose lease has run out. Call it several times a second. It never waits. */
    public void tick() {
        var unused = current();
    }

    /** Returns the job with its revision. */
    public Job add(Job wanted, ChangeOptions options) {
        JobLimits.checkId(wanted.id());
        JobLimits.checkSize(wanted.traffic());
        return replica.change(Resource.JOBS, Transaction.Basis.EDIT, transaction -> {
            Job job = wanted.createdAt(transaction.revision());
            if (find(job.id()).isPresent()) {
                throw new RefusedException(ALREADY_EXISTS, "there is a job '" + job.id() + "' already");
            }
            JobLimits.requireRoom(
                    Stream.concat(running().stream(), Stream.of(job)).toList());
            if (!options.validateOnly()) {
                options.commit(
                        transaction,
                        names -> job.entry(Job.CREATED, ", until " + job.expireTime(), names),
                        () -> store.save(job));
                publish(Stream.concat(allBut(job.id()), Stream.of(job)));
            }
            return job;
        });
    }

    public Job renew(String id, Instant expireTime, ChangeOptions options) {
        return replica.change(Resource.JOBS, Transaction.Basis.EDIT, transaction -> {
            Job old = require(id);
            options.requireCurrent(old::etag);
            Job job = old.withLease(expireTime, transaction.revision());
            if (!options.validateOnly()) {
                options.commit(
                        transaction,
                        names -> job.entry("renewed", ", from " + old.expireTime() + " to " + expireTime, names),
                        () -> store.saveLease(job));
                publish(Stream.concat(allBut(id), Stream.of(job)));
            }
            return job;
        });
    }

    public Job remove(String id, ChangeOptions options) {
        return replica.change(Resource.JOBS, Transaction.Basis.EDIT, transaction -> {
            Job job = require(id);
            options.requireCurrent(job::etag);
            if (!options.validateOnly()) {
                options.commit(
                        transaction, names -> job.entry(Job.DELETED, "", names), () -> store.delete(List.of(id)));
                publish(allBut(id));
            }
            return job;
        });
    }

    /** Deletes the rows of the {@link #expired} jobs. */
    public void removeExpired() {
        var unused = replica.change(Resource.JOBS, Transaction.Basis.EDIT, transaction -> {
            Split before = current();
            if (!before.expired().isEmpty()) {
                transaction.commit(() ->
                        store.delete(before.expired().stream().map(Job::id).toList()));
                publish(before.running().stream());
            }
            return true;
        });
    }

    private Optional<Job> find(String id) {
        return running().stream().filter(job -> job.id().equals(id)).findAny();
    }

    private Job require(String id) {
        return find(id).orElseThrow(() -> new RefusedException(NOT_FOUND, "there is no job '" + id + "'"));
    }

    private Stream<Job> allBut(String id) {
        return split.all().filter(job -> !job.id().equals(id));
    }

    private Split current() {
        if (!clock.instant().isBefore(split.until())) {
            synchronized (this) {
                publish(split.all(), EXPIRED);
            }
        }
        return split;
    }

    private void publish(Stream<Job> stored) {
        publish(stored, CHANGED);
    }

    private synchronized void publish(Stream<Job> stored, String cause) {
        List<Job> before = split.running();
        split = Split.of(stored, clock.instant());
        if (!Job.areSame(before, split.running())) {
            listeners.forEach(listener -> listener.accept(cause));
        }
    }
}
