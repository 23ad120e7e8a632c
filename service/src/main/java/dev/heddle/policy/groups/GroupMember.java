package dev.heddle.policy.groups;

import dev.heddle.ib.Guid;

/**
 * A port in a group. The two sources of its membership are kept apart, so that neither can undo the other's.
 *
 * @param byHost asked for through the SA, and forgotten when the port goes away
 * @param byOperator asked for through the API, and stored
 * @param proxied whether another port made the SA request
 */
public record GroupMember(Guid port, JoinState byHost, JoinState byOperator, boolean proxied) {
    static GroupMember none(Guid port) {
        return new GroupMember(port, JoinState.NONE, JoinState.NONE, false);
    }

    public JoinState state() {
        return byHost.plus(byOperator);
    }

    GroupMember withHostState(JoinState state, boolean proxy) {
        return new GroupMember(port, state, byOperator, proxy && !state.isNone());
    }

    GroupMember withOperatorState(JoinState state) {
        return new GroupMember(port, byHost, state, proxied);
    }
}
