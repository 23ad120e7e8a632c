package dev.heddle.model.forwarding;

import dev.heddle.ib.mad.MftBlock;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of one switch's port numbers: a multicast forwarding entry. */
public final class PortSet {
    public static final int PORTS_PER_MASK = MftBlock.PORTS_PER_POSITION;
    public static final PortSet EMPTY = new PortSet(new BitSet());

    private final BitSet ports;

    private PortSet(BitSet ports) {
        this.ports = ports;
    }

    public static PortSet of(BitSet ports) {
        return new PortSet((BitSet) ports.clone());
    }

    public boolean contains(int port) {
        return ports.get(port);
    }

    public boolean isEmpty() {
        return ports.isEmpty();
    }

    /** The port numbers, ascending. */
    public IntStream stream() {
        return ports.stream();
    }

    public PortSet union(PortSet other) {
        BitSet result = (BitSet) ports.clone();
        result.or(other.ports);
        return new PortSet(result);
    }

    public PortSet intersection(PortSet other) {
        BitSet result = (BitSet) ports.clone();
        result.and(other.ports);
        return new PortSet(result);
    }

    /** The 16 ports of one position in an MFT block. */
    public int mask(int position) {
        int mask = 0;
        for (int bit = 0; bit < PORTS_PER_MASK; bit++) {
            mask |= ports.get(position * PORTS_PER_MASK + bit) ? 1 << bit : 0;
        }
        return mask;
    }

    public PortSet withMask(int position, int mask) {
        BitSet result = (BitSet) ports.clone();
        for (int bit = 0; bit < PORTS_PER_MASK; bit++) {
            result.set(position * PORTS_PER_MASK + bit, (mask >>> bit & 1) != 0);
        }
        return new PortSet(result);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PortSet set && ports.equals(set.ports);
    }

    @Override
    public int hashCode() {
        return ports.hashCode();
    }

    @Override
    public String toString() {
        return ports.toString();
    }
}
