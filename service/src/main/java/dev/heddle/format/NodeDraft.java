package dev.heddle.format;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.model.topology.Hardware;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a topology file says of one node, before it is checked against what the file says of the others. */
final class NodeDraft {
    /** The address of an end port; the GUID is zero when the file gives none. */
    record Address(Guid guid, Lid lid, int lmc) {
        static final Address NONE = new Address(Guid.ZERO, Lid.UNASSIGNED, 0);
    }

    /** One end of a cable. The peer's GUID is zero when the line gives none. */
    record Cable(
            Place place,
            Address address,
            String peerName,
            int peerPort,
            Guid peerGuid,
            @Nullable LinkRate rate,
            int virtualLanes) {}

    final Place place;
    final String name;
    final NodeType type;
    final SortedMap<Integer, Cable> cables = new TreeMap<>();
    Guid guid = Guid.ZERO;
    String description;
    Hardware hardware = Hardware.UNKNOWN;
    int portCount;
    Address portZero = Address.NONE;
    boolean enhancedPortZero;

    /** @param name what other records call this node */
    NodeDraft(Place place, String name, NodeType type) {
        this.place = place;
        this.name = name;
        this.type = type;
        description = name;
    }

    void addCable(int port, Cable cable) {
        if (port > portCount) {
            throw cable.place().error(this + " has " + portCount + " ports, so no port " + port);
        }
        Cable earlier = cables.putIfAbsent(port, cable);
        if (earlier != null) {
            throw cable.place()
                    .error("port " + port + " of " + this + " is already listed on line "
                            + earlier.place().line());
        }
    }

    @Override
    public String toString() {
        return Place.quote(name);
    }
}
