package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.policy.groups.GroupDefinition.Origin;
import dev.heddle.policy.groups.GroupStore.StoredGroup;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Merges stored groups into a table. The store wins any conflict, and hosts' memberships stay where they can. */
final class Reload {
    private final GroupTable table;
    private final Map<Gid, StoredGroup> stored = new TreeMap<>();
    private final Map<Lid, GroupDefinition> storedByMlid = new HashMap<>();
    private final Set<Guid> displaced = new HashSet<>();

    Reload(GroupTable table, List<StoredGroup> groups) {
        this.table = table;
        for (StoredGroup group : groups) {
            stored.put(group.definition().mgid(), group);
            storedByMlid.put(group.definition().mlid(), group.definition());
        }
    }

    /** Returns the ports whose hosts were in a group that had to give up its MLID. */
    Set<Guid> apply() {
        table.view().all().forEach(this::giveWay);
        stored.values().forEach(this::restore);
        return displaced;
    }

    private void displace(Group group) {
        group.members().stream()
                .filter(member -> !member.byHost().isNone())
                .map(GroupMember::port)
                .forEach(displaced::add);
        table.remove(group.mgid());
    }

    private void giveWay(Group group) {
        StoredGroup same = stored.get(group.mgid());
        if (same != null) {
            if (!same.definition().mlid().equals(group.mlid())) {
                displace(group);
            }
            return;
        }
        GroupDefinition rival = storedByMlid.get(group.mlid());
        if (group.origin() == Origin.OPERATOR) {
            table.remove(group.mgid());
        } else if (rival != null && table.mlids().collide(rival, group.definition())) {
            displace(group);
        } else {
            table.put(withOnly(group, Map.of()));
        }
    }

    private void restore(StoredGroup group) {
        GroupDefinition definition = group.definition();
        // Whether a group is permanent is for today's policy to say.
        Origin origin = definition.origin() == Origin.OPERATOR ? Origin.OPERATOR : Origin.HOST;
        GroupDefinition restored =
                new GroupDefinition(definition.mgid(), definition.mlid(), definition.parameters(), origin);
        Group present = table.view().find(definition.mgid()).orElseGet(() -> new Group(restored));
        table.put(
                withOnly(present.origin() == Origin.PERMANENT ? present : present.redefined(restored), group.members())
                        .storedAt(group.revision()));
    }

    private static Group withOnly(Group group, Map<Guid, JoinState> operatorMembers) {
        Map<Guid, JoinState> states = group.operatorMembers();
        states.replaceAll((port, state) -> JoinState.NONE);
        states.putAll(operatorMembers);
        return group.withOperatorStates(states);
    }
}
