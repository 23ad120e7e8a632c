package dev.heddle.policy.qos;

import dev.heddle.ib.NodeType;
import java.util.Map;

/**
 * The QoS tables that the operator asks for, by the type of node that a port belongs to. Ports of a type that is left out
 * are not written to, unless the routing uses VLs. Such a routing also decides SL2VL itself.
 */
public record QosTablesByType(Map<NodeType, QosTables> tables) {
    public static final QosTablesByType NONE = new QosTablesByType(Map.of());

    public QosTablesByType {
        tables = Map.copyOf(tables);
    }
}
