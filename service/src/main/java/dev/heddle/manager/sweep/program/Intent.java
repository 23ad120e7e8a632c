package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.keys.KeyFence;
import dev.heddle.plan.qos.QosPlan;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A verified plan in the terms in which devices hold it.
 *
 * @param pKeys by port; a port that is left out keeps its table
 * @param enforcing the switch ports that check P_Keys
 */
public record Intent(
        LidMap lids,
        Function<Guid, LinearTable> lfts,
        Function<Guid, MulticastTable> mfts,
        Map<PortId, List<PKey>> pKeys,
        Set<PortId> enforcing,
        KeyFence keyFence,
        QosPlan qos,
        long subnetPrefix,
        ManagementKey managementKey) {

    /** Whether both want the same PortInfo and P_Keys of every port. On several VLs, PortInfo depends on the routes. */
    boolean asksOfPortsLike(Intent other) {
        return qos.vls().isSingle()
                && other.qos.vls().isSingle()
                && qos.policy().equals(other.qos.policy())
                && subnetPrefix == other.subnetPrefix
                && managementKey.equals(other.managementKey)
                && lids.equals(other.lids)
                && enforcing.equals(other.enforcing)
                && pKeys.equals(other.pKeys);
    }
}
