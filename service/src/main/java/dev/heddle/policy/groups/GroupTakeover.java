package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Gives groups the MLIDs that they had under the last master, so that hosts which have not joined again keep working. */
public final class GroupTakeover {
    private static final Lid BROADCAST_MLID = new Lid(Lid.FIRST_MULTICAST);

    private final GroupTable table;
    private final PermanentGroups permanent;

    /** The groups' MLIDs, as the last master's SA told them. Guarded by the table's monitor. */
    private Map<Gid, Lid> read = Map.of();

    GroupTakeover(GroupTable table, PermanentGroups permanent) {
        this.table = table;
        this.permanent = permanent;
    }

    /**
     * Notes what the present master serves.
     *
     * @param broadcasts the parameters of its IPoIB broadcast groups
     * @param mlids the MLIDs of those, and of any other groups
     */
    public void noteMastersGroups(Map<Gid, GroupParameters> broadcasts, Map<Gid, Lid> mlids) {
        synchronized (table) {
            read = Map.copyOf(mlids);
            permanent.learn(broadcasts);
        }
    }

    /**
     * Begins a term as master.
     *
     * @param trees by MLID, the ports to which the switches forward it
     * @param canRegisterAgain whether a port has ClientReregister
     */
    public void begin(Map<Lid, List<Applicant>> trees, Predicate<Guid> canRegisterAgain) {
        synchronized (table) {
            Map<Lid, Set<PKey>> shared = new TreeMap<>();
            trees.forEach((mlid, ports) -> shared.put(mlid, sharedKeys(ports)));
            Map<Gid, Lid> former = formerMlids(trees, shared);
            table.mlids().prefer(former);

            table.formerMembers().replace(Map.of());
            Set<Lid> named = Set.copyOf(former.values());
            for (Group group : table.view().all()) {
                Lid mlid = former.get(group.mgid());
                Set<PKey> keys = shared.get(group.mlid());
                boolean misplaced = mlid != null
                        ? !mlid.equals(group.mlid())
                        : named.contains(group.mlid())
                                || (keys != null
                                        && !keys.contains(
                                                group.parameters().pKey().full()));
                if (misplaced && table.isUnusedPermanent(group)) {
                    table.remove(group.mgid());
                }
            }

            Map<Lid, List<Applicant>> unasked = new HashMap<>();
            trees.forEach((mlid, ports) -> unasked.put(
                    mlid,
                    ports.stream()
                            .filter(port -> !canRegisterAgain.test(port.port()))
                            .toList()));
            table.formerMembers().replace(unasked);
            table.view().all().forEach(group -> table.put(table.withFormerMembers(group)));
            permanent.fitDefaultTo(trees.getOrDefault(BROADCAST_MLID, List.of()));
            permanent.place();
            permanent.supplyInherited(read.keySet());
            read = Map.of();
        }
    }

    /** The trees that are kept for ports without ClientReregister, and whose groups are not known. */
    public Map<Lid, Set<Guid>> keptTrees() {
        synchronized (table) {
            return table.formerMembers().trees();
        }
    }

    /** Takes ports off the kept trees, and returns whether there were any. Each is given as it was at the takeover. */
    public boolean forget(Predicate<Applicant> gone) {
        synchronized (table) {
            return table.formerMembers().removeIf(gone);
        }
    }

    /**
     * Where no SA has told it, a broadcast group is taken to have had the largest tree whose ports all hold its key,
     * and of those the lowest, as it is made before its partition's other groups. A wrong guess reaches no outsider.
     */
    private Map<Gid, Lid> formerMlids(Map<Lid, List<Applicant>> trees, Map<Lid, Set<PKey>> shared) {
        Map<Gid, Lid> mlids = new HashMap<>(read);
        mlids.putIfAbsent(Membership.BROADCAST, BROADCAST_MLID);
        Set<Lid> taken = new HashSet<>(mlids.values());
        table.view().all().stream()
                .filter(group -> !table.isUnusedPermanent(group))
                .forEach(group -> {
                    if (IpGroups.isBroadcast(group.mgid())) {
                        mlids.putIfAbsent(group.mgid(), group.mlid());
                    }
                    taken.add(group.mlid());
                });
        List<Lid> largestFirst = trees.keySet().stream()
                .filter(mlid -> !taken.contains(mlid))
                .sorted(Comparator.<Lid>comparingInt(
                                mlid -> -trees.getOrDefault(mlid, List.of()).size())
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        for (Lid mlid : largestFirst) {
            shared.getOrDefault(mlid, Set.of()).stream()
                    .map(Gid::ipoibBroadcast)
                    .filter(mgid -> !mlids.containsKey(mgid) && (exists(mgid) || permanent.isMadeOnDemand(mgid)))
                    .min(Comparator.<Gid, Boolean>comparing(mgid -> !exists(mgid))
                            .thenComparing(Comparator.naturalOrder()))
                    .ifPresent(mgid -> mlids.put(mgid, mlid));
        }
        return mlids;
    }

    private boolean exists(Gid mgid) {
        return table.view().find(mgid).isPresent();
    }

    /** The full keys of the partitions that all these ports are in. */
    private static Set<PKey> sharedKeys(List<Applicant> ports) {
        Set<PKey> shared = new HashSet<>();
        ports.stream()
                .limit(1)
                .flatMap(port -> port.pKeys().stream())
                .filter(PKey::isValid)
                .forEach(key -> shared.add(key.full()));
        ports.forEach(port -> shared.removeIf(key -> !port.isIn(key)));
        return shared;
    }
}
