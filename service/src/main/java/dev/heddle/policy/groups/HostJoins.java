package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Alias;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What hosts do to groups through the SA. Nothing here is stored or waits; a refusal is a {@link RefusedException}. The table's monitor guards all. */
public final class HostJoins {
    private final GroupTable table;
    private final PermanentGroups permanent;

    HostJoins(GroupTable table, PermanentGroups permanent) {
        this.table = table;
        this.permanent = permanent;
    }

    /** The group that a port asks to join. It is made now if it is the broadcast group of a partition that is not governed. */
    public Optional<Group> findOrSupply(Gid mgid, Applicant applicant) {
        synchronized (table) {
            permanent.supply(mgid, applicant);
            return table.view().find(mgid);
        }
    }

    /** What a new group would get for these parameters: an IP group has those of its broadcast group. */
    public GroupParameters parametersFor(Gid mgid, GroupParameters asked) {
        return table.aligned(mgid, asked);
    }

    /**
     * Whether a host asks for an IP group with values from before the last change of its broadcast group. One that cannot
     * be asked to register again may also have been out of sight at that change, and so is no member there.
     */
    public boolean isOutdated(Gid mgid, Guid port, boolean canRegisterAgain) {
        synchronized (table) {
            return IpGroups.broadcastOf(mgid)
                    .filter(broadcast -> !broadcast.equals(mgid))
                    .flatMap(table.view()::find)
                    .filter(broadcast -> table.outdated().contains(broadcast.mgid(), port)
                            || (!canRegisterAgain && broadcast.member(port).isEmpty()))
                    .isPresent();
        }
    }

    /** Ends the broadcast groups that were made on demand in other partitions than these, given by their low 15 bits. */
    public void endGroupsOutside(Supplier<Set<PKey>> heldKeys) {
        synchronized (table) {
            permanent.endUnheld(heldKeys);
        }
    }

    /** Adds to the ways in which a port belongs to a group. Repeating a join changes nothing. */
    public Group join(Gid mgid, Applicant applicant, JoinState state, boolean proxied) {
        synchronized (table) {
            return admit(table.require(mgid), applicant, state, proxied);
        }
    }

    /** Makes a group with its first member. A zero MGID is replaced by a fresh one of the given scope. */
    public Group create(
            Gid mgid, int scope, GroupParameters parameters, Applicant applicant, JoinState state, boolean proxied) {
        state.requireCreator();
        synchronized (table) {
            return admit(table.draft(mgid, scope, parameters, GroupDefinition.Origin.HOST), applicant, state, proxied);
        }
    }

    /** Drops some of the ways in which a port belongs, and returns the group as it then is or last was. */
    public Group leave(Gid mgid, Guid port, JoinState state) {
        return leave(mgid, port, port, state);
    }

    /** The same for what one of the port's GUIDs has joined. */
    public Group leave(Gid mgid, Guid port, Guid guid, JoinState state) {
        synchronized (table) {
            Group group = table.require(mgid).changing(port, member -> {
                if (state.isNone() || !state.minus(member.joinOf(guid).state()).isNone()) {
                    throw new RefusedException(Reason.INVALID, "port has not joined in every way that it leaves");
                }
                return member.changing(guid, join -> join.minus(state));
            });
            table.put(group);
            return group;
        }
    }

    /** Ends the memberships that hosts no longer have, such as those of ports that have left the fabric. */
    public void forget(BiPredicate<Group, Guid> gone) {
        synchronized (table) {
            for (Group group : table.view().all()) {
                Group rest = group.withoutHosts(port -> gone.test(group, port));
                if (!rest.equals(group)) {
                    table.put(rest);
                }
            }
        }
    }

    /** Ends the memberships of aliases that have ended. Their ports stay in the groups for their other GUIDs. */
    public void forgetAliases(Collection<Alias> ended) {
        Map<Guid, List<Alias>> byPort = ended.stream().collect(Collectors.groupingBy(Alias::port));
        synchronized (table) {
            for (Group group : table.view().all()) {
                Collection<Guid> ports = byPort.size() <= group.members().size()
                        ? byPort.keySet()
                        : group.members().stream().map(GroupMember::port).toList();
                Group rest = group;
                for (Guid port : ports) {
                    for (Alias alias : byPort.getOrDefault(port, List.of())) {
                        rest = rest.changing(
                                port, member -> member.changing(alias.guid(), join -> GroupMember.HostJoin.NONE));
                    }
                }
                if (!rest.equals(group)) {
                    table.put(rest);
                }
            }
        }
    }

    void noteDisplaced(Set<Guid> ports) {
        table.outdated().askToRegisterAgain(ports);
    }

    /** Whether a group that hosts use has lost its MLID or changed its parameters. They learn of it only by joining again. */
    public boolean anyDisplaced() {
        return table.outdated().anyToAsk();
    }

    /** The ports that must join their groups again. Each is returned once. */
    public Set<Guid> takeDisplaced() {
        return table.outdated().takeToAsk();
    }

    private Group admit(Group group, Applicant applicant, JoinState state, boolean proxied) {
        state.requireAny();
        group.parameters().objectionTo(applicant).ifPresent(objection -> {
            throw new RefusedException(Reason.NOT_ALLOWED, objection);
        });
        Group joined = group.changing(
                applicant.port(), member -> member.changing(applicant.guid(), join -> join.plus(state, proxied)));
        table.requireRoomFor(joined.members().size() - group.members().size());
        table.put(joined);
        table.outdated().noteJoin(group.mgid(), applicant.port());
        return joined;
    }
}
