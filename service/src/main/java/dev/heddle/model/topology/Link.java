package dev.heddle.model.topology;

/** A cable. Its ends are kept in order, so it is the same link from either side. */
public record Link(PortId a, PortId b) implements Comparable<Link> {

    public Link {
        if (a.compareTo(b) > 0) {
            PortId higher = a;
            a = b;
            b = higher;
        }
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
