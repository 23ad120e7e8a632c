package dev.heddle.manager.sweep;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.multicast.RootMeasure;
import dev.heddle.policy.port.PortPolicy;
import dev.heddle.policy.qos.QosTablesByType;
import java.util.Map;

/**
 * What the operator wants a master to make of the fabric.
 *
 * @param nodeNames by node GUID, names that stand in for the nodes' own descriptions
 */
public record SweepSettings(
        RoutingPolicy routing,
        RootMeasure rootMeasure,
        QosTablesByType qos,
        long subnetPrefix,
        ManagementKey managementKey,
        Map<Guid, String> nodeNames,
        PortPolicy ports) {
    public static final SweepSettings DEFAULT = new SweepSettings(
            RoutingPolicy.DEFAULT,
            RootMeasure.MAX_HOPS,
            QosTablesByType.NONE,
            Gid.DEFAULT_PREFIX,
            ManagementKey.NONE,
            Map.of(),
            PortPolicy.DEFAULT);

    /** Routes cannot take up VLs through another manager's SL2VL tables. */
    public RoutingPolicy routingInForce(boolean keepsQos) {
        return keepsQos ? routing.withMaxVls(1) : routing;
    }

    public SweepSettings withRouting(RoutingPolicy policy) {
        return new SweepSettings(policy, rootMeasure, qos, subnetPrefix, managementKey, nodeNames, ports);
    }

    public SweepSettings withPorts(PortPolicy policy) {
        return new SweepSettings(routing, rootMeasure, qos, subnetPrefix, managementKey, nodeNames, policy);
    }

    public SweepSettings withManagementKey(ManagementKey key) {
        return new SweepSettings(routing, rootMeasure, qos, subnetPrefix, key, nodeNames, ports);
    }
}
