package dev.heddle.membership;

import dev.heddle.change.RefusedException;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Lid;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Hands out multicast LIDs, lowest first. The first is always the default broadcast group's. */
final class MlidPool {
    static final int MOST = Lid.LAST_MULTICAST - Lid.FIRST_MULTICAST + 1;

    private static final long IPV6_SIGNATURE = 0xFF10_601B_0000_0000L;
    private static final long IPV6_SIGNATURE_MASK = 0xFFF0_FFFF_0000_FFFFL;
    private static final long SOLICITED_NODE_PREFIX = 0x1FF;

    /** Groups may share a tree only within one scope, partition and service level. */
    private record Family(long mgidPrefix, int sl) {}

    private final boolean shareSolicitedNode;
    private final BitSet used = new BitSet();
    private final BitSet avoided = new BitSet();
    private final Map<Lid, Integer> users = new HashMap<>();
    private final Map<Family, Lid> shared = new HashMap<>();
    private int capacity = MOST;

    MlidPool(boolean shareSolicitedNode) {
        this.shareSolicitedNode = shareSolicitedNode;
    }

    void limit(int count) {
        capacity = Math.min(count, MOST);
    }

    int capacity() {
        return capacity;
    }

    void avoid(Collection<Lid> mlids) {
        avoided.clear();
        mlids.stream().filter(Lid::isMulticast).forEach(mlid -> avoided.set(index(mlid)));
    }

    /** The MLID that a new group would get. It stays free until {@link #hold}. */
    Lid choose(Gid mgid, GroupParameters parameters) {
        if (mgid.equals(Membership.BROADCAST)) {
            return new Lid(Lid.FIRST_MULTICAST);
        }
        return family(mgid, parameters).map(shared::get).orElseGet(this::lowestFree);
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

    private Lid lowestFree() {
        int lowest = used.nextClearBit(1);
        if (lowest >= capacity) {
            throw new RefusedException(
                    RefusedException.Reason.EXHAUSTED,
                    "all " + capacity + " multicast LIDs that the switches can hold are in use");
        }
        int unseen = lowest;
        while (avoided.get(unseen)) {
            unseen = used.nextClearBit(avoided.nextClearBit(unseen));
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
