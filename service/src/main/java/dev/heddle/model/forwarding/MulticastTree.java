package dev.heddle.model.forwarding;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * How one MLID is forwarded. A switch copies a packet to every port of its set but the one by which it came. A
 * split fabric has a tree in each of its components.
 *
 * @param ports by the switch's node GUID
 * @param receivers the port GUIDs of the members that send and receive
 * @param sendOnly the port GUIDs of the members that only send
 */
public record MulticastTree(
        Lid mlid, int serviceLevel, Map<Guid, PortSet> ports, Set<Guid> receivers, Set<Guid> sendOnly) {
    public MulticastTree {
        ports = Collections.unmodifiableMap(new LinkedHashMap<>(ports));
        receivers = Collections.unmodifiableSet(new LinkedHashSet<>(receivers));
        sendOnly = Collections.unmodifiableSet(new LinkedHashSet<>(sendOnly));
    }

    public PortSet portsOf(Guid switchGuid) {
        return ports.getOrDefault(switchGuid, PortSet.EMPTY);
    }
}
