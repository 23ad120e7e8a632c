package dev.heddle.policy.partition;

import com.google.common.collect.ImmutableSet;
import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.PortSelector.Keyword;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import dev.heddle.util.change.Revisions;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * All partitions of a subnet. The default partition is always one of them.
 *
 * @param claimed the partitions that the operator has ever defined or given up, by their low 15 bits. Any other key in
 *     a port's table was put there by another manager, and is left alone.
 * @param revision of the last stored change of any partition
 */
public record PartitionPolicy(SortedMap<PKey, Partition> partitions, Set<PKey> claimed, long revision) {
    private static final Partition OPEN_DEFAULT = Partition.of(Partition.DEFAULT_KEY, Partition.DEFAULT_NAME)
            .withMembers(List.of(Member.of(Keyword.ALL, Access.FULL)));

    /** Before any configuration: every port is a full member of the default partition. */
    public static final PartitionPolicy INITIAL = of(List.of(), Set.of());

    public PartitionPolicy {
        SortedMap<PKey, Partition> all = new TreeMap<>(partitions);
        all.putIfAbsent(Partition.DEFAULT_KEY, OPEN_DEFAULT);
        partitions = Collections.unmodifiableSortedMap(all);
        claimed = ImmutableSet.copyOf(claimed);
    }

    /** These partitions, which are claimed, with an open default partition if they have none. */
    public static PartitionPolicy of(Collection<Partition> partitions, Set<PKey> alsoClaimed) {
        SortedMap<PKey, Partition> byKey = new TreeMap<>();
        partitions.forEach(partition -> byKey.put(partition.key(), partition));
        Set<PKey> claimed = new HashSet<>(alsoClaimed);
        claimed.addAll(byKey.keySet());
        return new PartitionPolicy(byKey, claimed, 0);
    }

    /** The partition that a full or limited key names. */
    public Optional<Partition> find(PKey key) {
        return Optional.ofNullable(partitions.get(key.limited()));
    }

    /** @throws RefusedException if there is none */
    public Partition require(PKey key) {
        return find(key)
                .orElseThrow(() -> new RefusedException(Reason.NOT_FOUND, "there is no partition " + key.limited()));
    }

    /** A host that was away when a partition was deleted still has its key, so old keys are given out last. */
    public PKey freeKey(Predicate<PKey> usable) {
        Predicate<PKey> free = usable.and(key -> find(key).isEmpty());
        return lowest(free.and(key -> !claimed.contains(key)))
                .or(() -> lowest(free))
                .orElseThrow(() -> new RefusedException(Reason.EXHAUSTED, "every P_Key that could be taken is in use"));
    }

    private static Optional<PKey> lowest(Predicate<PKey> fits) {
        return IntStream.range(1, Partition.DEFAULT_KEY.value())
                .mapToObj(PKey::new)
                .filter(fits)
                .findFirst();
    }

    /** The SL for paths in a partition, where routing does not dictate one. */
    public int serviceLevel(PKey key) {
        Partition partition = partitions.get(key.limited());
        return partition == null ? 0 : partition.serviceLevel();
    }

    /** The multicast groups that last as long as their partitions. */
    public Map<Gid, GroupParameters> groups() {
        Map<Gid, GroupParameters> groups = new TreeMap<>();
        partitions.values().forEach(partition -> groups.putAll(partition.groups()));
        return groups;
    }

    /** The default partition exists without being stored, until it is claimed. */
    public Optional<Partition> stored(PKey key) {
        return find(key).filter(partition -> claimed.contains(partition.key()));
    }

    public PathLimits limits(PKey key) {
        Partition partition = partitions.get(key.limited());
        return partition == null ? PathLimits.NONE : partition.limits();
    }

    /** Whether it gives every port what a port starts with: the full default key, and no other. */
    public boolean isOpen() {
        Members members =
                partitions.getOrDefault(Partition.DEFAULT_KEY, OPEN_DEFAULT).members();
        return partitions.size() == 1
                && members.find(Keyword.ALL).isPresent()
                && members.stream().allMatch(member -> member.access() == Access.FULL);
    }

    public String etag() {
        return Revisions.etag(revision);
    }

    PartitionPolicy withRevision(long newRevision) {
        return new PartitionPolicy(partitions, claimed, newRevision);
    }

    /** This policy as a change of an earlier one: the partitions that differ from it get the new revision. */
    PartitionPolicy succeeding(PartitionPolicy before, long newRevision) {
        SortedMap<PKey, Partition> stamped = new TreeMap<>(partitions);
        stamped.replaceAll((key, partition) -> before.find(key)
                .filter(old -> old.equals(partition) || old.equals(partition.withRevision(old.revision())))
                .orElseGet(() -> partition.withRevision(newRevision)));
        return new PartitionPolicy(stamped, claimed, newRevision);
    }

    public PartitionPolicy with(Partition partition) {
        SortedMap<PKey, Partition> changed = new TreeMap<>(partitions);
        changed.put(partition.key(), partition);
        return new PartitionPolicy(changed, claimed, revision).claiming(Set.of(partition.key()));
    }

    public PartitionPolicy without(PKey key) {
        SortedMap<PKey, Partition> changed = new TreeMap<>(partitions);
        changed.remove(key.limited());
        return new PartitionPolicy(changed, claimed, revision);
    }

    public PartitionPolicy claiming(Set<PKey> keys) {
        Set<PKey> more = new HashSet<>(claimed);
        keys.forEach(key -> more.add(key.limited()));
        return new PartitionPolicy(partitions, more, revision);
    }
}
