package dev.heddle.plan.keys;

import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a change of one partition does to the ports of a fabric, keywords taken into account.
 *
 * @param changing those that stay, with another membership
 */
public record MembershipChanges(List<PortId> gaining, List<PortId> losing, List<PortId> changing) {
    /** @param before without members for a partition that is new */
    public static MembershipChanges between(
            Partition before, Partition after, Topology topology, @Nullable PortId manager) {
        Function<EndPort, Optional<Access>> was = accessIn(before, topology, manager);
        Function<EndPort, Optional<Access>> will = accessIn(after, topology, manager);
        MembershipChanges changes = new MembershipChanges(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (EndPort port : topology.endPorts()) {
            Optional<Access> old = was.apply(port);
            Optional<Access> next = will.apply(port);
            if (!old.equals(next)) {
                (old.isEmpty() ? changes.gaining : next.isEmpty() ? changes.losing : changes.changing).add(port.id());
            }
        }
        return changes;
    }

    private static Function<EndPort, Optional<Access>> accessIn(
            Partition partition, Topology topology, @Nullable PortId manager) {
        Grants grants = new Grants(PartitionPolicy.INITIAL.with(partition), topology);
        return port -> grants.of(port, port.id().equals(manager)).stream()
                .filter(grant -> grant.partition().equals(partition.key()))
                .map(grant -> grant.member().access())
                .findFirst();
    }
}
