package dev.heddle.manager.sweep.program;

import dev.heddle.model.lid.LidMap;
import dev.heddle.plan.SubnetPlan;
import dev.heddle.plan.keys.KeyFence;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.qos.QosPlan;

/** A verified plan, with what else it takes to write it. */
public record WriteOrder(SubnetPlan plan, KeyFence keyFence, long subnetPrefix, ManagementKey managementKey) {

    LidMap lids() { return plan.forwarding().lids(); }

    PKeyPlan pKeys() { return plan.pKeys(); }

    QosPlan qos() { return plan.qos(); }

    /** Whether both want the same PortInfo and P_Keys of every port. On several VLs, PortInfo depends on the routes. */
    boolean asksOfPortsLike(WriteOrder other) {
        return qos().vls().isSingle()
                && other.qos().vls().isSingle()
                && qos().policy().equals(other.qos().policy())
                && subnetPrefix == other.subnetPrefix
                && managementKey.equals(other.managementKey)
                && lids().equals(other.lids())
                && pKeys().enforcing().equals(other.pKeys().enforcing())
                && pKeys().tables().equals(other.pKeys().tables());
    }
}
