package dev.heddle.policy.groups;

import com.google.common.collect.Iterables;
import dev.heddle.ib.Gid;
import dev.heddle.policy.groups.GroupDefinition.Origin;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The groups in memory. Its monitor guards every change, and is never held while a database is waited for. */
final class GroupTable {
    static final int MAX_GROUPS = 131_072;
    static final int MAX_MEMBERSHIPS = 2_000_000;

    private static final long ASSIGNED_MGID_PREFIX = 0xFF10_A01B_0000_0000L;

    private final MlidPool mlids;
    private final List<Consumer<GroupChange>> listeners = new CopyOnWriteArrayList<>();
    private final OutdatedHosts outdated = new OutdatedHosts();
    private final FormerMembers formerMembers = new FormerMembers();
    private Runnable afterStoredChange = () -> {};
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

    OutdatedHosts outdated() {
        return outdated;
    }

    FormerMembers formerMembers() {
        return formerMembers;
    }

    /** The action runs when an operator's change has ended, which may have freed an MLID. */
    void afterStoredChange(Runnable action) {
        afterStoredChange = action;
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
        if (view.all().size() >= MAX_GROUPS) {
            throw new RefusedException(Reason.EXHAUSTED, "a subnet holds at most " + MAX_GROUPS + " groups");
        }
        GroupParameters served = aligned(name, parameters);
        return new Group(new GroupDefinition(name, mlids.choose(name, served, formerMembers::holds), served, origin));
    }

    /** An IP group has the parameters of its partition's broadcast group, since Linux can join it with no others. */
    GroupParameters aligned(Gid mgid, GroupParameters parameters) {
        return IpGroups.broadcastOf(mgid)
                .filter(broadcast -> !broadcast.equals(mgid))
                .flatMap(view::find)
                .filter(broadcast -> broadcast.origin() == Origin.PERMANENT)
                .map(Group::parameters)
                .filter(broadcast ->
                        broadcast.pKey().partition() == parameters.pKey().partition())
                .map(parameters::following)
                .orElse(parameters);
    }

    /** Lets the IP groups follow the broadcast groups that have been made or redefined. */
    void alignIpGroups() {
        view.all().forEach(this::put);
    }

    /** Whether the store has the group and its MLID, or is about to. */
    boolean isStored(Group group) {
        return group.origin() == Origin.OPERATOR
                || isPinned(group.mgid())
                || group.members().stream()
                        .anyMatch(member -> !member.byOperator().isNone());
    }

    /** Whether nobody would notice if a permanent group were made anew with another MLID. */
    boolean isUnusedPermanent(Group group) {
        return group.origin() == Origin.PERMANENT
                && group.members().isEmpty()
                && !isPinned(group.mgid())
                && !group.mgid().equals(Membership.BROADCAST);
    }

    /**
     * Ends the old tree of a group's MLID. Its ports that cannot join again become members, if the group is the one that
     * had the MLID. In an operator's group they may be members that the operator added, and must be able to remove.
     */
    Group withFormerMembers(Group group) {
        List<Applicant> ports = formerMembers.take(group.mlid());
        if (group.origin() == Origin.OPERATOR || !mlids.isPreferred(group.definition())) {
            return group;
        }
        Group joined = group;
        for (Applicant port : ports) {
            if (port.isIn(group.parameters().pKey())) {
                joined = joined.changing(
                        port.port(), member -> member.changing(port.port(), join -> join.plus(JoinState.FULL, false)));
            }
        }
        if (!joined.equals(group)) {
            outdated.noteAll(joined);
        }
        return joined;
    }

    void requireRoomFor(int newMembers) {
        if (memberships + newMembers > MAX_MEMBERSHIPS) {
            throw new RefusedException(Reason.EXHAUSTED, "a subnet holds at most " + MAX_MEMBERSHIPS + " memberships");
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
        afterStoredChange.run();
    }

    /** Adds or replaces a group, or removes it if it is spent. Its hosts are asked to join again if its parameters change. */
    void put(Group given) {
        Group before = view.find(given.mgid()).orElse(null);
        if (given.isSpent() && !isPinned(given.mgid())) {
            remove(given.mgid());
            return;
        }
        Group group = before == null ? withFormerMembers(aligned(given)) : asChanged(given, before);
        if (group.equals(before)) {
            return;
        }
        mlids.hold(group.definition());
        memberships += group.members().size();
        if (before != null) {
            release(before);
            if (!before.parameters().equals(group.parameters())) {
                outdated.noteAll(group);
                outdated.askToRegisterAgain(OutdatedHosts.hostsOf(group));
            }
        }
        view = view.with(group);
        tell(before == null ? GroupChange.Kind.CREATED : GroupChange.Kind.UPDATED, group);
    }

    /** Each reload brings a stored group's old parameters back, which is no change once they are aligned. */
    private Group asChanged(Group given, Group before) {
        Group group = aligned(given);
        boolean same = !group.equals(given)
                && group.definition().equals(before.definition())
                && Iterables.elementsEqual(group.members(), before.members());
        return same ? before : group;
    }

    private Group aligned(Group group) {
        return group.redefined(new GroupDefinition(
                group.mgid(), group.mlid(), aligned(group.mgid(), group.parameters()), group.origin()));
    }

    /** Ends a group that hosts still use. */
    void displace(Group group) {
        outdated.askToRegisterAgain(OutdatedHosts.hostsOf(group));
        remove(group.mgid());
    }

    void remove(Gid mgid) {
        view.find(mgid).ifPresent(group -> {
            release(group);
            outdated.noteEnd(mgid);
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
