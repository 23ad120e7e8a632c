package dev.heddle.policy.audit;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortId;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** An immutable list of ports in nine bytes each, since a history holds every port of each job and tenant. */
final class PackedPorts extends AbstractList<PortId> implements RandomAccess {
    private final long[] nodes;
    private final byte[] numbers;

    private PackedPorts(List<PortId> ports) {
        nodes = new long[ports.size()];
        numbers = new byte[nodes.length];
        int i = 0;
        for (PortId port : ports) {
            nodes[i] = port.node().value();
            numbers[i++] = (byte) port.number();
        }
    }

    static List<PortId> copyOf(List<PortId> ports) {
        return ports.isEmpty() ? List.of() : ports instanceof PackedPorts ? ports : new PackedPorts(ports);
    }

    @Override
    public PortId get(int index) {
        return new PortId(new Guid(nodes[index]), Byte.toUnsignedInt(numbers[index]));
    }

    @Override
    public int size() {
        return nodes.length;
    }
}
