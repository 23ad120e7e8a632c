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
import org.jspecify.annotations.Nullable;

/**
 * The P_Key table that each end port last held. Nothing stored says who belongs to another manager's partitions, so only
 * this brings a host that restarts back into them. It goes by port GUID, as a stranger on the same cable must not inherit.
 */
public final class LastKeys {
    private record Held(List<PKey> table, @Nullable PortId peer) {}

    private final Map<Guid, Held> held = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(Lid.LAST_UNICAST)
            .<Guid, Held>build()
            .asMap();
    private Fabric noted = Fabric.EMPTY;

    /** Costs time only for the nodes that have changed since the last call. */
    public void note(Fabric fabric) {
        for (FabricNode node : fabric.changedSince(noted)) {
            for (FabricPort port : node.endPorts()) {
                List<PKey> table = port.pKeys();
                if (table != null && port.isManaged()) {
                    held.put(port.guid(), new Held(letThrough(table, fabric, port), port.peer()));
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

    /** The tables that restarted ports held before, and that switch ports lack because a host has moved to them. */
    public Map<PortId, List<PKey>> lostIn(Fabric fabric) {
        Map<PortId, List<PKey>> lost = new HashMap<>();
        for (FabricNode node : fabric.nodes().values()) {
            for (FabricPort port : node.endPorts()) {
                Held last = held.get(port.guid());
                if (last == null) {
                    continue;
                }
                if (!port.isManaged() && last.table().size() <= node.pKeyCapacity(port)) {
                    lost.put(node.idOf(port), last.table());
                }
                PortId peer = port.peer();
                if (peer != null && !peer.equals(last.peer()) && polices(fabric, peer, last.table())) {
                    lost.put(peer, last.table());
                }
            }
        }
        return lost;
    }

    private static boolean polices(Fabric fabric, PortId switchPort, List<PKey> table) {
        return PortKeys.in(fabric, switchPort)
                .filter(keys -> keys.enforcing() && table.size() <= keys.capacity())
                .isPresent();
    }
}
