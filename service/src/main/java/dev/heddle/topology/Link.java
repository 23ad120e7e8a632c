package dev.heddle.topology;

import java.util.Comparator;

/** A cable. Its ends are kept in order, so it is the same link from either side. */
public record Link(PortId a, PortId b) implements Comparable<Link> {
    private static final Comparator<Link> ORDER = Comparator.comparing(Link::a).thenComparing(Link::b);

    public Link {
        if (a.compareTo(b) > 0) {
            PortId higher = a;
            a = b;
            b = higher;
        }
    }

    @Override
    public int compareTo(Link other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return a + " - " + b;
    }
}
