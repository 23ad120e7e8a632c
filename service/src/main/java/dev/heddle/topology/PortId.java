package dev.heddle.topology;

import dev.heddle.ib.Guid;

/** A physical port: its node and its number there. A switch's own end port is number 0. */
public record PortId(Guid node, int number) implements Comparable<PortId> {
    @Override
    public int compareTo(PortId other) {
        int order = node.compareTo(other.node);
        return order != 0 ? order : Integer.compare(number, other.number);
    }

    @Override
    public String toString() {
        return node + "[" + number + "]";
    }
}
