package dev.heddle.membership;

import dev.heddle.change.RefusedException;
import dev.heddle.ib.Gid;
import dev.heddle.membership.GroupDefinition.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The groups that the policy keeps, such as partitions' broadcast groups. The table's monitor guards it. */
public final class PermanentGroups {

    private final GroupTable table;
    private Map<Gid, GroupParameters> defined = Map.of();

    PermanentGroups(GroupTable table) {
        this.table = table;
        define(Map.of());
    }

    /**
     * Names all of them. The default broadcast group is always among them. Those that exist keep their MLID and
     * members, and those no longer named are deleted.
     *
     * @return the groups that found no free MLID, which the next call tries again
     */
    public List<Gid> define(Map<Gid, GroupParameters> groups) {
        synchronized (table) {
            defined = new TreeMap<>(groups);
            defined.putIfAbsent(Membership.BROADCAST, GroupParameters.DEFAULT);
            for (Group group : table.view().all()) {
                if (group.origin() == Origin.PERMANENT && !defined.containsKey(group.mgid())) {
                    table.put(redefine(group, group.parameters(), Origin.HOST).withoutHosts(port -> true));
                }
            }
            return place();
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
