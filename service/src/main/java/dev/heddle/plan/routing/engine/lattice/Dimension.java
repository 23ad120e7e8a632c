package dev.heddle.plan.routing.engine.lattice;

/** One dimension of a lattice: how many switches stand in a row, and how they are joined. */
public record Dimension(Kind kind, int radix) {
    public static final Dimension PAIR = new Dimension(Kind.OPEN, 2);

    public enum Kind {
        /** Each to the next, as in a mesh. */
        OPEN,
        /** Each to the next and the last to the first, as in a torus. */
        RING,
        /** Each to every other, as in a HyperX. */
        COMPLETE
    }

    public Dimension {
        if (radix <= 2) {
            kind = Kind.OPEN;
        }
    }

    public boolean isRing() {
        return kind == Kind.RING;
    }

    public int distance(int from, int to) {
        int apart = Math.abs(from - to);
        return switch (kind) {
            case OPEN -> apart;
            case RING -> Math.min(apart, radix - apart);
            case COMPLETE -> Math.min(apart, 1);
        };
    }

    /**
     * Whether the shortest way between two places, in either direction, uses the link from the last place to the first.
     * Opposite places of a ring take turns, which evens out the load.
     */
    public boolean wraps(int from, int to) {
        int twiceApart = 2 * Math.abs(from - to);
        return isRing() && (twiceApart > radix || (twiceApart == radix && Math.min(from, to) % 2 == 1));
    }

    int degree() {
        return kind == Kind.COMPLETE ? radix - 1 : Math.min(2, radix - 1);
    }

    long links() {
        return kind == Kind.OPEN ? radix - 1 : (long) radix * degree() / 2;
    }
}
