package dev.heddle.plan.keys;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The switch port of an Active link to a node that answers and is left out.
 *
 * @param planeOf the port whose further plane the node seems to be. Any other node is granted the limited default key alone.
 */
public record LeftOutPort(PortId id, Optional<EndPort> planeOf) {
    public static List<LeftOutPort> in(Fabric fabric, Topology topology) {
        return working(fabric)
                .map(problem -> new LeftOutPort(
                        problem.port(), topology.endPort(problem.claimed()).filter(port -> problem.isPlane())))
                .toList();
    }

    /** The port GUIDs that two working links show. Nothing tells which of them is the real one. */
    public static Set<Guid> contestedIn(Fabric fabric) {
        return working(fabric).map(Problem::claimed).collect(Collectors.toSet());
    }

    private static Stream<Problem> working(Fabric fabric) {
        return fabric.deadEnds().values().stream()
                .filter(problem -> problem.kind() != Problem.Kind.SILENT_NEIGHBOUR
                        && fabric.port(problem.port())
                                .filter(FabricPort::isActive)
                                .isPresent());
    }

    /** The keys of the operator's partitions that this port must not pass, full and limited. */
    public Set<PKey> denied(PartitionPolicy policy, Topology topology) {
        List<PKey> granted = planeOf.map(port -> new Grants(policy, topology)
                        .of(port, false).stream()
                                .flatMap(grant -> grant.keys().stream())
                                .toList())
                .orElse(List.of(Partition.DEFAULT_KEY));
        return policy.claimed().stream()
                .flatMap(key -> Stream.of(key.full(), key.limited()))
                .filter(key -> !granted.contains(key) && !granted.contains(key.full()))
                .collect(Collectors.toSet());
    }

    /** The partitions that may still be used through this port against the policy. */
    Stream<PKey> pendingRemovals(Fabric fabric, PartitionPolicy policy, Topology topology) {
        Optional<PortKeys> keys = PortKeys.in(fabric, id);
        if (keys.filter(found -> !found.canEnforce()).isPresent()) {
            return Stream.of();
        }
        return denied(policy, topology).stream()
                .filter(key -> keys.filter(PortKeys::enforcing)
                        .map(found -> found.table().contains(key))
                        .orElse(true))
                .map(PKey::limited)
                .distinct();
    }
}
