package dev.heddle.model.topology;

import dev.heddle.ib.Guid;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which switch is behind each switch port, loopback cables included. Every port has a slot, a dense index under which
 * callers keep what else they know of it.
 */
public final class Adjacency {
    public static final int NONE = -1;

    /** A port, and the other end of its cable. */
    public interface CableEnd {
        int number();

        @Nullable
        PortId peer();
    }

    private final Map<Guid, Integer> indexes = new HashMap<>();
    private final int stride;
    private final int[] neighbours;

    /** @param ports of each switch, by ascending number */
    public Adjacency(List<Guid> switches, List<? extends List<? extends CableEnd>> ports) {
        int highestPort = 0;
        for (int sw = 0; sw < switches.size(); sw++) {
            List<? extends CableEnd> own = ports.get(sw);
            indexes.put(switches.get(sw), sw);
            highestPort = Math.max(highestPort, own.get(own.size() - 1).number());
        }
        stride = highestPort + 2;
        neighbours = new int[switches.size() * stride];
        for (int sw = 0; sw < switches.size(); sw++) {
            addCables(sw, ports.get(sw));
        }
    }

    private void addCables(int sw, List<? extends CableEnd> ports) {
        Arrays.fill(neighbours, sw * stride, (sw + 1) * stride, NONE);
        for (CableEnd port : ports) {
            PortId peer = port.peer();
            if (peer != null) {
                neighbours[slot(sw, port.number())] = indexOf(peer.node());
            }
        }
    }

    /** The index of the switch with this node GUID, or {@link #NONE}. */
    public int indexOf(Guid node) {
        return indexes.getOrDefault(node, NONE);
    }

    public int slotCount() {
        return neighbours.length;
    }

    /** An LFT may name any port, so all numbers above the highest share one slot, which has no cable. */
    public int slot(int sw, int port) {
        return sw * stride + Math.min(port, stride - 1);
    }

    /** The switch behind this port, or {@link #NONE}. */
    public int neighbour(int sw, int port) {
        return neighbours[slot(sw, port)];
    }
}
