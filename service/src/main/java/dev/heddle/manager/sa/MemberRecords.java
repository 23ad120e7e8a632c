package dev.heddle.manager.sa;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.Span;
import dev.heddle.ib.sa.McMemberRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.sa.Selector;
import dev.heddle.policy.groups.Applicant;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupDefinition;
import dev.heddle.policy.groups.GroupMember;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.HostJoins;
import dev.heddle.policy.groups.IpGroups;
import dev.heddle.policy.groups.JoinState;
import dev.heddle.policy.groups.Membership;
import dev.heddle.util.change.RefusedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** MCMemberRecord requests: joins, leaves and searches. */
record MemberRecords(Membership membership, GroupQuota quota, RefusalEvents refusals) {
    private static final List<Span<McMemberRecord>> NEEDED =
            List.of(McMemberRecord.MGID, McMemberRecord.PORT_GID, McMemberRecord.JOIN_STATE);
    /** Of the four flag bits in an MGID, only the one that marks a group as transient has a meaning here. */
    private static final long RESERVED_FLAGS = 0x00E0L << 48;
    /** The first 32 bits of the MGIDs that the SA makes up for this subnet. */
    private static final long ASSIGNED_HERE = 0xFF12_A01BL;

    Search<McMemberRecord> serve(Query query) {
        return switch (query.mad().method()) {
            case SET -> join(query);
            case DELETE -> leave(query);
            default -> find(query);
        };
    }

    private Search<McMemberRecord> join(Query query) {
        Template<McMemberRecord> asked = query.template(McMemberRecord.TYPE, McMemberRecord.COMPONENTS);
        Endpoint port = query.requester();
        try {
            port = subject(query, asked);
            Group group = admit(query, asked, port);
            Gid gid = asked.values().get(McMemberRecord.PORT_GID);
            quota.noteJoin(query.requester(), new GroupQuota.Claim(group.mgid(), port.guid(), gid.guid()), group);
            GroupMember.HostJoin join = joinOf(group, port, gid);
            return Search.of(describe(query, group, gid, join.state(), join.proxied()));
        } catch (SaException e) {
            refusals.report(port, "join " + asked.values().get(McMemberRecord.MGID), String.valueOf(e.getMessage()));
            throw e;
        }
    }

    private Search<McMemberRecord> leave(Query query) {
        Template<McMemberRecord> asked = query.template(McMemberRecord.TYPE, McMemberRecord.COMPONENTS);
        Endpoint port = subject(query, asked);
        Gid mgid = asked.values().get(McMemberRecord.MGID);
        Group group = membership.groups().find(mgid).orElseThrow(() -> SaException.invalid("no such group"));
        Gid gid = asked.values().get(McMemberRecord.PORT_GID);
        boolean proxied = joinOf(group, port, gid).proxied();
        if (isProxy(query, port)
                && !query.trusted()
                && !(proxied && query.requester().isIn(group.parameters().pKey()))) {
            throw SaException.invalid("only the port itself can end a membership that it asked for");
        }
        JoinState dropped = new JoinState(asked.get(McMemberRecord.JOIN_STATE));
        JoinState left = joinOf(membership.hosts().leave(mgid, port.guid(), gid.guid(), dropped), port, gid)
                .state();
        if (left.isNone()) {
            quota.noteEnd(query.requester(), new GroupQuota.Claim(mgid, port.guid(), gid.guid()));
        }
        return Search.of(describe(query, group, gid, left, proxied));
    }

    private static GroupMember.HostJoin joinOf(Group group, Endpoint port, Gid gid) {
        return group.member(port.guid())
                .map(member -> member.joinOf(gid.guid()))
                .orElse(GroupMember.HostJoin.NONE);
    }

    private Search<McMemberRecord> find(Query query) {
        Template<McMemberRecord> asked = query.template(McMemberRecord.TYPE, McMemberRecord.COMPONENTS);
        GroupTerms terms = new GroupTerms(asked);
        Gid mgid = asked.values().get(McMemberRecord.MGID);
        Collection<Group> groups = asked.has(McMemberRecord.MGID)
                ? membership.groups().find(mgid).stream().toList()
                : membership.groups().all();
        return Search.over(
                McMemberRecord.TYPE,
                groups,
                group -> query.requester().isIn(group.parameters().pKey())
                                && terms.mismatch(group.definition(), query.slOf(group))
                                        .isEmpty()
                        ? records(query, asked, group)
                        : List.of());
    }

    /** Who belongs to a group is told only to trusted requests. */
    private static List<McMemberRecord> records(Query query, Template<McMemberRecord> asked, Group group) {
        Collection<GroupMember> members = group.members();
        Guid named = asked.values().get(McMemberRecord.PORT_GID).guid();
        boolean byGid = asked.has(McMemberRecord.PORT_GID);
        if (byGid) {
            Endpoint port = query.endpoints().withGid(asked.values().get(McMemberRecord.PORT_GID));
            members = port == null || !query.requester().sees(port)
                    ? List.of()
                    : group
                            .member(port.guid())
                            .filter(member -> !member.stateOf(named).isNone())
                            .stream()
                            .toList();
            if (members.isEmpty()) {
                return List.of();
            }
        }
        if (!query.trusted() || members.isEmpty()) {
            return List.of(describe(query, group, Gid.ZERO, JoinState.NONE, false));
        }
        List<McMemberRecord> records = new ArrayList<>();
        for (GroupMember member : members) {
            for (Guid guid : byGid ? List.of(named) : member.guids()) {
                JoinState state = member.stateOf(guid);
                boolean proxied = member.joinOf(guid).proxied();
                if (asked.allows(McMemberRecord.JOIN_STATE, state.bits())
                        && asked.allows(McMemberRecord.PROXY_JOIN, proxied ? 1 : 0)) {
                    records.add(describe(query, group, query.endpoints().gidOf(guid), state, proxied));
                }
            }
        }
        return records;
    }

    private Group admit(Query query, Template<McMemberRecord> asked, Endpoint port) {
        Gid mgid = asked.values().get(McMemberRecord.MGID);
        JoinState state = new JoinState(asked.get(McMemberRecord.JOIN_STATE));
        GroupTerms terms = new GroupTerms(asked);
        HostJoins hosts = membership.hosts();
        Applicant applicant =
                port.asApplicant(asked.values().get(McMemberRecord.PORT_GID).guid());
        GroupQuota.Claim claim = new GroupQuota.Claim(mgid, port.guid(), applicant.guid());
        // A host that cannot be asked to register again would never get in with its old values. It adopts the reply's.
        boolean outdated =
                hosts.isOutdated(mgid, port.guid(), port.port().info().has(Capability.CLIENT_REREGISTRATION));
        try {
            Group group = (state.sustainsGroup()
                                    && IpGroups.keyOf(mgid)
                                            .filter(query.requester()::isIn)
                                            .isPresent()
                            ? hosts.findOrSupply(mgid, applicant)
                            : membership.groups().find(mgid))
                    .orElse(null);
            if (group != null) {
                if (!outdated) {
                    requireMatch(terms.mismatch(group.definition(), query.slOf(group)));
                }
                requireProxyInPartition(query, port, group.parameters());
                quota.requireRoom(query.requester(), claim, state);
                return hosts.join(mgid, applicant, state, isProxy(query, port));
            }

            state.requireCreator();
            GroupParameters own = terms.forNewGroup(port);
            requireCreatable(mgid, own.pKey());
            GroupParameters parameters = hosts.parametersFor(mgid, own);
            if (!outdated && !parameters.equals(own)) {
                requireMatch(terms.mismatch(parameters, query.snapshot().vls().multicastSl(parameters.sl())));
            }
            requireProxyInPartition(query, port, parameters);
            quota.requireRoom(query.requester(), claim, state);
            return hosts.create(
                    mgid,
                    asked.getOr(McMemberRecord.SCOPE, GroupDefinition.SUBNET_SCOPE),
                    parameters,
                    applicant,
                    state,
                    isProxy(query, port));
        } catch (RefusedException e) {
            throw SaException.of(e);
        }
    }

    private static void requireMatch(Optional<String> mismatch) {
        if (mismatch.isPresent()) {
            throw SaException.invalid(mismatch.get());
        }
    }

    private static void requireCreatable(Gid mgid, PKey key) {
        // A port could otherwise take the MGIDs that another partition's hosts need.
        if (IpGroups.keyOf(mgid).filter(named -> !named.equals(key)).isPresent()) {
            throw SaException.invalid("the MGID is that of an IP group in another partition than " + key.limited());
        }
        if (mgid.high() >>> 32 == ASSIGNED_HERE) {
            throw SaException.invalid(
                    "the group does not exist, and only the SA gives out MGIDs that start with ff12:a01b");
        }
        if (mgid.isMulticast() && (mgid.high() & RESERVED_FLAGS) != 0) {
            throw SaException.invalid("the MGID of a new group must start with ff0 or ff1");
        }
    }

    private static void requireProxyInPartition(Query query, Endpoint port, GroupParameters group) {
        if (isProxy(query, port) && !query.trusted() && !query.requester().isIn(group.pKey())) {
            throw SaException.invalid(
                    "the request came from " + query.requester() + ", which is not in the group's partition");
        }
    }

    /** The port that joins or leaves, which need not be the requester. */
    private static Endpoint subject(Query query, Template<McMemberRecord> asked) {
        if (!asked.hasAll(NEEDED)) {
            throw new SaException(
                    Sa.INSUFFICIENT_COMPONENTS, "the request lacks the MGID, the port's GID or the join state");
        }
        Endpoint port = query.endpoints().withGid(asked.values().get(McMemberRecord.PORT_GID));
        if (port == null || !query.requester().sees(port)) {
            throw SaException.invalid(
                    "the request names a port that is unknown, or in none of the requester's partitions");
        }
        return port;
    }

    private static boolean isProxy(Query query, Endpoint port) {
        return !query.requester().guid().equals(port.guid());
    }

    private static McMemberRecord describe(Query query, Group group, Gid port, JoinState state, boolean proxied) {
        GroupParameters parameters = group.parameters();
        return McMemberRecord.TYPE
                .zero()
                .edit()
                .set(McMemberRecord.MGID, group.mgid())
                .set(McMemberRecord.PORT_GID, port)
                .set(McMemberRecord.Q_KEY, parameters.qKey())
                .set(McMemberRecord.MLID, group.mlid().value())
                .set(McMemberRecord.MTU_SELECTOR, Selector.EXACTLY.code())
                .set(McMemberRecord.MTU, parameters.mtu().code())
                .set(McMemberRecord.TRAFFIC_CLASS, parameters.trafficClass())
                .set(McMemberRecord.P_KEY, parameters.pKey().value())
                .set(McMemberRecord.RATE_SELECTOR, Selector.EXACTLY.code())
                .set(McMemberRecord.RATE, parameters.rate().code())
                .set(McMemberRecord.PACKET_LIFE_SELECTOR, Selector.EXACTLY.code())
                .set(McMemberRecord.PACKET_LIFE, parameters.packetLife())
                .set(McMemberRecord.SL, query.slOf(group))
                .set(McMemberRecord.FLOW_LABEL, parameters.flowLabel())
                .set(McMemberRecord.HOP_LIMIT, parameters.hopLimit())
                .set(McMemberRecord.SCOPE, group.definition().scope())
                .set(McMemberRecord.JOIN_STATE, state.bits())
                .set(McMemberRecord.PROXY_JOIN, proxied)
                .build();
    }
}
