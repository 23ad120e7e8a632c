package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import java.util.Collection;
import java.util.Optional;
import org.pcollections.TreePMap;

/** All groups of a subnet at one moment. */
public final class Groups {
    public static final Groups NONE = new Groups(TreePMap.empty());

    private final TreePMap<Gid, Group> byMgid;

    private Groups(TreePMap<Gid, Group> byMgid) {
        this.byMgid = byMgid;
    }

    /** In MGID order. */
    public Collection<Group> all() {
        return byMgid.values();
    }

    public Optional<Group> find(Gid mgid) {
        return Optional.ofNullable(byMgid.get(mgid));
    }

    Groups with(Group group) {
        return new Groups(byMgid.plus(group.mgid(), group));
    }

    Groups without(Gid mgid) {
        return new Groups(byMgid.minus(mgid));
    }
}
