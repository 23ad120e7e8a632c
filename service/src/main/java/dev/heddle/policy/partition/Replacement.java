package dev.heddle.policy.partition;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A member that has left the fabric, and the port that is now cabled where it was. Only the place counts, since a tenant
 * can give an adapter any description. It grants nothing until an operator accepts it.
 *
 * @param place the switch port of both
 * @param partitions those that have the old port as a member
 */
public record Replacement(EndPort old, EndPort successor, PortId place, List<PKey> partitions) {

    /** @param missing the nodes that have left the fabric, as they were last seen */
    public static List<Replacement> in(PartitionPolicy policy, Topology topology, List<Node> missing) {
        return missing.stream()
                .filter(node -> !node.isSwitch())
                .flatMap(node -> node.endPorts().stream().map(port -> new EndPort(node, port)))
                .filter(old -> topology.endPort(old.guid()).isEmpty())
                .flatMap(old -> of(old, policy, topology).stream())
                .sorted(Comparator.comparing(Replacement::place))
                .toList();
    }

    /** The old port as a member of the first of its partitions, in the policy in which this was found. */
    public Member member(PartitionPolicy policy) {
        return policy.require(partitions.get(0))
                .members()
                .find(new PortSelector.Port(old.guid()))
                .orElseThrow();
    }

    public String describe(PartitionPolicy policy, Topology topology, SeenPorts seen) {
        return "port " + old.guid()
                + seen.hostsOf(member(policy))
                        .findFirst()
                        .map(host -> " of " + host)
                        .orElse("")
                + " at " + topology.labels().of(place) + " was replaced by " + successor.guid();
    }

    private static Optional<Replacement> of(EndPort old, PartitionPolicy policy, Topology topology) {
        PortId place = old.port().peer();
        if (place == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(topology.peerOf(place))
                .flatMap(topology::port)
                .flatMap(port -> topology.endPort(port.guid()))
                .filter(successor -> !successor.node().isSwitch())
                .map(successor -> new Replacement(old, successor, place, partitionsOf(old.guid(), policy)))
                .filter(replacement -> !replacement.partitions.isEmpty());
    }

    private static List<PKey> partitionsOf(Guid port, PartitionPolicy policy) {
        return policy.partitions().values().stream()
                .filter(partition -> partition.lists(port))
                .map(Partition::key)
                .toList();
    }
}
