package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.util.collect.SortedTree;
import java.util.Collection;
import java.util.Optional;

/** All groups of a subnet at one revision. */
public final class Groups {
    public static final Groups NONE = new Groups(0, SortedTree.empty());

    private final long revision;
    private final SortedTree<Gid, Group> byMgid;

    private Groups(long revision, SortedTree<Gid, Group> byMgid) {
        this.revision = revision;
        this.byMgid = byMgid;
    }

    /** Rises with every change, and starts anew with the process. */
    public long revision() {
        return revision;
    }

    /** In MGID order. */
    public Collection<Group> all() {
        return byMgid.values();
    }

    public Optional<Group> find(Gid mgid) {
        return byMgid.get(mgid);
    }

    Groups with(Group group) {
        return new Groups(revision + 1, byMgid.with(group.mgid(), group));
    }

    Groups without(Gid mgid) {
        return new Groups(revision + 1, byMgid.without(mgid));
    }
}
