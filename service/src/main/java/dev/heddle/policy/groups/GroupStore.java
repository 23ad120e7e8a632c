package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.util.change.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;

/** One subnet's memory of what operators did to groups. Any method may throw {@link StoreException}. */
public interface GroupStore {

    /** A group and the members that operators gave it. */
    record StoredGroup(GroupDefinition definition, Map<Guid, JoinState> members, long revision) {}

    List<StoredGroup> load();

    /** Creates or redefines a group. A member with {@link JoinState#NONE} is removed; those not named stay. */
    void save(GroupDefinition group, Map<Guid, JoinState> changedMembers, long revision);

    void delete(Gid mgid);

    /** For subnets whose groups end with the process. */
    static GroupStore inMemory() {
        Map<Gid, StoredGroup> groups = new ConcurrentSkipListMap<>();
        return new GroupStore() {
            @Override
            public List<StoredGroup> load() {
                return List.copyOf(groups.values());
            }

            @Override
            public void save(GroupDefinition group, Map<Guid, JoinState> changedMembers, long revision) {
                StoredGroup before = groups.get(group.mgid());
                Map<Guid, JoinState> members = new HashMap<>(before == null ? Map.of() : before.members());
                members.putAll(changedMembers);
                members.values().removeIf(JoinState::isNone);
                groups.put(group.mgid(), new StoredGroup(group, members, revision));
            }

            @Override
            public void delete(Gid mgid) {
                groups.remove(mgid);
            }
        };
    }
}
