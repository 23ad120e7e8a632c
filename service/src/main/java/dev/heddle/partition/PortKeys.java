package dev.heddle.partition;

import dev.heddle.fabric.Fabric;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.topology.PortId;
import java.util.List;
import java.util.Optional;

/**
 * A port's P_Key table as it is now.
 *
 * @param capacity its slots; 0 on a switch port that cannot enforce partitions
 * @param table by index; its empty end may be left off
 * @param enforcing whether a switch's external port checks packets against the table
 * @param managed false on an end port that no manager has set up since it started
 */
public record PortKeys(int capacity, List<PKey> table, boolean enforcing, boolean managed) {
    /** Nothing for a port whose table has not been read. */
    public static Optional<PortKeys> in(Fabric fabric, PortId id) {
        return fabric.node(id.node())
                .flatMap(node -> node.port(id.number())
                        .flatMap(port -> Optional.ofNullable(port.pKeys())
                                .map(table -> new PortKeys(
                                        node.pKeyCapacity(port),
                                        table,
                                        port.info().isSet(PortInfo.PARTITION_ENFORCEMENT_INBOUND),
                                        port.isManaged()))));
    }

    /** As if the port had never lost this table. */
    public PortKeys holding(List<PKey> former) {
        return new PortKeys(capacity, former, enforcing, true);
    }
}
