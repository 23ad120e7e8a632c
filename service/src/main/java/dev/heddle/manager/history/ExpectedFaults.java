package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.history.Missing.State;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import java.util.Comparator;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tells the faults that an operator has announced, by a drain or an acknowledgement, from the others.
 *
 * @param drained the places of drains, in which port 0 stands for a whole switch
 */
public record ExpectedFaults(
        Set<PortId> drained, Predicate<Link> acknowledgedLinks, Predicate<Guid> acknowledgedNodes) {
    public State of(Link link) {
        boolean isDrained = link.isAtAny(drained);
        return isDrained ? State.DRAINED : acknowledgedLinks.test(link) ? State.ACKNOWLEDGED : State.LOST;
    }

    public boolean covers(Link link) {
        return of(link) != State.LOST;
    }

    /** A node is also expected to go with the last of its links. */
    public State of(Node node) {
        if (drained.contains(new PortId(node.guid(), 0))) {
            return State.DRAINED;
        }
        if (acknowledgedNodes.test(node.guid())) {
            return State.ACKNOWLEDGED;
        }
        return node.links().stream()
                .map(this::of)
                .min(Comparator.naturalOrder())
                .orElse(State.LOST);
    }
}
