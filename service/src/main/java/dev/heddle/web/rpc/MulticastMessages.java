package dev.heddle.web.rpc;

import dev.heddle.api.v1.MulticastGroup;
import dev.heddle.api.v1.MulticastMember;
import dev.heddle.api.v1.MulticastTree;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.plan.multicast.GroupTree;
import dev.heddle.plan.multicast.RootedTree;
import dev.heddle.policy.groups.Group;
import dev.heddle.policy.groups.GroupMember;
import dev.heddle.policy.groups.GroupParameters;
import dev.heddle.policy.groups.IpGroups;
import dev.heddle.policy.groups.JoinState;
import java.util.Arrays;
import java.util.HexFormat;

/** Groups, members and trees as messages, and a new group from one. */
record MulticastMessages(View view) {
    private static final String GROUP = "multicast_group.";

    String name(Group group) {
        return view.name() + "/multicastGroups/" + group.mgid();
    }

    MulticastGroup group(Group group) {
        GroupParameters parameters = group.parameters();
        MulticastGroup.Builder message = MulticastGroup.newBuilder();
        view.subnet()
                .partitions()
                .policy()
                .find(parameters.pKey())
                .ifPresent(partition -> message.setPartition(view.name() + "/partitions/" + partition.key())
                        .setPartitionDisplayName(partition.name()));
        return message.setKind(Enums.like(IpGroups.kindOf(group.mgid()), MulticastGroup.Kind.class))
                .setName(name(group))
                .setMgid(group.mgid().toString())
                .setMlid(group.mlid().toString())
                .setPkey(parameters.pKey().toString())
                .setQkey("0x" + HexFormat.of().toHexDigits(parameters.qKey()))
                .setMtu(parameters.mtu().bytes())
                .setRateGbps(parameters.rate().gbps())
                .setServiceLevel(view.snapshot().vls().multicastSl(parameters.sl()))
                .setOrigin(Enums.like(group.origin(), MulticastGroup.Origin.class))
                .setMemberCount(group.members().size())
                .setEtag(group.etag())
                .build();
    }

    MulticastMember member(GroupMember member) {
        return MulticastMember.newBuilder()
                .setPort(view.refs().port(member.port()))
                .addAllJoinStates(Arrays.stream(MulticastMember.JoinState.values())
                        .filter(state -> member.state().overlaps(joinState(state, JoinState.NONE)))
                        .toList())
                .addAllAliasGuids(
                        member.aliases().keySet().stream().map(Guid::toString).toList())
                .setJoinedByHost(!member.byHost().isNone())
                .setJoinedByOperator(!member.byOperator().isNone())
                .build();
    }

    /** A manager sees only what is connected to it, so a live tree is in one component. */
    MulticastTree.Builder tree(GroupTree planned) {
        Refs refs = view.refs();
        MulticastTree.Builder tree = MulticastTree.newBuilder();
        planned.unserved().forEach(port -> tree.addUnserved(refs.port(port)));
        planned.components().stream()
                .findFirst()
                .ifPresent(component -> tree.setRoot(refs.node(component.root()))
                        .setReason(Enums.like(component.reason(), MulticastTree.Reason.class))
                        .setExplanation(component.explanation())
                        .setMeasure(Enums.like(component.measure(), MulticastTree.Measure.class))
                        .setScore(component.score())
                        .setDepth(component.depth()));
        for (RootedTree component : planned.components()) {
            component
                    .edges()
                    .forEach(edge -> tree.addEdges(MulticastTree.Edge.newBuilder()
                            .setParent(refs.port(edge.parent()))
                            .setChild(refs.port(edge.child()))));
        }
        return tree;
    }

    static JoinState joinState(MulticastMember.JoinState state, JoinState unlessSet) {
        return switch (state) {
            case FULL -> JoinState.FULL;
            case NON_MEMBER -> JoinState.NON_MEMBER;
            case SEND_ONLY_NON_MEMBER -> JoinState.SEND_ONLY_NON_MEMBER;
            case SEND_ONLY_FULL -> JoinState.SEND_ONLY_FULL;
            case JOIN_STATE_UNSPECIFIED, UNRECOGNIZED -> unlessSet;
        };
    }

    static Gid mgidOf(MulticastGroup group) {
        return group.getMgid().isEmpty() ? Gid.ZERO : Errors.checking(GROUP + "mgid", () -> Gid.parse(group.getMgid()));
    }

    GroupParameters parametersOf(MulticastGroup group) {
        GroupParameters usual = GroupParameters.DEFAULT;
        PKey pKey = group.getPkey().isEmpty()
                ? usual.pKey()
                : PartitionNames.key(view.subnet(), GROUP + "pkey", group.getPkey());
        int qKey = group.getQkey().isEmpty()
                ? usual.qKey()
                : (int) Fields.hex(GROUP + "qkey", group.getQkey(), Integer.SIZE);
        Mtu mtu = group.getMtu() == 0 ? usual.mtu() : Fields.mtu(GROUP + "mtu", group.getMtu());
        Rate rate = group.getRateGbps() == 0 ? usual.rate() : Fields.rate(GROUP + "rate_gbps", group.getRateGbps());
        int sl = Fields.serviceLevel(GROUP + "service_level", group.getServiceLevel());
        return new GroupParameters(
                pKey.full(),
                qKey,
                mtu,
                rate,
                sl,
                usual.trafficClass(),
                usual.flowLabel(),
                usual.hopLimit(),
                usual.packetLife());
    }
}
