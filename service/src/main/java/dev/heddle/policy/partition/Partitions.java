package dev.heddle.policy.partition;

import dev.heddle.ib.PKey;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.groups.PermanentGroups;
import dev.heddle.util.change.PolicyReplica;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.Transaction;
import dev.heddle.util.change.Transaction.Basis;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The owner of one subnet's partitions. Readers take the policy and never wait. A change is stored before it takes
 * effect, and fails as {@link PolicyReplica#change} says.
 */
public final class Partitions {
    public static final int MAX_PARTITIONS = 4096;
    public static final int MAX_MEMBERS = 500_000;

    /** Each is looked at for every port of the fabric. */
    public static final int MAX_KEYWORD_MEMBERS = 512;

    private final PartitionStore store;
    private final PolicyReplica replica;
    private final PermanentGroups groups;

    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile PartitionPolicy policy = PartitionPolicy.INITIAL;

    private volatile SeenPorts seen = SeenPorts.NONE;
    private boolean inDoubt;

    public Partitions(PartitionStore store, PolicyReplica replica, PermanentGroups groups) {
        this.store = store;
        this.replica = replica;
        this.groups = groups;
        replica.follow(Resource.PARTITIONS, this::load);
    }

    /** As last read, which may not be current, or {@link PartitionPolicy#INITIAL}. The same object until it changes. */
    public PartitionPolicy policy() {
        return policy;
    }

    /** As {@link #policy}, but throws {@link StoreException} unless that is known to be current. */
    public PartitionPolicy knownPolicy() {
        replica.requireKnown(Resource.PARTITIONS);
        return policy;
    }

    /** The listener is called after each change, on the thread that made it. It must not block. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** Until this is called, a port's host is known only by the name under which it was added. */
    public void findPortsIn(SeenPorts ports) {
        seen = ports;
    }

    public SeenPorts seen() {
        return seen;
    }

    /** A policy in doubt refuses no host its broadcast group. */
    public synchronized void noteDoubt(boolean doubted) {
        if (doubted != inDoubt) {
            inDoubt = doubted;
            defineGroups();
        }
    }

    /**
     * @param key absent for the lowest that was never used, or else that is free
     * @param disputed the keys that another manager's tenants use
     */
    public Partition create(
            Optional<PKey> key, UnaryOperator<Partition> content, Set<PKey> disputed, ChangeOptions options) {
        return create(
                now -> key.orElseGet(() -> now.freeKey(free -> !disputed.contains(free))), content, disputed, options);
    }

    /** @param key chooses it within the change */
    public Partition create(
            Function<PartitionPolicy, PKey> key,
            UnaryOperator<Partition> content,
            Set<PKey> disputed,
            ChangeOptions options) {
        return put(disputed, options, now -> {
            PKey chosen = key.apply(now);
            if (now.find(chosen).isPresent()) {
                throw new RefusedException(Reason.ALREADY_EXISTS, "partition " + chosen.limited() + " exists");
            }
            return content.apply(Partition.of(chosen, ""));
        });
    }

    public Partition update(PKey key, UnaryOperator<Partition> edit, Set<PKey> disputed, ChangeOptions options) {
        return put(disputed, options, now -> edit.apply(current(now, key, options)));
    }

    /** Edits a partition, which starts out empty if there is none. */
    public Partition createOrUpdate(
            PKey key, UnaryOperator<Partition> edit, Set<PKey> disputed, ChangeOptions options) {
        return put(disputed, options, now -> edit.apply(now.find(key).orElseGet(() -> Partition.of(key, ""))));
    }

    /** Changes the members of several partitions at once. They exist, so none is another manager's but the default. */
    public PartitionPolicy updateAll(UnaryOperator<PartitionPolicy> edit, ChangeOptions options) {
        return change(Basis.EDIT, options, edit);
    }

    /**
     * Removes those of a partition's members that fit, and succeeds if there are none.
     *
     * @param ends whether the partition is deleted if this takes its last member
     */
    public PartitionPolicy removeMembers(
            PKey key, Predicate<Member> leaves, Predicate<Partition> ends, Set<PKey> disputed, ChangeOptions options) {
        return change(Basis.EDIT, options, now -> {
            requireUndisputed(key, now, disputed);
            Partition before = now.find(key).orElseGet(() -> Partition.of(key, ""));
            Partition rest = before.minus(
                    before.members().stream().filter(leaves).map(Member::ports).collect(Collectors.toSet()));
            if (rest.members().size() == before.members().size()) {
                return now;
            }
            // An exclusive one stays, or the next addition would make it anew as a shared one.
            return rest.members().isEmpty() && !rest.exclusive() && ends.test(rest) ? now.without(key) : now.with(rest);
        });
    }

    public PartitionPolicy delete(PKey key, ChangeOptions options) {
        return change(Basis.EDIT, options, now -> {
            if (current(now, key, options).isDefault()) {
                throw new RefusedException(
                        Reason.NOT_ALLOWED,
                        "hosts reach the SA through the default partition, so it cannot be deleted");
            }
            return now.without(key);
        });
    }

    /**
     * Replaces all partitions, and takes charge of any other manager's keys for them. One that stays keeps what
     * OpenSM's files cannot hold: its limits, its members' host names, and that it is exclusive.
     */
    public PartitionPolicy replaceAll(Collection<Partition> partitions, ChangeOptions options) {
        return replica.change(Resource.PARTITIONS, Basis.REPLACE, transaction -> {
            PartitionPolicy now = transaction.isBlind() ? PartitionPolicy.INITIAL : policy;
            options.requireCurrent(policy::etag);
            List<Partition> completed = partitions.stream()
                    .map(partition ->
                            now.find(partition.key()).map(partition::inPlaceOf).orElse(partition))
                    .toList();
            ChangeOptions imported = options.rewording((names, entry) ->
                    new AuditEntry("partitions replaced by those of a file: " + entry.message(), entry.subject()));
            return commit(transaction, now, PartitionPolicy.of(completed, now.claimed()), imported, () -> {
                if (transaction.isBlind()) {
                    store.clear();
                }
            });
        });
    }

    /** Lets the policy overwrite what another manager wrote for these partitions. */
    public PartitionPolicy confirm(Set<PKey> keys, ChangeOptions options) {
        return change(
                Basis.CONFIRM,
                options.rewording((names, entry) -> PartitionAudit.confirmation(keys)),
                now -> now.claiming(keys));
    }

    /** As {@link #confirm}, within a change that has more to write. */
    public void confirm(Set<PKey> keys, Transaction transaction, Runnable moreWrites) {
        commit(transaction, policy, policy.claiming(keys), ChangeOptions.APPLY, moreWrites);
    }

    private Partition put(Set<PKey> disputed, ChangeOptions options, Function<PartitionPolicy, Partition> make) {
        AtomicReference<PKey> key = new AtomicReference<>(PKey.NONE);
        PartitionPolicy after = change(Basis.EDIT, options, now -> {
            Partition partition = make.apply(now);
            requireUndisputed(partition.key(), now, disputed);
            key.set(partition.key());
            return now.with(partition);
        });
        return after.find(Objects.requireNonNull(key.get())).orElseThrow();
    }

    private static void requireUndisputed(PKey key, PartitionPolicy now, Set<PKey> disputed) {
        if (disputed.contains(key) && !now.claimed().contains(key)) {
            throw new RefusedException(
                    Reason.NOT_ALLOWED,
                    "ports hold another manager's keys for partition " + key
                            + ", which Heddle does not change: import its partitions.conf, or confirm the differences");
        }
    }

    private PartitionPolicy change(Basis basis, ChangeOptions options, UnaryOperator<PartitionPolicy> edit) {
        return replica.change(Resource.PARTITIONS, basis, transaction -> {
            PartitionPolicy now = policy;
            PartitionPolicy next = edit.apply(now);
            return basis == Basis.EDIT && next.equals(now) ? now : commit(transaction, now, next, options, () -> {});
        });
    }

    private PartitionPolicy commit(
            Transaction transaction,
            PartitionPolicy now,
            PartitionPolicy wanted,
            ChangeOptions options,
            Runnable firstWrites) {
        checkLimits(wanted);
        new Exclusivity(seen).check(now, wanted);
        groups.requireRoomFor(wanted.groups());
        PartitionPolicy next = wanted.succeeding(now, transaction.revision());
        if (!options.validateOnly()) {
            options.commit(transaction, names -> new PartitionAudit(seen, names).of(now, next), () -> {
                firstWrites.run();
                store.save(now, next);
            });
            if (!transaction.isBlind()) {
                publish(next);
            }
        }
        return next;
    }

    private void load(long revision, boolean whole) {
        PartitionPolicy stored =
                store.load(whole ? PartitionPolicy.INITIAL : policy).withRevision(revision);
        if (!stored.equals(policy)) {
            publish(stored);
        }
    }

    private void publish(PartitionPolicy next) {
        policy = next;
        defineGroups();
        listeners.forEach(Runnable::run);
    }

    private synchronized void defineGroups() {
        PartitionPolicy now = policy;
        groups.define(now.groups(), inDoubt ? Set.of() : now.claimed());
    }

    private static Partition current(PartitionPolicy now, PKey key, ChangeOptions options) {
        Partition partition = now.require(key);
        options.requireCurrent(partition::etag);
        return partition;
    }

    private static void checkLimits(PartitionPolicy policy) {
        Collection<Partition> all = policy.partitions().values();
        limit(all.size(), MAX_PARTITIONS, "partitions");
        limit(all.stream().mapToLong(partition -> partition.members().size()).sum(), MAX_MEMBERS, "members");
        long byKeyword = all.stream()
                .mapToLong(partition -> partition.members().keywords().size())
                .sum();
        limit(byKeyword, MAX_KEYWORD_MEMBERS, "members that are keywords");
    }

    private static void limit(long count, int most, String what) {
        if (count > most) {
            throw new RefusedException(Reason.EXHAUSTED, "a subnet's partitions are limited to " + most + " " + what);
        }
    }
}
