package dev.heddle.manager.sweep.discover;

import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import java.util.Optional;

/** The answer to a NodeInfo that was sent out through a port. */
record Sighting(PortId from, NodeInfo seen) {
    /** The port at which the request arrived. */
    PortId to() {
        return new PortId(seen.nodeGuid(), seen.localPortNum());
    }

    /** Why the answer cannot be true. */
    Optional<String> flaw() {
        return flaw(seen)
                .or(() -> Optional.of("it says that the cable enters its port 0")
                        .filter(reason -> seen.localPortNum() == 0));
    }

    static Optional<String> flaw(NodeInfo node) {
        if (NodeType.ofCode(node.get(NodeInfo.NODE_TYPE)).isEmpty()) {
            return Optional.of("its node type is " + node.get(NodeInfo.NODE_TYPE));
        }
        if (node.nodeGuid().isZero() || node.portGuid().isZero()) {
            return Optional.of("its node or port GUID is zero");
        }
        int firstPort = node.nodeType() == NodeType.SWITCH ? 0 : 1;
        if (node.numPorts() > Node.MAX_PORTS
                || node.localPortNum() < firstPort
                || node.localPortNum() > node.numPorts()) {
            return Optional.of("it answers from port " + node.localPortNum() + " of " + node.numPorts());
        }
        return Optional.empty();
    }
}
