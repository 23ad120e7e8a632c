package dev.heddle.model.topology;

import java.util.Set;
import java.util.stream.Stream;

/** A cable. Its ends are kept in order, so it is the same link from either side. */
public record Link(PortId a, PortId b) implements Comparable<Link> {

    public Link {
        if (a.compareTo(b) > 0) {
            PortId higher = a;
            a = b;
            b = higher;
        }
    }

    /** Whether an end is among these places, in which port 0 stands for all ports of its node. */
    public boolean isAtAny(Set<PortId> places) {
        return Stream.of(a, b).anyMatch(end -> places.contains(end) || places.contains(new PortId(end.node(), 0)));
    }

    @Override
    public int compareTo(Link other) {
        int order = a.compareTo(other.a);
        return order != 0 ? order : b.compareTo(other.b);
    }

    @Override
    public String toString() {
        return a + " - " + b;
    }
}
