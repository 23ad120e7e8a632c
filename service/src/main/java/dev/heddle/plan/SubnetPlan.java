package dev.heddle.plan;

import dev.heddle.model.fabric.Fabric;
import dev.heddle.plan.keys.PKeyPlan;
import dev.heddle.plan.qos.QosPlan;
import dev.heddle.policy.qos.QosRules;
import org.jspecify.annotations.Nullable;

/**
 * All that a sweep writes to the fabric.
 *
 * @param forwarding the LIDs, LFTs and MFTs
 * @param served a fabric whose end ports are known to hold these LIDs and P_Keys, if there is one
 */
public record SubnetPlan(
        SubnetPolicy policy,
        Plan forwarding,
        PKeyPlan pKeys,
        QosPlan qos,
        @Nullable Fabric served) {

    /** The rules that this plan is proved for. */
    public QosRules qosRules() {
        return policy.routes().qosRules();
    }

    public SubnetPlan withServed(@Nullable Fabric fabric) {
        return new SubnetPlan(policy, forwarding, pKeys, qos, fabric);
    }
}
