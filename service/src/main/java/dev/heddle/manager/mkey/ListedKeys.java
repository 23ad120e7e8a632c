package dev.heddle.manager.mkey;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.PortAddress;
import java.util.Map;

/** The M_Keys that another manager gave to ports, and the cables as it knew them. */
public record ListedKeys(Map<Guid, Long> byPort, Map<PortAddress, PortAddress> neighbors) {
    public static final ListedKeys NONE = new ListedKeys(Map.of(), Map.of());

    public boolean isEmpty() {
        return byPort.isEmpty();
    }

    @Override
    public String toString() {
        return "the M_Keys of " + byPort.size() + " ports";
    }
}
