package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The hosts that hold old values of their groups. Changes need the table's monitor. */
final class OutdatedHosts {
    private final Set<Guid> toAsk = ConcurrentHashMap.newKeySet();

    /** By broadcast group, the members that have not joined it since it got its present parameters. */
    private final Map<Gid, Set<Guid>> byBroadcast = new HashMap<>();

    /** Hosts learn a group's MLID and parameters only by joining it. */
    void askToRegisterAgain(Set<Guid> ports) {
        toAsk.addAll(ports);
    }

    boolean anyToAsk() {
        return !toAsk.isEmpty();
    }

    /** Each port is returned once. */
    Set<Guid> takeToAsk() {
        Set<Guid> ports = Set.copyOf(toAsk);
        toAsk.removeAll(ports);
        return ports;
    }

    /** Notes that none of a group's hosts is known to have its present parameters. */
    void noteAll(Group group) {
        if (IpGroups.isBroadcast(group.mgid())) {
            byBroadcast.put(group.mgid(), hostsOf(group));
        }
    }

    void noteJoin(Gid mgid, Guid port) {
        Set<Guid> ports = byBroadcast.get(mgid);
        if (ports != null) {
            ports.remove(port);
        }
    }

    void noteEnd(Gid mgid) {
        byBroadcast.remove(mgid);
    }

    boolean contains(Gid broadcast, Guid port) {
        return byBroadcast.getOrDefault(broadcast, Set.of()).contains(port);
    }

    static Set<Guid> hostsOf(Group group) {
        return group.members().stream()
                .filter(member -> !member.byHost().isNone())
                .map(GroupMember::port)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
