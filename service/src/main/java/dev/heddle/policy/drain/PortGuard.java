package dev.heddle.policy.drain;

import static dev.heddle.util.change.RefusedException.Reason.NOT_ALLOWED;

import dev.heddle.analysis.Isolation;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.util.change.RefusedException;
import java.util.Set;

/** Keeps an operator from taking down a link that the manager needs, or one that it could not bring up again. */
public final class PortGuard {
    private PortGuard() {}

    /** The switch port that controls the named port's link. An adapter's own port, once disabled, is out of reach. */
    public static PortId switchPort(PortId named, Topology topology) {
        if (named.number() == 0) {
            throw new RefusedException(NOT_ALLOWED, "port 0 is the switch itself, and has no link");
        }
        if (isSwitch(named, topology)) {
            return named;
        }
        PortId peer = topology.peerOf(named);
        if (peer == null || !isSwitch(peer, topology)) {
            throw new RefusedException(NOT_ALLOWED, named + " has no link to a switch; name the switch's port");
        }
        return peer;
    }

    /**
     * Who is cut off while the link of a switch port is down.
     *
     * @throws RefusedException if the manager is, or if it could no longer reach that port
     */
    public static Isolation checkDown(PortId port, Topology topology, PortId manager) {
        PortId peer = topology.peerOf(port);
        Topology after = peer == null ? topology : topology.without(Set.of(new Link(port, peer)), Set.of());
        Isolation lost = Isolation.of(topology, after, manager);
        if (lost.manager()) {
            throw new RefusedException(NOT_ALLOWED, "it would cut the manager off from the fabric");
        }
        if (lost.switches().contains(port.node())) {
            throw new RefusedException(
                    NOT_ALLOWED,
                    "it would cut the manager off from this port's switch; name the other end, " + peer + ", instead");
        }
        return lost;
    }

    private static boolean isSwitch(PortId port, Topology topology) {
        return topology.node(port.node()).filter(Node::isSwitch).isPresent();
    }
}
