package dev.heddle.model.topology;

import dev.heddle.ib.Guid;
import org.jspecify.annotations.Nullable;

/** A physical port: its node and its number there. A switch's own end port is number 0. */
public record PortId(Guid node, int number) implements Comparable<PortId> {
    @Override
    public int compareTo(PortId other) {
        int order = node.compareTo(other.node);
        return order != 0 ? order : Integer.compare(number, other.number);
    }

    /** A record's generated equals is slow until it has been compiled, and sweeps look up many ports. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PortId that && number == that.number && node.equals(that.node);
    }

    @Override
    public int hashCode() {
        return 31 * node.hashCode() + number;
    }

    @Override
    public String toString() {
        return node + "[" + number + "]";
    }
}
