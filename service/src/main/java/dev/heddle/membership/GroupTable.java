package dev.heddle.membership;

import dev.heddle.change.RefusedException;
import dev.heddle.change.RefusedException.Reason;
import dev.heddle.ib.Gid;
import dev.heddle.membership.GroupDefinition.Origin;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The groups in memory. Its monitor guards every change, and is never held while a database is waited for. */
final class GroupTable {
    static final int MOST_GROUPS = 131_072;
    static final int MOST_MEMBERSHIPS = 2_000_000;

    private static final long ASSIGNED_MGID_PREFIX = 0xFF10_A01B_0000_0000L;

    private final MlidPool mlids;
    private final List<Consumer<GroupChange>> listeners = new CopyOnWriteArrayList<>();
    private volatile Groups view = Groups.NONE;
    private @Nullable GroupDefinition pinned;
    private int memberships;
    private long lastAssignedMgid;

    GroupTable(MlidPool mlids) {
        this.mlids = mlids;
    }

    Groups view() {
        return view;
    }

    MlidPool mlids() {
        return mlids;
    }

    void listen(Consumer<GroupChange> listener) {
        listeners.add(listener);
    }

    Group require(Gid mgid) {
        return view.find(mgid).orElseThrow(() -> new RefusedException(Reason.NOT_FOUND, "there is no group " + mgid));
    }

    /** A group that is not in the table yet. A zero MGID is replaced by a fresh one of the given scope. */
    Group draft(Gid mgid, int scope, GroupParameters parameters, Origin origin) {
        Gid name = mgid.isZero() ? freshMgid(scope, parameters) : mgid;
        if (!name.isMulticast()) {
            throw new RefusedException(Reason.INVALID, name + " is not an MGID, which starts with ff");
        }
        if (view.find(name).isPresent() || isPinned(name)) {
            throw new RefusedException(Reason.ALREADY_EXISTS, "group " + name + " already exists");
        }
        if (view.all().size() >= MOST_GROUPS) {
            throw new RefusedException(Reason.EXHAUSTED, "a subnet holds at most " + MOST_GROUPS + " groups");
        }
        return new Group(new GroupDefinition(name, mlids.choose(name, parameters), parameters, origin));
    }

    void requireRoomFor(int newMembers) {
        if (memberships + newMembers > MOST_MEMBERSHIPS) {
            throw new RefusedException(Reason.EXHAUSTED, "a subnet holds at most " + MOST_MEMBERSHIPS + " memberships");
        }
    }

    /** Keeps a group's name and MLID from ending or being taken while a change to it is being stored. */
    void pin(GroupDefinition group) {
        pinned = group;
        mlids.hold(group);
    }

    void unpin() {
        GroupDefinition group = Objects.requireNonNull(pinned);
        pinned = null;
        mlids.release(group);
        view.find(group.mgid()).ifPresent(this::put);
    }

    /** Adds or replaces a group, or removes it if it is spent. */
    void put(Group group) {
        Group before = view.find(group.mgid()).orElse(null);
        if (group.isSpent() && !isPinned(group.mgid())) {
            remove(group.mgid());
        } else if (!group.equals(before)) {
            mlids.hold(group.definition());
            memberships += group.members().size();
            if (before != null) {
                release(before);
            }
            view = view.with(group);
            tell(before == null ? GroupChange.Kind.CREATED : GroupChange.Kind.UPDATED, group);
        }
    }

    void remove(Gid mgid) {
        view.find(mgid).ifPresent(group -> {
            release(group);
            view = view.without(mgid);
            tell(GroupChange.Kind.DELETED, group);
        });
    }

    private void release(Group group) {
        mlids.release(group.definition());
        memberships -= group.members().size();
    }

    private boolean isPinned(Gid mgid) {
        return pinned != null && pinned.mgid().equals(mgid);
    }

    private Gid freshMgid(int scope, GroupParameters parameters) {
        long prefix = ASSIGNED_MGID_PREFIX
                | (long) scope << 48
                | (long) parameters.pKey().full().value() << 16;
        Gid mgid;
        do {
            mgid = new Gid(prefix, ++lastAssignedMgid);
        } while (view.find(mgid).isPresent() || isPinned(mgid));
        return mgid;
    }

    private void tell(GroupChange.Kind kind, Group group) {
        GroupChange change = new GroupChange(kind, group);
        listeners.forEach(listener -> listener.accept(change));
    }
}
