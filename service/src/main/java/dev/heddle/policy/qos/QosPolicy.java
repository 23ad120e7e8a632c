package dev.heddle.policy.qos;

import dev.heddle.ib.NodeType;
import java.util.Map;

/**
 * The QoS tables that the operator asks for, by the type of node that a port belongs to. Ports of a type that is left out
 * are not written to, unless the routing uses VLs. Such a routing also decides SL2VL itself.
 */
public record QosPolicy(Map<NodeType, QosTables> tables) {
    public static final QosPolicy NONE = new QosPolicy(Map.of());

    private static final int DISCARDING_VL = 15;

    public QosPolicy {
        tables = Map.copyOf(tables);
    }

    /** Whether the operator asks for any kind of port to discard this SL. */
    public boolean discards(int sl) {
        return tables.values().stream().anyMatch(kind -> kind.slToVl().get(sl) == DISCARDING_VL);
    }
}
