package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupDefinition;
import dev.heddle.policy.groups.Groups;
import dev.heddle.policy.groups.JoinState;
import dev.heddle.policy.groups.Membership;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Counts the memberships that each port has asked for, also for its aliases and as a proxy, in groups that hosts made.
 * The others are as many as the operator wants. Memberships end in many ways, so a port's count is an upper bound, which
 * is made exact when it reaches the limit. Only the SA's thread uses it.
 */
final class GroupQuota {
    private static final int MIN_RECOUNT = 4096;

    /** One GUID of a port in a group. */
    record Claim(Gid mgid, Guid port, Guid guid) {}

    private static final class Account {
        final Set<Claim> claims = new HashSet<>();

        /** Those that counted at the last recount, and those that were made since. */
        final Set<Claim> charged = new HashSet<>();

        /** Without a limit, nothing else would drop the claims that have ended. */
        int recountAt = MIN_RECOUNT;
    }

    private final Membership membership;
    private final PortLimits limits;
    private final Map<Guid, Account> accounts = new HashMap<>();

    GroupQuota(Membership membership, PortLimits limits) {
        this.membership = membership;
        this.limits = limits;
    }

    /** @throws SaException if the join would take the requester beyond its limit */
    void requireRoom(Endpoint requester, Claim claim, JoinState state) {
        Account account = accounts.get(requester.guid());
        if (account == null || account.charged.size() < limits.of(PortLimit.GROUPS)) {
            return;
        }
        Group group = membership.groups().find(claim.mgid()).orElse(null);
        JoinState held = group == null ? JoinState.NONE : stateOf(claim, group);
        boolean repeated =
                state.minus(held).isNone() && (claim.port().equals(requester.guid()) || account.claims.contains(claim));
        if (group != null && (group.origin() != GroupDefinition.Origin.HOST || repeated)) {
            return;
        }
        recount(account);
        boolean isCharged = account.charged.contains(claim);
        limits.requireRoom(PortLimit.GROUPS, requester, isCharged ? 0 : account.charged.size());
    }

    void noteJoin(Endpoint requester, Claim claim, Group group) {
        if (group.origin() == GroupDefinition.Origin.HOST) {
            Account account = accounts.computeIfAbsent(requester.guid(), any -> new Account());
            account.claims.add(claim);
            account.charged.add(claim);
            if (account.claims.size() >= account.recountAt) {
                recount(account);
            }
        }
    }

    void noteEnd(Endpoint requester, Claim claim) {
        Account account = accounts.get(requester.guid());
        if (account != null) {
            account.claims.remove(claim);
            account.charged.remove(claim);
        }
    }

    /** What a port asked for as a proxy outlasts it, and still counts when it comes back. */
    void portLeft(Guid port) {
        accounts.computeIfPresent(port, (key, account) -> {
            recount(account);
            return account.claims.isEmpty() ? null : account;
        });
    }

    private void recount(Account account) {
        Groups groups = membership.groups();
        account.charged.clear();
        account.claims.removeIf(claim -> {
            Group group = groups.find(claim.mgid()).orElse(null);
            JoinState state = group == null ? JoinState.NONE : stateOf(claim, group);
            if (group != null && !state.isNone() && counts(state, group)) {
                account.charged.add(claim);
            }
            return state.isNone();
        });
        account.recountAt = Math.max(MIN_RECOUNT, 2 * account.claims.size());
    }

    /** IPv6 sends to a group for each neighbour. That takes no MLID, as long as the neighbour keeps the group in being. */
    private static boolean counts(JoinState state, Group group) {
        return state.receives()
                || group.members().stream().noneMatch(member -> member.state().overlaps(JoinState.FULL));
    }

    private static JoinState stateOf(Claim claim, Group group) {
        return group.member(claim.port())
                .map(member -> member.joinOf(claim.guid()).state())
                .orElse(JoinState.NONE);
    }
}
