package dev.heddle.plan.keys;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.policy.partition.Members;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.PortSelector.Keyword;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A policy turned round: for a port, the member that decides its place in each partition. */
final class Grants {
    /** In a table that is too small, the default partition comes first: without it a port cannot reach the SA. */
    private static final Comparator<PKey> BY_PRECEDENCE = Comparator.comparing(
                    (PKey key) -> !key.equals(Partition.DEFAULT_KEY))
            .thenComparing(Comparator.naturalOrder());

    record Grant(PKey partition, Member member) {
        List<PKey> keys() {
            return member.access().keys(partition);
        }
    }

    private final List<Grant> byKeyword = new ArrayList<>();
    private final Map<Guid, List<Grant>> byPort = new HashMap<>();

    Grants(PartitionPolicy policy, Topology topology) {
        byKeyword.add(new Grant(Partition.DEFAULT_KEY, Member.of(Keyword.ALL, Access.LIMITED)));
        for (Partition partition : policy.partitions().values()) {
            partition.members().keywords().forEach(member -> byKeyword.add(new Grant(partition.key(), member)));
            candidates(partition.members(), topology).forEach(member -> {
                if (member.ports() instanceof PortSelector.Port port
                        && topology.endPort(port.guid()).isPresent()) {
                    byPort.computeIfAbsent(port.guid(), guid -> new ArrayList<>())
                            .add(new Grant(partition.key(), member));
                }
            });
        }
    }

    /** Most members of a large partition are not in the fabric, so the search goes from the smaller side. */
    private static Stream<Member> candidates(Members members, Topology topology) {
        return members.size() <= topology.endPorts().size()
                ? members.stream()
                : topology.endPorts().stream()
                        .flatMap(port -> members.find(new PortSelector.Port(port.guid())).stream());
    }

    /** Every port is in the default partition, and the manager's is a full member whatever the policy says. */
    List<Grant> of(EndPort port, boolean isManager) {
        return of(port.node().type(), isManager, byPort.getOrDefault(port.guid(), List.of()));
    }

    /** What a port that is not in the fabric would get. */
    List<Grant> ofAbsent(PartitionPolicy policy, PortSelector.Port port, NodeType type) {
        return of(
                type,
                false,
                policy.partitions().values().stream()
                        .flatMap(partition -> partition.members().find(port).stream()
                                .map(member -> new Grant(partition.key(), member)))
                        .toList());
    }

    private List<Grant> of(NodeType type, boolean isManager, List<Grant> byGuid) {
        Map<PKey, Grant> grants = new TreeMap<>(BY_PRECEDENCE);
        for (Grant grant : byKeyword) {
            if (((Keyword) grant.member.ports()).covers(type, isManager)) {
                grants.put(grant.partition, grant);
            }
        }
        byGuid.forEach(grant -> grants.put(grant.partition, grant));
        if (isManager) {
            grants.computeIfPresent(
                    Partition.DEFAULT_KEY,
                    (key, grant) -> grant.member.access() == Access.LIMITED
                            ? new Grant(key, Member.of(Keyword.SELF, Access.FULL))
                            : grant);
        }
        return List.copyOf(grants.values());
    }
}
