package dev.heddle.partition;

import com.google.common.cache.CacheBuilder;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.topology.EndPort;
import dev.heddle.topology.PortId;
import dev.heddle.topology.Topology;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Remembers the tables in which another manager's keys stand, so that a tenant's host that restarts gets them back. They
 * go by port GUID, since a stranger on the same cable must not inherit them.
 */
public final class KeptKeys {
    private final Map<Guid, List<PKey>> tables = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(Lid.LAST_UNICAST)
            .<Guid, List<PKey>>build()
            .asMap();

    /** As {@link PKeyPlanner#plan}, but a port that has restarted counts as holding what it held before. */
    public PKeyPlan plan(
            Topology topology, PortId manager, PartitionPolicy policy, Function<PortId, Optional<PortKeys>> present) {
        PKeyPlan plan = PKeyPlanner.plan(
                topology,
                manager,
                policy,
                tables.isEmpty() ? present : id -> present.apply(id).map(keys -> recall(topology, id, keys)));
        if (!tables.isEmpty()) {
            topology.endPorts().stream()
                    .filter(port -> plan.tables().containsKey(port.id()))
                    .map(EndPort::guid)
                    .forEach(tables::remove);
        }
        plan.kept().forEach(kept -> tables.put(kept.portGuid(), kept.table()));
        return plan;
    }

    private PortKeys recall(Topology topology, PortId id, PortKeys keys) {
        boolean isExternal = topology.node(id.node()).orElseThrow().isSwitch() && id.number() != 0;
        List<PKey> before = keys.managed() || isExternal
                ? null
                : tables.get(topology.port(id).orElseThrow().guid());
        return before == null ? keys : new PortKeys(keys.capacity(), before, keys.enforcing(), true);
    }
}
