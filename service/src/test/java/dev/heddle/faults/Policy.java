package dev.heddle.faults;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.partition.Access;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the operator has been told is so, in terms that share nothing with the product's. */
record Policy(
        Map<PKey, Map<Guid, Access>> tenants,
        Access others,
        Set<Guid> fullByDefault,
        Map<PKey, Mtu> mtus,
        Map<Gid, Set<Guid>> groups,
        Set<PortId> drains,
        Set<Guid> services) {

    static Policy open() {
        return new Policy(
                new TreeMap<>(),
                Access.FULL,
                new TreeSet<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeSet<>(),
                new TreeSet<>());
    }

    /** A copy that can be changed without changing this one. */
    Policy with(Access newOthers) {
        Map<PKey, Map<Guid, Access>> newTenants = new TreeMap<>(tenants);
        newTenants.replaceAll((key, members) -> new TreeMap<>(members));
        Map<Gid, Set<Guid>> newGroups = new TreeMap<>(groups);
        newGroups.replaceAll((mgid, members) -> new TreeSet<>(members));
        return new Policy(
                newTenants,
                newOthers,
                new TreeSet<>(fullByDefault),
                new TreeMap<>(mtus),
                newGroups,
                new TreeSet<>(drains),
                new TreeSet<>(services));
    }

    boolean isOpen() {
        return others == Access.FULL && tenants.isEmpty();
    }

    /** The keys of a port on which no manager is master. */
    Set<PKey> keysOf(Guid port) {
        Set<PKey> keys = new TreeSet<>();
        keys.add(others == Access.FULL || fullByDefault.contains(port) ? PKey.DEFAULT : PKey.DEFAULT.limited());
        tenants.forEach((key, members) -> {
            if (members.containsKey(port)) {
                keys.add(members.get(port) == Access.FULL ? key.full() : key.limited());
            }
        });
        return keys;
    }

    /** A limited key opens nothing that the full one does not. */
    boolean allows(Guid port, PKey key) {
        return keysOf(port).contains(key) || keysOf(port).contains(key.full());
    }
}
