package dev.heddle.plan.keys;

import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Partition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A port's P_Key table as it is now. A {@linkplain ProvisionalKeys provisional} table counts as an empty one that no
 * manager has set up.
 *
 * @param capacity its slots; 0 on a switch port that has no table
 * @param table by index; its empty end may be left off
 * @param enforcing whether a switch's external port checks packets against the table
 * @param canEnforce whether its switch can do that in both directions
 * @param managed false on an end port that no manager has set up since it started
 */
public record PortKeys(int capacity, List<PKey> table, boolean enforcing, boolean canEnforce, boolean managed) {

    /** Nothing for a port whose table has not been read. */
    public static Optional<PortKeys> in(Fabric fabric, PortId id) {
        return fabric.node(id.node()).flatMap(node -> node.port(id.number()).flatMap(port -> of(node, port)));
    }

    static Optional<PortKeys> of(FabricNode node, FabricPort port) {
        List<PKey> table = port.pKeys();
        if (table == null) {
            return Optional.empty();
        }
        int capacity = node.pKeyCapacity(port);
        boolean provisional = table.equals(ProvisionalKeys.table(capacity));
        return Optional.of(new PortKeys(
                capacity,
                provisional ? List.of() : table,
                port.info().isSet(PortInfo.PARTITION_ENFORCEMENT_INBOUND),
                node.isSwitch()
                        && node.asSwitch().info().isSet(SwitchInfo.INBOUND_ENFORCEMENT_CAP)
                        && node.asSwitch().info().isSet(SwitchInfo.OUTBOUND_ENFORCEMENT_CAP),
                port.isManaged() && !provisional));
    }

    /** The table of the switch port before an end port, if there is one and it has been read. */
    static Optional<PortKeys> facing(EndPort port, Topology topology, Function<PortId, Optional<PortKeys>> present) {
        return Optional.ofNullable(port.port().peer())
                .filter(peer ->
                        topology.node(peer.node()).filter(Node::isSwitch).isPresent())
                .flatMap(present);
    }

    /** As if the port had never lost this table. */
    PortKeys holding(List<PKey> former) {
        return new PortKeys(capacity, former, enforcing, canEnforce, true);
    }

    PortKeys unmanaged() {
        return new PortKeys(capacity, table, enforcing, canEnforce, false);
    }

    boolean passesAll(List<PKey> keys) {
        return keys.stream().filter(PKey::isValid).allMatch(table::contains);
    }

    boolean limitsDefault() {
        return table.contains(Partition.DEFAULT_KEY) && !table.contains(PKey.DEFAULT);
    }

    /** This switch port's table once it holds exactly these keys; nothing if they do not fit. */
    Optional<List<PKey>> passing(Set<PKey> keys) {
        if (capacity == 0 || keys.size() > capacity) {
            return Optional.empty();
        }
        Slots slots = new Slots(capacity, table, keys);
        keys.forEach(slots::add);
        return Optional.of(slots.table());
    }
}
