package dev.heddle.model.topology;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import org.jspecify.annotations.Nullable;

/**
 * A port as it was found.
 *
 * @param guid all ports of a switch carry the GUID of its port 0
 * @param lid the base LID that an end port had; unassigned on a switch's external ports
 * @param virtualLanes how many data VLs the port can run, from 1 to 15
 * @param peer the other end of its cable
 */
public record Port(
        int number,
        Guid guid,
        Lid lid,
        int lmc,
        Mtu mtuCap,
        int virtualLanes,
        LinkWidth width,
        LinkSpeed speed,
        @Nullable PortId peer)
        implements Adjacency.CableEnd {

    public Rate rate() {
        return Rate.of(width, speed);
    }

    /** What the link carries in each direction, after its line code. */
    public double dataGbps() {
        return width.lanes() * speed.dataGbps();
    }

    public Port withPeer(@Nullable PortId newPeer) {
        return new Port(number, guid, lid, lmc, mtuCap, virtualLanes, width, speed, newPeer);
    }
}
