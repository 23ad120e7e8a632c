package dev.heddle.membership;

import dev.heddle.change.StoreException;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import java.util.List;
import java.util.Map;

/** One subnet's memory of what operators did to groups. Each call is atomic and durable, or throws {@link StoreException}. */
public interface GroupStore {
    /** For subnets whose groups end with the process. */
    GroupStore NONE = new GroupStore() {
        @Override
        public List<StoredGroup> load() {
            return List.of();
        }

        @Override
        public void save(GroupDefinition group, Map<Guid, JoinState> changedMembers) {}

        @Override
        public void delete(Gid mgid) {}
    };

    /** A group and the members that operators gave it. */
    record StoredGroup(GroupDefinition definition, Map<Guid, JoinState> members) {}

    List<StoredGroup> load();

    /** Creates or redefines a group. A member with {@link JoinState#NONE} is removed; those not named stay. */
    void save(GroupDefinition group, Map<Guid, JoinState> changedMembers);

    void delete(Gid mgid);
}
