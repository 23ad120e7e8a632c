package dev.heddle.policy.groups;

import com.google.common.collect.ImmutableSortedMap;
import dev.heddle.ib.Guid;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A port in a group. The sources of its membership are kept apart, so that none can undo another's.
 *
 * @param own asked for through the SA by the port's own GUID, and forgotten when the port goes away
 * @param aliases the same for each alias GUID that has joined
 * @param byOperator asked for through the API, and stored
 */
public record GroupMember(Guid port, HostJoin own, SortedMap<Guid, HostJoin> aliases, JoinState byOperator) {
    /** @param proxied whether another port made the SA request */
    public record HostJoin(JoinState state, boolean proxied) {
        public static final HostJoin NONE = new HostJoin(JoinState.NONE, false);

        /** A port that joined for itself stays its own member, or the proxy could later remove it. */
        HostJoin plus(JoinState more, boolean byProxy) {
            return new HostJoin(state.plus(more), byProxy && (proxied || state.isNone()));
        }

        HostJoin minus(JoinState less) {
            JoinState rest = state.minus(less);
            return rest.isNone() ? NONE : new HostJoin(rest, proxied);
        }
    }

    static GroupMember none(Guid port) {
        return new GroupMember(port, HostJoin.NONE, ImmutableSortedMap.of(), JoinState.NONE);
    }

    /** All that was asked for through the SA, by any of the port's GUIDs. */
    public JoinState byHost() {
        JoinState all = own.state();
        for (HostJoin join : aliases.values()) {
            all = all.plus(join.state());
        }
        return all;
    }

    public JoinState state() {
        return byHost().plus(byOperator);
    }

    /** What was asked for through the SA by one of the port's GUIDs. */
    public HostJoin joinOf(Guid guid) {
        return guid.equals(port) ? own : aliases.getOrDefault(guid, HostJoin.NONE);
    }

    /** An operator adds a port by its own GUID. */
    public JoinState stateOf(Guid guid) {
        return guid.equals(port) ? own.state().plus(byOperator) : joinOf(guid).state();
    }

    /** Those of the port's GUIDs that are in the group. */
    public List<Guid> guids() {
        return Stream.concat(Stream.of(port), aliases.keySet().stream())
                .filter(guid -> !stateOf(guid).isNone())
                .toList();
    }

    GroupMember changing(Guid guid, UnaryOperator<HostJoin> change) {
        HostJoin join = change.apply(joinOf(guid));
        if (guid.equals(port)) {
            return new GroupMember(port, join, aliases, byOperator);
        }
        SortedMap<Guid, HostJoin> changed = new TreeMap<>(aliases);
        changed.compute(guid, (alias, before) -> join.state().isNone() ? null : join);
        return new GroupMember(port, own, ImmutableSortedMap.copyOfSorted(changed), byOperator);
    }

    GroupMember withoutHost() {
        return none(port).withOperatorState(byOperator);
    }

    GroupMember withOperatorState(JoinState state) {
        return new GroupMember(port, own, aliases, state);
    }
}
