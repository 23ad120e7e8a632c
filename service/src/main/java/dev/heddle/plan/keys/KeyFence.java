package dev.heddle.plan.keys;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.heddle.ib.PKey;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.policy.partition.SeenPorts;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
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
     * Tells whether a port, or the switch port before it, must wait before it enters some partitions. It must while it
     * may hold a revoked key, and while another port of its host that is a member there does.
     */
    public BiPredicate<PortId, Set<PKey>> waitsFor(Predicate<EndPort> mayHoldRevoked) {
        List<EndPort> holders =
                topology.endPorts().stream().filter(mayHoldRevoked).toList();
        if (planned == null || holders.isEmpty()) {
            return (port, entered) -> false;
        }
        Set<PortId> ids = holders.stream().map(EndPort::id).collect(Collectors.toSet());
        Grants granted = new Grants(planned, topology);
        SetMultimap<String, PKey> withheld = HashMultimap.create();
        holders.forEach(port -> granted.of(port, false).stream()
                .filter(grant -> grant.member().ports() instanceof PortSelector.Port)
                .forEach(grant -> withheld.put(hostOf(port), grant.partition())));
        return (port, entered) ->
                ids.contains(holder(port).id()) || !Collections.disjoint(withheld.get(hostOf(holder(port))), entered);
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
