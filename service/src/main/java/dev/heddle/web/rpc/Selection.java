package dev.heddle.web.rpc;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a filter of links names: whole nodes, and single links by either end.
 *
 * @param places ports, of which number 0 stands for its node
 */
record Selection(Set<PortId> places) {
    /** A filter that is not set admits all links. */
    boolean admits(Link link) {
        return places.isEmpty()
                || Stream.of(link.a(), link.b())
                        .anyMatch(end -> places.contains(end) || places.contains(new PortId(end.node(), 0)));
    }

    Set<Guid> nodes() {
        return places.stream().map(PortId::node).collect(Collectors.toSet());
    }
}
