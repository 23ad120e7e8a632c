package dev.heddle.policy.groups;

import dev.heddle.ib.Guid;

/**
 * A port in a group. The two sources of its membership are kept apart, so that neither can undo the other's.
 *
 * @param byHost asked for through the SA, and forgotten when the port goes away
 * @param byOperator asked for through the API, and stored
 * @param proxied whether another port made the SA request
 */
public record Member(Guid port, JoinState byHost, JoinState byOperator, boolean proxied) {
    static Member none(Guid port) {
        return new Member(port, JoinState.NONE, JoinState.NONE, false);
    }

    public JoinState state() {
        return byHost.plus(byOperator);
    }

    Member withHostState(JoinState state, boolean proxy) {
        return new Member(port, state, byOperator, proxy && !state.isNone());
    }

    Member withOperatorState(JoinState state) {
        return new Member(port, byHost, state, proxied);
    }
}
