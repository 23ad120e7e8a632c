package dev.heddle.policy.groups;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.util.change.Revisions;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.pcollections.TreePMap;

/** A multicast group at one moment. A group that has not changed is the same object in the next view. */
public final class Group {
    private final GroupDefinition definition;
    private final TreePMap<Guid, GroupMember> members;
    private final int sustainers;

    /** The stored revision, or a number drawn at random where the last change was not stored with the group. */
    private final long version;

    Group(GroupDefinition definition) {
        this(definition, TreePMap.empty(), 0, randomVersion());
    }

    private Group(GroupDefinition definition, TreePMap<Guid, GroupMember> members, int sustainers, long version) {
        this.definition = definition;
        this.members = members;
        this.sustainers = sustainers;
        this.version = version;
    }

    private static long randomVersion() {
        return ThreadLocalRandom.current().nextLong();
    }

    public GroupDefinition definition() {
        return definition;
    }

    public Gid mgid() {
        return definition.mgid();
    }

    public Lid mlid() {
        return definition.mlid();
    }

    public GroupParameters parameters() {
        return definition.parameters();
    }

    public GroupDefinition.Origin origin() {
        return definition.origin();
    }

    /** In GUID order. */
    public Collection<GroupMember> members() {
        return members.values();
    }

    public Optional<GroupMember> member(Guid port) {
        return Optional.ofNullable(members.get(port));
    }

    /** Covers what the API can change. Hosts come and go without making an operator's etag stale. */
    public String etag() {
        return Revisions.etag(version);
    }

    /** A partition's group also changes with its partition, so the revision of its stored members does not name it. */
    Group storedAt(long revision) {
        return version == revision || origin() == GroupDefinition.Origin.PERMANENT
                ? this
                : new Group(definition, members, sustainers, revision);
    }

    SortedMap<Guid, JoinState> operatorMembers() {
        SortedMap<Guid, JoinState> states = new TreeMap<>();
        members().stream()
                .filter(member -> !member.byOperator().isNone())
                .forEach(member -> states.put(member.port(), member.byOperator()));
        return states;
    }

    /** Whether a group that hosts made has no member left that sustains it. */
    boolean isSpent() {
        return origin() == GroupDefinition.Origin.HOST && sustainers == 0;
    }

    Group redefined(GroupDefinition newDefinition) {
        return definition.equals(newDefinition) ? this : new Group(newDefinition, members, sustainers, randomVersion());
    }

    /** This very group if the change leaves the member as it was. */
    Group changing(Guid port, UnaryOperator<GroupMember> change) {
        GroupMember before = member(port).orElse(GroupMember.none(port));
        GroupMember after = change.apply(before);
        if (after.equals(before)) {
            return this;
        }
        return new Group(
                definition,
                after.state().isNone() ? members.minus(port) : members.plus(port, after),
                sustainers + weight(after) - weight(before),
                after.byOperator().equals(before.byOperator()) ? version : randomVersion());
    }

    Group withOperatorStates(Map<Guid, JoinState> states) {
        Group group = this;
        for (Map.Entry<Guid, JoinState> entry : states.entrySet()) {
            group = group.changing(entry.getKey(), member -> member.withOperatorState(entry.getValue()));
        }
        return group;
    }

    Group withoutHosts(Predicate<Guid> gone) {
        Group group = this;
        for (GroupMember member : members()) {
            if (!member.byHost().isNone() && gone.test(member.port())) {
                group = group.changing(member.port(), GroupMember::withoutHost);
            }
        }
        return group;
    }

    /** Whatever an operator added sustains the group, since it must not vanish once it has been acknowledged. */
    private static int weight(GroupMember member) {
        return member.byHost().sustainsGroup() || !member.byOperator().isNone() ? 1 : 0;
    }
}
