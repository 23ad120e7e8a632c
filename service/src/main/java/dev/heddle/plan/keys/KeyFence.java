package dev.heddle.plan.keys;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Multimaps;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.SeenPorts;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds P_Key tables against the policy once more as they are written. A sweep takes long enough for a key to be
 * revoked, or for another manager to take over, after it was planned. The sweep's thread and its port's use it in turn.
 */
public final class KeyFence {
    private final Topology topology;
    private final @Nullable PortId manager;
    private final @Nullable PartitionPolicy planned;
    private final Supplier<Optional<PartitionPolicy>> current;
    private final Supplier<ImmutableListMultimap<String, EndPort>> portsByHost;
    private @Nullable PartitionPolicy indexed;
    private @Nullable Grants grants;

    /**
     * @param planned absent for {@link ProvisionalKeys}, which grant nothing
     * @param current gives nothing while the policy is in doubt
     */
    public KeyFence(
            Topology topology,
            @Nullable PortId manager,
            @Nullable PartitionPolicy planned,
            Supplier<Optional<PartitionPolicy>> current) {
        this.topology = topology;
        this.manager = manager;
        this.planned = planned;
        this.current = current;
        portsByHost = Suppliers.memoize(() -> Multimaps.index(topology.endPorts(), KeyFence::hostOf))::get;
    }

    /**
     * The table of an end port, or of the switch port before one, without the keys that have been revoked.
     *
     * @throws CancellationException if the policy has come into doubt
     */
    @SuppressWarnings("ReferenceEquality") // A policy is the same object until it changes.
    public List<PKey> permitted(PortId port, List<PKey> table) {
        if (planned == null) {
            return table;
        }
        PartitionPolicy now =
                current.get().orElseThrow(() -> new CancellationException("the policy has come into doubt"));
        if (now == planned) {
            return table;
        }
        if (grants == null || now != indexed) {
            grants = new Grants(now, topology);
            indexed = now;
        }
        EndPort holder = holder(port);
        Set<PKey> granted = grants.of(holder, holder.id().equals(manager)).stream()
                .flatMap(grant -> grant.keys().stream())
                .collect(Collectors.toSet());
        return Slots.normalized(table.stream()
                .map(key -> granted.contains(key) || !now.claimed().contains(key.limited())
                        ? key
                        : granted.contains(key.limited()) || granted.contains(key.full()) ? key.limited() : PKey.NONE)
                .toList());
    }

    /** As {@link #permitted}, for a table that must stay as it is. */
    public boolean permits(PortId port, List<PKey> table) {
        List<PKey> permitted = permitted(port, table);
        return permitted.equals(table) || permitted.equals(Slots.normalized(table));
    }

    /**
     * The end ports that must be rid of their revoked keys before a port, or the switch port before it, enters these
     * partitions: itself, and those of its host that are members there too.
     */
    public List<EndPort> enteringTogether(PortId port, Set<PKey> partitions) {
        PartitionPolicy policy = planned;
        if (policy == null || partitions.isEmpty()) {
            return List.of();
        }
        EndPort own = holder(port);
        List<Partition> entered =
                partitions.stream().flatMap(key -> policy.find(key).stream()).toList();
        return portsByHost.get().get(hostOf(own)).stream()
                .filter(other -> other.id().equals(own.id())
                        || entered.stream().anyMatch(partition -> partition.lists(other.guid())))
                .toList();
    }

    private static String hostOf(EndPort port) {
        String name = SeenPorts.hostOf(port.node());
        return name.isEmpty() ? port.node().guid().toString() : SeenPorts.withoutDomain(name);
    }

    private EndPort holder(PortId port) {
        boolean external =
                port.number() != 0 && topology.node(port.node()).orElseThrow().isSwitch();
        PortId end = external ? Objects.requireNonNull(topology.peerOf(port)) : port;
        return topology.endPort(topology.port(end).orElseThrow().guid()).orElseThrow();
    }
}
