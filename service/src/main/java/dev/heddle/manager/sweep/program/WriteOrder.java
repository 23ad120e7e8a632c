package dev.heddle.manager.sweep.program;

import dev.heddle.ib.Guid;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.model.lid.LidMap;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.keys.KeyFence;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.policy.port.PortPolicy;
import java.util.Set;

/**
 * A verified plan, with what else it takes to write it.
 *
 * @param readableSwitches by node GUID, those that must answer Gets without a key
 * @param smSl the one that hosts are told, which is 0 while some port discards the one that is asked for
 */
public record WriteOrder(
        SubnetPlan plan,
        KeyFence keyFence,
        long subnetPrefix,
        ManagementKey managementKey,
        Set<Guid> readableSwitches,
        PortPolicy ports,
        int smSl) {

    LidMap lids() {
        return plan.forwarding().lids();
    }

    PKeyPlan pKeys() {
        return plan.pKeys();
    }

    QosPlan qos() {
        return plan.qos();
    }

    /** Whether both want the same PortInfo and P_Keys of every port. On several VLs, PortInfo depends on the routes. */
    boolean asksOfPortsLike(WriteOrder other) {
        return qos().vls().isSingle()
                && other.qos().vls().isSingle()
                && qos().policy().equals(other.qos().policy())
                && subnetPrefix == other.subnetPrefix
                && managementKey.equals(other.managementKey)
                && readableSwitches.equals(other.readableSwitches)
                && ports.equals(other.ports)
                && smSl == other.smSl
                && qos().vlLimit() == other.qos().vlLimit()
                && lids().equals(other.lids())
                && pKeys().enforcing().equals(other.pKeys().enforcing())
                && pKeys().tables().equals(other.pKeys().tables());
    }
}
