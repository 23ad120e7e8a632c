package dev.heddle.web.rpc;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.FieldMask;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.api.v1.KeyChanges;
import dev.heddle.api.v1.PartitionDifference;
import dev.heddle.api.v1.PartitionMember;
import dev.heddle.api.v1.PortRef;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.keys.MemberStatus;
import dev.heddle.plan.keys.MembershipChanges;
import dev.heddle.plan.keys.PKeyPlan.Difference;
import dev.heddle.plan.keys.PartitionReport;
import dev.heddle.plan.keys.PartitionReport.Placement;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.Partitions;
import dev.heddle.policy.partition.PathLimits;
import dev.heddle.policy.partition.PortSelector;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Partitions to messages and back, on one view of the fabric. */
record PartitionMessages(View view) {
    private static final List<String> CHANGEABLE = List.of(
            "display_name",
            "exclusive",
            "ipoib",
            "mtu",
            "rate_gbps",
            "service_level",
            "mtu_limit",
            "rate_limit_gbps",
            "members");
    private static final int MAX_REMOVALS_SHOWN = 100;
    private static final int MAX_CHANGES_SHOWN = 1_000;
    private static final int MAX_PLACES = 20_000;

    Partitions owner() {
        return view.subnet().partitions();
    }

    PartitionReport report() {
        return report(owner().knownPolicy());
    }

    PartitionReport report(PartitionPolicy policy) {
        return view.subnet().policyStatus().partitionReport(view.snapshot(), policy);
    }

    /** The answer to a change, which may only have been validated. */
    dev.heddle.api.v1.Partition changed(Partition before, Partition partition) {
        PartitionPolicy policy = owner().policy();
        boolean applied = policy.find(partition.key()).filter(partition::equals).isPresent();
        return changed(before, partition, report(applied ? policy : policy.with(partition)));
    }

    dev.heddle.api.v1.Partition changed(Partition before, Partition after, PartitionReport report) {
        MembershipChanges changes = MembershipChanges.between(
                before, after, view.topology(), view.snapshot().fabric().local());
        return partition(after, report).toBuilder()
                .setKeyChanges(KeyChanges.newBuilder()
                        .setGainingPortCount(changes.gaining().size())
                        .addAllGainingPorts(first(changes.gaining()))
                        .setLosingPortCount(changes.losing().size())
                        .addAllLosingPorts(first(changes.losing()))
                        .setChangingPortCount(changes.changing().size())
                        .addAllChangingPorts(first(changes.changing())))
                .build();
    }

    private List<PortRef> first(List<PortId> ports) {
        return ports.stream().limit(MAX_CHANGES_SHOWN).map(view.refs()::port).toList();
    }

    dev.heddle.api.v1.Partition partition(Partition partition, PartitionReport report) {
        List<PortId> removals = report.pendingRemovals(partition.key());
        PathLimits limits = partition.limits();
        return dev.heddle.api.v1.Partition.newBuilder()
                .setName(view.name() + "/partitions/" + partition.key())
                .setPkey(partition.key().toString())
                .setDisplayName(partition.name())
                .setExclusive(partition.exclusive())
                .setIpoib(partition.hasIpoib())
                .setMtu(partition.parameters().mtu().bytes())
                .setRateGbps(partition.parameters().rate().gbps())
                .setServiceLevel(partition.serviceLevel())
                .setMemberCount(partition.members().size())
                .setMtuLimit(limits.mtu() == null ? 0 : limits.mtu().bytes())
                .setRateLimitGbps(limits.rate() == null ? 0 : limits.rate().gbps())
                .setUnappliedMemberCount(report.unappliedMembers(partition) + removals.size())
                .setPendingRemovalCount(removals.size())
                .addAllPendingRemovals(removals.stream()
                        .limit(MAX_REMOVALS_SHOWN)
                        .map(view.refs()::port)
                        .toList())
                .addAllMulticastGroups(spelled(partition.groups().keySet()))
                .setEtag(partition.etag())
                .build();
    }

    /** By partition, the member that puts each of these ports there. */
    ListMultimap<PKey, PartitionMember> placesOf(List<PortSelector.Port> ports, PartitionReport report) {
        AdapterReplacements replacements = new AdapterReplacements(view, report.policy());
        ListMultimap<PKey, PartitionMember> places = ArrayListMultimap.create();
        for (PortSelector.Port port : ports) {
            Ticket.current().checkpoint();
            NodeType type = owner().seen()
                    .find(port.guid())
                    .map(seen -> seen.node().type())
                    .orElse(NodeType.ADAPTER);
            for (Placement place : report.placementsOf(port, type)) {
                places.put(
                        place.partition(),
                        member(place.member(), place.status(), replacements).toBuilder()
                                .setPort(view.refs().port(port.guid()))
                                .build());
            }
            if (places.size() > MAX_PLACES) {
                throw Errors.of(
                        ErrorReason.LIMIT_REACHED, "member", "has over " + MAX_PLACES + " places; name fewer hosts");
            }
        }
        return places;
    }

    PartitionMember member(Member member, MemberStatus status, AdapterReplacements replacements) {
        PartitionMember.Builder message = PartitionMember.newBuilder()
                .setPorts(member.ports().toString())
                .setMembership(Enums.like(member.access(), PartitionMember.Membership.class))
                .setIndex0(member.index0())
                .setHost(member.host())
                .setState(Enums.like(status.state(), PartitionMember.State.class))
                .setPortCount(status.ports())
                .setAppliedPortCount(status.applied())
                .setUnenforcedPortCount(status.unenforced());
        if (member.ports() instanceof PortSelector.Port port) {
            message.setPort(view.refs().port(port.guid()));
        }
        replacements
                .of(member.ports())
                .ifPresent(replacement -> message.setState(PartitionMember.State.REPLACED)
                        .setReplacement(view.refs().port(replacement.successor().id())));
        return message.build();
    }

    PartitionDifference difference(Difference difference) {
        return PartitionDifference.newBuilder()
                .setPort(view.refs().port(difference.port()))
                .addAllKeptPkeys(spelled(difference.table()))
                .addAllIntendedPkeys(spelled(difference.wanted()))
                .build();
    }

    static List<String> spelled(Collection<?> values) {
        return values.stream().map(Object::toString).toList();
    }

    List<Member> members(String field, List<PartitionMember> given) {
        PartitionMembers lookup = new PartitionMembers(view);
        List<Member> members = new ArrayList<>();
        for (int i = 0; i < given.size(); i++) {
            PartitionMember member = given.get(i);
            String item = field + "[" + i + "]";
            Access access =
                    switch (member.getMembership()) {
                        case MEMBERSHIP_UNSPECIFIED, FULL -> Access.FULL;
                        case LIMITED -> Access.LIMITED;
                        case BOTH -> Access.BOTH;
                        case UNRECOGNIZED ->
                            throw Errors.invalid(
                                    item + ".membership", Enums.expected(PartitionMember.Membership.getDescriptor()));
                    };
            members.addAll(lookup.named(item + ".ports", member.getPorts(), access, member.getIndex0()));
            if (members.size() > Partitions.MAX_MEMBERS) {
                throw Errors.invalid(field, "stand for more than " + Partitions.MAX_MEMBERS + " ports");
            }
        }
        return members;
    }

    /** Checks all that is given first, so that the edit itself is quick. */
    UnaryOperator<Partition> edit(dev.heddle.api.v1.Partition given, FieldMask mask) {
        Set<String> fields = fields(given, mask);
        GroupParameters usual = GroupParameters.DEFAULT;
        Mtu mtu = given.getMtu() == 0 ? usual.mtu() : Fields.mtu("partition.mtu", given.getMtu());
        Rate rate = given.getRateGbps() == 0 ? usual.rate() : Fields.rate("partition.rate_gbps", given.getRateGbps());
        int sl = Fields.serviceLevel("partition.service_level", given.getServiceLevel());
        Mtu mtuLimit = given.getMtuLimit() == 0 ? null : Fields.mtu("partition.mtu_limit", given.getMtuLimit());
        Rate rateLimit = given.getRateLimitGbps() == 0
                ? null
                : Fields.rate("partition.rate_limit_gbps", given.getRateLimitGbps());
        List<Member> members = members("partition.members", given.getMembersList());
        return old -> {
            if (old.isDefault() && given.hasIpoib() && !given.getIpoib()) {
                throw Errors.invalid("partition.ipoib", "the default partition always has its broadcast group");
            }
            String name = fields.contains("display_name") ? given.getDisplayName() : old.name();
            return Errors.checking("partition.display_name", () -> old.withName(name))
                    .withExclusive(fields.contains("exclusive") ? given.getExclusive() : old.exclusive())
                    .withIpoib(old.isDefault() || (fields.contains("ipoib") ? given.getIpoib() : old.hasIpoib()))
                    .withQos(
                            fields.contains("mtu") ? mtu : old.parameters().mtu(),
                            fields.contains("rate_gbps")
                                    ? rate
                                    : old.parameters().rate(),
                            fields.contains("service_level") ? sl : old.serviceLevel())
                    .withLimits(new PathLimits(
                            fields.contains("mtu_limit")
                                    ? mtuLimit
                                    : old.limits().mtu(),
                            fields.contains("rate_limit_gbps")
                                    ? rateLimit
                                    : old.limits().rate()))
                    .withMembers(fields.contains("members") ? members : old.members());
        };
    }

    private static Set<String> fields(dev.heddle.api.v1.Partition given, FieldMask mask) {
        List<String> paths = mask.getPathsList();
        if (paths.isEmpty()) {
            return given.getAllFields().keySet().stream()
                    .map(field -> field.getName())
                    .collect(Collectors.toSet());
        }
        if (paths.equals(List.of("*"))) {
            // A client that knows no such field must not make a tenant's partition shared.
            return CHANGEABLE.stream()
                    .filter(field -> !field.equals("exclusive") || given.hasExclusive())
                    .collect(Collectors.toSet());
        }
        if (!CHANGEABLE.containsAll(paths)) {
            throw Errors.invalid("update_mask", "can name only " + String.join(", ", CHANGEABLE) + ", or be *");
        }
        return Set.copyOf(paths);
    }
}
