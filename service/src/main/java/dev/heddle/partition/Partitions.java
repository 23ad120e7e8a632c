package dev.heddle.partition;

import dev.heddle.change.ChangeOptions;
import dev.heddle.change.RefusedException;
import dev.heddle.change.RefusedException.Reason;
import dev.heddle.change.StoreException;
import dev.heddle.change.WriteTurn;
import dev.heddle.fabric.Fabric;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.membership.Membership;
import dev.heddle.topology.Topology;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The owner of one subnet's partitions. Readers take the policy and never wait. A change is stored before it takes
 * effect; one that throws {@link RefusedException} or {@link StoreException} has changed nothing.
 *
 * <p>Until the store has been read nothing is claimed, so the planner leaves every tenant's keys where they are.
 */
public final class Partitions {
    public static final int MOST_PARTITIONS = 4096;
    public static final int MOST_MEMBERS = 500_000;

    /** Each is looked at for every port of the fabric. */
    public static final int MOST_KEYWORD_MEMBERS = 512;

    private record Reported(Fabric fabric, PartitionPolicy policy, PartitionReport report) {}

    private final PartitionStore store;
    private final Membership membership;
    private final WriteTurn turn = new WriteTurn();
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile PartitionPolicy policy = PartitionPolicy.INITIAL;
    private volatile @Nullable Reported reported;
    private volatile boolean everLoaded;
    private boolean loaded;

    public Partitions(PartitionStore store, Membership membership) {
        this.store = store;
        this.membership = membership;
    }

    /** The same object until the next change. */
    public PartitionPolicy policy() {
        return policy;
    }

    /** For those who must not mistake the policy that stands in before the store has been read for the real one. */
    public PartitionPolicy storedPolicy() {
        return turn.take(this::load);
    }

    /** As {@link #policy}, but throws {@link StoreException} where that would be only a stand-in. */
    public PartitionPolicy knownPolicy() {
        return everLoaded ? policy : storedPolicy();
    }

    /** The listener is called after each change, on the thread that made it. It must not block. */
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** Takes what is stored, which the other manager of a pair may have changed. */
    public void reload() {
        turn.take(this::load);
    }

    /** How far a policy is in effect. Asking again about the same fabric and policy costs nothing. */
    public PartitionReport report(Fabric fabric, Topology topology, PartitionPolicy now) {
        Reported last = reported;
        if (last == null || !isSame(last.fabric, fabric) || !isSame(last.policy, now)) {
            last = new Reported(
                    fabric, now, new PartitionReport(topology, fabric.local(), now, id -> PortKeys.in(fabric, id)));
            reported = last;
        }
        return last.report;
    }

    @SuppressWarnings("ReferenceEquality") // Both are immutable, and comparing their content costs as much as planning.
    private static boolean isSame(Object a, Object b) {
        return a == b;
    }

    /**
     * @param key absent for the lowest that was never used, or else that is free
     * @param disputed the keys that another manager's tenants use, as {@link PKeyPlan#disputed} gives them
     */
    public Partition create(
            Optional<PKey> key, UnaryOperator<Partition> content, Set<PKey> disputed, ChangeOptions options) {
        return put(disputed, options, now -> {
            PKey chosen = key.orElseGet(() -> freeKey(now, disputed));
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
    public Partition createOrUpdate(PKey key, UnaryOperator<Partition> edit, Set<PKey> disputed) {
        return put(
                disputed, ChangeOptions.APPLY, now -> edit.apply(now.find(key).orElseGet(() -> Partition.of(key, ""))));
    }

    public PartitionPolicy delete(PKey key, ChangeOptions options) {
        return change(options, now -> {
            if (current(now, key, options).isDefault()) {
                throw new RefusedException(
                        Reason.NOT_ALLOWED,
                        "hosts reach the SA through the default partition, so it cannot be deleted");
            }
            return now.without(key);
        });
    }

    /** Replaces all partitions, and takes charge of any other manager's keys for them. */
    public PartitionPolicy replaceAll(Collection<Partition> partitions, ChangeOptions options) {
        return change(options, now -> {
            options.requireCurrent(now::etag);
            return PartitionPolicy.of(partitions, now.claimed());
        });
    }

    /** Lets the policy overwrite what another manager wrote for these partitions. */
    public PartitionPolicy confirm(Set<PKey> keys, ChangeOptions options) {
        return change(options, now -> now.claiming(keys));
    }

    private Partition put(Set<PKey> disputed, ChangeOptions options, Function<PartitionPolicy, Partition> make) {
        return turn.take(() -> {
            PartitionPolicy now = loaded ? policy : load();
            Partition partition = make.apply(now);
            if (disputed.contains(partition.key()) && !now.claimed().contains(partition.key())) {
                throw new RefusedException(
                        Reason.NOT_ALLOWED,
                        "ports hold another manager's keys for partition " + partition.key()
                                + ", which this would overwrite: import its partitions.conf, or confirm the differences");
            }
            commit(now, now.with(partition), options);
            return partition;
        });
    }

    private PartitionPolicy change(ChangeOptions options, UnaryOperator<PartitionPolicy> edit) {
        return turn.take(() -> {
            PartitionPolicy now = loaded ? policy : load();
            return commit(now, edit.apply(now), options);
        });
    }

    private PartitionPolicy commit(PartitionPolicy now, PartitionPolicy next, ChangeOptions options) {
        checkLimits(next);
        membership.permanent().requireRoomFor(next.groups());
        if (!options.validateOnly() && !next.equals(now)) {
            // A save that fails may still have been committed, so the next change starts from what the store holds.
            loaded = false;
            store.save(now, next);
            loaded = true;
            publish(next);
        }
        return next;
    }

    private PartitionPolicy load() {
        loaded = false;
        PartitionPolicy stored = store.load();
        loaded = true;
        if (!stored.equals(policy)) {
            publish(stored);
        }
        everLoaded = true;
        return policy;
    }

    private void publish(PartitionPolicy next) {
        policy = next;
        membership.permanent().define(next.groups(), next.claimed());
        listeners.forEach(Runnable::run);
    }

    private static Partition current(PartitionPolicy now, PKey key, ChangeOptions options) {
        Partition partition = now.find(key)
                .orElseThrow(() -> new RefusedException(Reason.NOT_FOUND, "there is no partition " + key.limited()));
        options.requireCurrent(partition::etag);
        return partition;
    }

    /** A host that was away when a partition was deleted still has its key, so old keys are given out last. */
    private static PKey freeKey(PartitionPolicy now, Set<PKey> disputed) {
        return IntStream.range(1, Partition.DEFAULT_KEY.value())
                .mapToObj(PKey::new)
                .filter(key -> now.find(key).isEmpty() && !disputed.contains(key))
                .min(Comparator.comparing(now.claimed()::contains))
                .orElseThrow(() -> new RefusedException(Reason.EXHAUSTED, "every P_Key is in use"));
    }

    private static void checkLimits(PartitionPolicy policy) {
        Collection<Partition> all = policy.partitions().values();
        limit(all.size(), MOST_PARTITIONS, "partitions");
        limit(all.stream().mapToLong(partition -> partition.members().size()).sum(), MOST_MEMBERS, "members");
        long byKeyword = all.stream()
                .mapToLong(partition -> partition.members().stream()
                        .takeWhile(member -> member.ports() instanceof Selector.Keyword)
                        .count())
                .sum();
        limit(byKeyword, MOST_KEYWORD_MEMBERS, "members that are keywords");
        limit(policy.groups().size(), Lid.LAST_MULTICAST - Lid.FIRST_MULTICAST + 1, "multicast groups");
    }

    private static void limit(long count, int most, String what) {
        if (count > most) {
            throw new RefusedException(Reason.EXHAUSTED, "a subnet's partitions are limited to " + most + " " + what);
        }
    }
}
