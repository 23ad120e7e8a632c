package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.util.change.RefusedException;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Frees MLIDs by ending groups that hosts made. It lasts for one round of placing, under the table's monitor. */
final class Evictions {
    private final GroupTable table;
    private final Predicate<Group> mayEnd;
    private @Nullable Iterator<List<Group>> candidates;

    Evictions(GroupTable table, Predicate<Group> mayEnd) {
        this.table = table;
        this.mayEnd = mayEnd;
    }

    /** A group that is not in the table yet, for which others end if there is no other room. */
    Group draft(Gid mgid, GroupParameters parameters) {
        while (true) {
            try {
                return table.draft(mgid, GroupDefinition.SUBNET_SCOPE, parameters, GroupDefinition.Origin.PERMANENT);
            } catch (RefusedException e) {
                if (e.reason() != RefusedException.Reason.EXHAUSTED || !freeOneMlid()) {
                    throw e;
                }
            }
        }
    }

    private boolean freeOneMlid() {
        if (candidates == null) {
            candidates = leastNeededFirst();
        }
        if (!candidates.hasNext()) {
            return false;
        }
        candidates.next().forEach(table::displace);
        return true;
    }

    /** Groups that share an MLID end together. Broadcast groups come last, since IPoIB has no carrier without one. */
    private Iterator<List<Group>> leastNeededFirst() {
        return table.view().all().stream()
                .filter(group -> table.mlids().fits(group.mlid()))
                .collect(Collectors.groupingBy(Group::mlid, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(sharing -> sharing.stream().allMatch(group -> mayEnd.test(group) && !table.isStored(group)))
                .sorted(Comparator.<List<Group>, Boolean>comparing(
                                sharing -> IpGroups.isBroadcast(sharing.get(0).mgid()))
                        .thenComparingInt(sharing -> sharing.stream()
                                .mapToInt(group -> group.members().size())
                                .sum()))
                .iterator();
    }
}
