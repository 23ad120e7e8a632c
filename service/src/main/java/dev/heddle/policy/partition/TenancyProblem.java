package dev.heddle.policy.partition;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A place where the hardware no longer fits the partitions, and only an operator can say which is right.
 *
 * @param port the port GUID at which it shows
 */
public record TenancyProblem(Kind kind, Guid port, Set<PKey> partitions, String detail) {
    /** Of each kind. */
    private static final int MAX_PROBLEMS = 1000;

    public enum Kind {
        ADAPTER_REPLACED,
        HOST_IN_TWO_TENANTS,
        TENANTS_NOT_ISOLATED
    }

    /** @param missing the nodes that have left the fabric, as they were last seen */
    public static List<TenancyProblem> in(
            PartitionPolicy policy, Topology topology, List<Node> missing, SeenPorts seen) {
        Exclusivity exclusivity = new Exclusivity(seen);
        return Streams.concat(
                        openDefault(policy).stream(),
                        exclusivity.clashesIn(policy).limit(MAX_PROBLEMS).map(clash -> of(clash, exclusivity)),
                        Replacement.in(policy, topology, missing).stream()
                                .limit(MAX_PROBLEMS)
                                .map(replacement -> of(replacement, policy, topology, seen)))
                .toList();
    }

    /** Exclusive partitions keep nobody apart while every host is a full member of the default one, as it is at first. */
    private static Optional<TenancyProblem> openDefault(PartitionPolicy policy) {
        List<Exclusivity.Place> tenants = policy.partitions().values().stream()
                .filter(Partition::exclusive)
                .flatMap(tenant -> Exclusivity.places(tenant, tenant.members()).limit(1))
                .limit(2)
                .toList();
        Members everyone = policy.require(Partition.DEFAULT_KEY).members();
        return everyone.find(PortSelector.Keyword.ALL_CAS)
                .or(() -> everyone.find(PortSelector.Keyword.ALL))
                .filter(hosts -> tenants.size() == 2 && hosts.access() != Access.LIMITED)
                .map(hosts -> new TenancyProblem(
                        Kind.TENANTS_NOT_ISOLATED,
                        tenants.get(1).port(),
                        Set.of(Partition.DEFAULT_KEY),
                        "the hosts of " + tenants.get(0).partition().title() + " and "
                                + tenants.get(1).partition().title()
                                + " can still talk, as full members of the default partition; 'heddle partition add 0x7fff "
                                + hosts.ports() + " --limited' ends that"));
    }

    private static TenancyProblem of(Exclusivity.Clash clash, Exclusivity exclusivity) {
        Partition second = clash.entering().partition();
        return new TenancyProblem(
                Kind.HOST_IN_TWO_TENANTS,
                clash.entering().port(),
                Set.of(clash.held().partition().key(), second.key()),
                exclusivity.describe(clash) + ", and also in exclusive partition " + second.title()
                        + "; or else two hosts have one name");
    }

    private static TenancyProblem of(
            Replacement replacement, PartitionPolicy policy, Topology topology, SeenPorts seen) {
        return new TenancyProblem(
                Kind.ADAPTER_REPLACED,
                replacement.successor().guid(),
                Set.copyOf(replacement.partitions()),
                replacement.describe(policy, topology, seen) + ", and is still the member of "
                        + replacement.partitions().stream()
                                .map(key -> policy.require(key).title())
                                .collect(joining(", "))
                        + ". partitions:replaceAdapters gives the new port its place; if that is another host's, remove"
                        + " the member");
    }
}
