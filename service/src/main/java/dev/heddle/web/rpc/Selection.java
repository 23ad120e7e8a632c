package dev.heddle.web.rpc;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a filter of links names: whole nodes, and single links by either end.
 *
 * @param places ports, of which number 0 stands for its node
 */
record Selection(Set<PortId> places) {
    /** A filter that is not set admits all links. */
    boolean admits(Link link) {
        return places.isEmpty() || link.isAtAny(places);
    }

    Set<Guid> nodes() {
        return places.stream().map(PortId::node).collect(Collectors.toSet());
    }
}
