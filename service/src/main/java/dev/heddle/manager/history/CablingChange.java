package dev.heddle.manager.history;

import java.util.ArrayList;
import dev.heddle.model.topology.Link;
import java.util.List;
import dev.heddle.model.topology.Node;
import java.util.Objects;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;

/** How the nodes and links of a fabric differ from those that were known. */
record CablingChange(
        List<Link> down, List<Node> gone, List<Node> appeared, List<Link> up, List<Retraining> retrained) {
    record Retraining(Link link, LinkMode before, LinkMode now) {}

    static CablingChange none() {
        return new CablingChange(
                new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    static boolean isIn(Link link, Topology topology) {
        return link.b().equals(topology.peerOf(link.a()));
    }
}
