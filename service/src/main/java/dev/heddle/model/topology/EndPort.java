package dev.heddle.model.topology;

import dev.heddle.ib.Guid;
import java.util.Set;

/** A port that sends and receives packets, and so has a GUID and a LID of its own. */
public record EndPort(Node node, Port port) {
    public Guid guid() {
        return port.guid();
    }

    /** Whether an operator's list names this port or its node. */
    public boolean isIn(Set<Guid> guids) {
        return guids.contains(guid()) || guids.contains(node.guid());
    }

    public PortId id() {
        return new PortId(node.guid(), port.number());
    }
}
