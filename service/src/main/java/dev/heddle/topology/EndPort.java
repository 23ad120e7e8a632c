package dev.heddle.topology;

import dev.heddle.ib.Guid;

/** A port that sends and receives packets, and so has a GUID and a LID of its own. */
public record EndPort(Node node, Port port) {
    public Guid guid() {
        return port.guid();
    }

    public PortId id() {
        return new PortId(node.guid(), port.number());
    }
}
