package dev.heddle.policy.qos;

import dev.heddle.ib.NodeType;
import java.util.Map;

/**
 * The QoS tables that the operator asks for, by the type of node that a port belongs to. Ports of a type that is left out
 * are not written to, unless the routing uses VLs. Such a routing also decides SL2VL itself.
 */
public record QosPolicy(Map<NodeType, QosTables> tables) {
    public static final QosPolicy NONE = new QosPolicy(Map.of());

    public QosPolicy {
        tables = Map.copyOf(tables);
    }
}
