package dev.heddle.analysis;

import dev.heddle.ib.Mtu;
import dev.heddle.ib.Rate;
import dev.heddle.model.topology.PortId;
import java.util.List;

/**
 * A packet's way through the fabric.
 *
 * @param hops the cables that it crosses; of a loop, one round
 * @param end the port that took the packet, or the one without a cable that it was sent to, or the one by which it
 *     entered a switch that has no entry or that it had passed before
 */
public record PathTrace(PathSummary summary, List<Hop> hops, PortId end) {
    public record Hop(PortId from, PortId to, int vl, Mtu mtu, Rate rate) {}

    public PathTrace {
        hops = List.copyOf(hops);
    }
}
