package dev.heddle.membership;

import dev.heddle.change.RefusedException;
import dev.heddle.change.RefusedException.Reason;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/** What hosts do to groups through the SA. Nothing here is stored or waits; a refusal is a {@link RefusedException}. */
public final class HostJoins {
    private final GroupTable table;
    private final Set<Guid> displaced = ConcurrentHashMap.newKeySet();

    HostJoins(GroupTable table) {
        this.table = table;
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
        synchronized (table) {
            Group group = table.require(mgid).changing(port, member -> {
                if (state.isNone() || !state.minus(member.byHost()).isNone()) {
                    throw new RefusedException(Reason.INVALID, "port has not joined in every way that it leaves");
                }
                return member.withHostState(member.byHost().minus(state), member.proxied());
            });
            table.put(group);
            return group;
        }
    }

    /** Ends the memberships that hosts no longer have, such as those of ports that have left the fabric. */
    public void forget(BiPredicate<Group, Guid> gone) {
        synchronized (table) {
            table.view().all().forEach(group -> table.put(group.withoutHosts(port -> gone.test(group, port))));
        }
    }

    void noteDisplaced(Set<Guid> ports) {
        displaced.addAll(ports);
    }

    /** Whether a stored group has taken an MLID that hosts still use. They learn of it only by joining again. */
    public boolean anyDisplaced() {
        return !displaced.isEmpty();
    }

    /** The ports of those hosts, each of which is returned once. */
    public Set<Guid> takeDisplaced() {
        Set<Guid> ports = Set.copyOf(displaced);
        displaced.removeAll(ports);
        return ports;
    }

    private Group admit(Group group, Applicant applicant, JoinState state, boolean proxied) {
        state.requireAny();
        group.parameters().objectionTo(applicant).ifPresent(objection -> {
            throw new RefusedException(Reason.NOT_ALLOWED, objection);
        });
        // A port that joined for itself stays its own member, or the proxy could later remove it.
        Group joined = group.changing(
                applicant.port(),
                member -> member.withHostState(
                        member.byHost().plus(state),
                        proxied && (member.proxied() || member.byHost().isNone())));
        table.requireRoomFor(joined.members().size() - group.members().size());
        table.put(joined);
        return joined;
    }
}
