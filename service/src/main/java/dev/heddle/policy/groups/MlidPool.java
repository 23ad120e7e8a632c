package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import dev.heddle.util.change.RefusedException;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Hands out multicast LIDs, lowest first. The first is always the default broadcast group's. */
final class MlidPool {
    static final int MAX = Lid.LAST_MULTICAST - Lid.FIRST_MULTICAST + 1;

    private static final long IPV6_SIGNATURE = 0xFF10_601B_0000_0000L;
    private static final long IPV6_SIGNATURE_MASK = 0xFFF0_FFFF_0000_FFFFL;
    private static final long SOLICITED_NODE_PREFIX = 0x1FF;

    /** Groups may share a tree only within one scope, partition and SL. */
    private record Family(long mgidPrefix, int sl) {}

    private final boolean shareSolicitedNode;
    private final BitSet used = new BitSet();
    private final BitSet avoided = new BitSet();
    private final Map<Lid, Integer> users = new HashMap<>();
    private final Map<Family, Lid> shared = new HashMap<>();
    private final BitSet preferredByAny = new BitSet();
    private Map<Gid, Lid> preferred = Map.of();
    private int capacity = MAX;

    MlidPool(boolean shareSolicitedNode) {
        this.shareSolicitedNode = shareSolicitedNode;
    }

    void limit(int count) {
        capacity = Math.min(count, MAX);
    }

    int capacity() {
        return capacity;
    }

    /** Whether all switches can hold an MLID. */
    boolean fits(Lid mlid) {
        return index(mlid) < capacity;
    }

    /** How many MLIDs these groups take together. */
    int countFor(Map<Gid, GroupParameters> groups) {
        Set<Object> trees = new HashSet<>();
        groups.forEach((mgid, parameters) ->
                trees.add(family(mgid, parameters).<Object>map(family -> family).orElse(mgid)));
        return trees.size();
    }

    /** These groups get these MLIDs if they are free, and other groups get them last. */
    void prefer(Map<Gid, Lid> mlids) {
        preferred = Map.copyOf(mlids);
        preferredByAny.clear();
        mlids.values().forEach(mlid -> preferredByAny.set(index(mlid)));
    }

    boolean hasPreference(Gid mgid) {
        return preferred.containsKey(mgid);
    }

    boolean isPreferred(GroupDefinition group) {
        return group.mlid().equals(preferred.get(group.mgid()));
    }

    void avoid(Collection<Lid> mlids) {
        avoided.clear();
        mlids.stream().filter(Lid::isMulticast).forEach(mlid -> avoided.set(index(mlid)));
    }

    /**
     * The MLID that a new group would get. It stays free until {@link #hold}.
     *
     * @param hasTree the MLIDs that are free but still carry packets, which are given out last
     */
    Lid choose(Gid mgid, GroupParameters parameters, Predicate<Lid> hasTree) {
        if (mgid.equals(Membership.BROADCAST)) {
            return new Lid(Lid.FIRST_MULTICAST);
        }
        return family(mgid, parameters)
                .map(shared::get)
                .or(() -> Optional.ofNullable(preferred.get(mgid))
                        .filter(mlid -> index(mlid) > 0 && fits(mlid) && !used.get(index(mlid))))
                .orElseGet(() -> lowestFree(hasTree));
    }

    void hold(GroupDefinition group) {
        users.merge(group.mlid(), 1, Integer::sum);
        used.set(index(group.mlid()));
        family(group.mgid(), group.parameters()).ifPresent(family -> shared.putIfAbsent(family, group.mlid()));
    }

    void release(GroupDefinition group) {
        if (users.compute(group.mlid(), (mlid, count) -> count == null || count == 1 ? null : count - 1) == null) {
            used.clear(index(group.mlid()));
            shared.values().remove(group.mlid());
        }
    }

    /** Whether two different groups claim one MLID that they may not share. */
    boolean collide(GroupDefinition one, GroupDefinition other) {
        Optional<Family> family = family(one.mgid(), one.parameters());
        return one.mlid().equals(other.mlid())
                && !one.mgid().equals(other.mgid())
                && (family.isEmpty() || !family.equals(family(other.mgid(), other.parameters())));
    }

    private Lid lowestFree(Predicate<Lid> hasTree) {
        int lowest = used.nextClearBit(1);
        if (lowest >= capacity) {
            throw new RefusedException(
                    RefusedException.Reason.EXHAUSTED,
                    "all " + capacity + " multicast LIDs that the switches can hold are in use");
        }
        int unseen = lowest;
        while (unseen < capacity
                && (avoided.get(unseen)
                        || preferredByAny.get(unseen)
                        || hasTree.test(new Lid(Lid.FIRST_MULTICAST + unseen)))) {
            unseen = used.nextClearBit(unseen + 1);
        }
        return new Lid(Lid.FIRST_MULTICAST + (unseen < capacity ? unseen : lowest));
    }

    private Optional<Family> family(Gid mgid, GroupParameters parameters) {
        boolean solicitedNode =
                (mgid.high() & IPV6_SIGNATURE_MASK) == IPV6_SIGNATURE && mgid.low() >>> 24 == SOLICITED_NODE_PREFIX;
        return shareSolicitedNode && solicitedNode
                ? Optional.of(new Family(mgid.high(), parameters.sl()))
                : Optional.empty();
    }

    private static int index(Lid mlid) {
        return mlid.value() - Lid.FIRST_MULTICAST;
    }
}
