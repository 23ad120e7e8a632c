package dev.heddle.policy.partition;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.policy.partition.PortSelector.Keyword;
import dev.heddle.util.change.RefusedException;
import dev.heddle.util.change.RefusedException.Reason;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The edits of members that touch several partitions at once. */
public record MemberEdits(SeenPorts seen) {

    /**
     * The members keep their access and {@code index0}, unless the destination has them already.
     *
     * @param manager the port that SELF stands for
     * @throws RefusedException if one is no member, or would keep the key that it is to lose
     */
    public PartitionPolicy move(
            PartitionPolicy policy, Partition from, Partition to, Set<PortSelector> ports, Guid manager) {
        if (from.isDefault() || to.isDefault()) {
            throw new RefusedException(
                    Reason.NOT_ALLOWED, "every port stays in the default partition: add or remove members instead");
        }
        if (from.key().equals(to.key())) {
            throw new RefusedException(Reason.INVALID, "the members are in partition " + to.title() + " already");
        }
        List<Member> entering = new ArrayList<>();
        for (PortSelector port : ports) {
            Member member = from.members()
                    .find(port)
                    .orElseThrow(() -> new RefusedException(
                            Reason.NOT_FOUND, port + " is not a member of partition " + from.title()));
            requireLeaves(from, member, manager);
            entering.add(to.members().find(port).orElse(member));
        }
        return policy.with(from.minus(ports)).with(to.plus(entering));
    }

    private void requireLeaves(Partition from, Member member, Guid manager) {
        if (!(member.ports() instanceof PortSelector.Port port)) {
            throw new RefusedException(Reason.INVALID, "hosts and ports move, and " + member.ports() + " does not");
        }
        NodeType type = seen.find(port.guid()).map(end -> end.node().type()).orElse(NodeType.ADAPTER);
        for (Member keyword : from.members().keywords()) {
            if (((Keyword) keyword.ports()).covers(type, port.guid().equals(manager))) {
                throw new RefusedException(
                        Reason.NOT_ALLOWED,
                        seen.nameOf(member) + " would stay in partition " + from.title() + " by " + keyword.ports());
            }
        }
    }

    /**
     * Gives each new port the old one's place in every partition, where it has none of its own. It keeps the old one's
     * host name, since that is what an operator once vouched for.
     *
     * @param successors the new port of each old one
     */
    public PartitionPolicy replace(PartitionPolicy policy, Map<Guid, Guid> successors) {
        PartitionPolicy next = policy;
        for (Partition partition : policy.partitions().values()) {
            Set<PortSelector> leaving = new HashSet<>();
            List<Member> entering = new ArrayList<>();
            successors.forEach((old, successor) -> partition
                    .members()
                    .find(new PortSelector.Port(old))
                    .ifPresent(member -> {
                        PortSelector port = new PortSelector.Port(successor);
                        String host = seen.hostsOf(member).findFirst().orElse("");
                        leaving.add(member.ports());
                        entering.add(partition
                                .members()
                                .find(port)
                                .orElse(new Member(port, member.access(), member.index0(), host)));
                    }));
            if (!leaving.isEmpty()) {
                next = next.with(partition.minus(leaving).plus(entering));
            }
        }
        return next;
    }
}
