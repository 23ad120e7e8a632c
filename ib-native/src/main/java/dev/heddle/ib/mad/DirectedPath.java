package dev.heddle.ib.mad;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ports by which an SMP leaves each node on its way from the local one. */
public final class DirectedPath {
    public static final int MAX_HOPS = 63;
    public static final DirectedPath LOCAL = new DirectedPath(new byte[0]);

    private final byte[] ports;

    DirectedPath(byte[] ports) {
        this.ports = ports;
    }

    public static DirectedPath of(int... ports) {
        DirectedPath path = LOCAL;
        for (int port : ports) {
            path = path.then(port);
        }
        return path;
    }

    public int hops() {
        return ports.length;
    }

    /** The port by which a hop leaves. Hops count from 1. */
    public int port(int hop) {
        return Byte.toUnsignedInt(ports[hop - 1]);
    }

    void copyTo(byte[] target, int start) {
        System.arraycopy(ports, 0, target, start, ports.length);
    }

    public boolean canExtend() {
        return hops() < MAX_HOPS;
    }

    /** The path to the neighbour behind a port of this path's last node. */
    public DirectedPath then(int port) {
        if (!canExtend() || port < 0 || port > 0xFF) {
            throw new IllegalArgumentException("directed route " + this + " cannot go on through port " + port);
        }
        byte[] longer = Arrays.copyOf(ports, ports.length + 1);
        longer[ports.length] = (byte) port;
        return new DirectedPath(longer);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DirectedPath path && Arrays.equals(ports, path.ports);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(ports);
    }

    /** As {@code smpquery -D} takes it, such as {@code 0,1,17}. */
    @Override
    public String toString() {
        return IntStream.rangeClosed(1, hops())
                .mapToObj(hop -> "," + port(hop))
                .collect(Collectors.joining("", "0", ""));
    }
}
