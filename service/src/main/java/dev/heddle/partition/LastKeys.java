package dev.heddle.partition;

import com.google.common.cache.CacheBuilder;
import dev.heddle.fabric.Fabric;
import dev.heddle.fabric.FabricNode;
import dev.heddle.fabric.FabricPort;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.topology.PortId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The P_Key table that each end port last held. Nothing stored says who belongs to another manager's partitions, so only
 * this brings a host that restarts back into them. It goes by port GUID, as a stranger on the same cable must not inherit.
 */
public final class LastKeys {
    private final Map<Guid, List<PKey>> tables = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(Lid.LAST_UNICAST)
            .<Guid, List<PKey>>build()
            .asMap();
    private Fabric noted = Fabric.EMPTY;

    /** Costs time only for the nodes that have changed since the last call. */
    public void note(Fabric fabric) {
        for (FabricNode node : fabric.changedSince(noted)) {
            for (FabricPort port : node.endPorts()) {
                List<PKey> table = port.pKeys();
                if (table != null && port.isManaged()) {
                    tables.put(port.guid(), letThrough(table, fabric, port));
                }
            }
        }
        noted = fabric;
    }

    /** A host can write its own table, and a key that its switch port stops is not one that it was given. */
    private static List<PKey> letThrough(List<PKey> table, Fabric fabric, FabricPort port) {
        return Optional.ofNullable(port.peer())
                .flatMap(peer -> PortKeys.in(fabric, peer))
                .filter(facing -> facing.enforcing() && !facing.table().containsAll(table))
                .map(facing -> Slots.normalized(table.stream()
                        .map(key -> facing.table().contains(key) ? key : PKey.NONE)
                        .toList()))
                .orElse(table);
    }

    /** The tables that the ports which have restarted held before. */
    public Map<PortId, List<PKey>> lostIn(Fabric fabric) {
        Map<PortId, List<PKey>> lost = new HashMap<>();
        for (FabricNode node : fabric.nodes().values()) {
            for (FabricPort port : node.endPorts()) {
                List<PKey> table = port.isManaged() ? null : tables.get(port.guid());
                if (table != null && table.size() <= node.pKeyCapacity(port)) {
                    lost.put(node.idOf(port), table);
                }
            }
        }
        return lost;
    }
}
