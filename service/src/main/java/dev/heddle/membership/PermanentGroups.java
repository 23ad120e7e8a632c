package dev.heddle.membership;

import dev.heddle.change.RefusedException;
import dev.heddle.ib.Gid;
import dev.heddle.ib.PKey;
import dev.heddle.membership.GroupDefinition.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The groups that the policy keeps, such as partitions' broadcast groups. The table's monitor guards it. */
public final class PermanentGroups {

    private final GroupTable table;
    private Map<Gid, GroupParameters> defined = Map.of();
    private volatile Map<Gid, GroupParameters> inherited = Map.of();

    PermanentGroups(GroupTable table) {
        this.table = table;
        define(Map.of(), Set.of());
    }

    /**
     * Names all of them. The default broadcast group is always among them. Those that exist keep their MLID and
     * members, and those no longer named are deleted.
     */
    public void define(Map<Gid, GroupParameters> groups, Set<PKey> governed) {
        synchronized (table) {
            defined = new TreeMap<>(groups);
            defined.putIfAbsent(Membership.BROADCAST, GroupParameters.DEFAULT);
            for (Group group : table.view().all()) {
                if (group.origin() == Origin.PERMANENT && !defined.containsKey(group.mgid())) {
                    table.put(redefine(group, group.parameters(), Origin.HOST).withoutHosts(port -> true));
                }
            }
            place();
        }
    }

    /** @throws RefusedException if these groups cannot all have an MLID, unless none of them is new */
    public void requireRoomFor(Map<Gid, GroupParameters> groups) {
        synchronized (table) {
            if (!defined.keySet().containsAll(groups.keySet())
                    && groups.size() > table.mlids().capacity()) {
                throw new RefusedException(RefusedException.Reason.EXHAUSTED, "the switches hold too few MLIDs");
            }
        }
    }

    /** The policy's groups that have no MLID now. */
    public List<Gid> unplaced() {
        synchronized (table) {
            return defined.keySet().stream()
                    .filter(mgid -> table.view().find(mgid).isEmpty())
                    .toList();
        }
    }

    /** What is known of another manager's groups. It is the same object until it changes. */
    public Map<Gid, GroupParameters> inherited() {
        return inherited;
    }

    /** Adds those that are not yet known. */
    public void inherit(Map<Gid, GroupParameters> groups) {
        synchronized (table) {
            Map<Gid, GroupParameters> all = new TreeMap<>(groups);
            all.putAll(inherited);
            inherited = all.equals(inherited) ? inherited : Map.copyOf(all);
        }
    }

    List<Gid> place() {
        List<Gid> unplaced = new ArrayList<>();
        defined.forEach((mgid, parameters) -> {
            try {
                table.put(table.view()
                        .find(mgid)
                        .map(group -> redefine(group, parameters, Origin.PERMANENT))
                        .orElseGet(
                                () -> table.draft(mgid, GroupDefinition.SUBNET_SCOPE, parameters, Origin.PERMANENT)));
            } catch (RefusedException e) {
                unplaced.add(mgid);
            }
        });
        return unplaced;
    }

    private static Group redefine(Group group, GroupParameters parameters, Origin origin) {
        return group.redefined(new GroupDefinition(group.mgid(), group.mlid(), parameters, origin));
    }
}
