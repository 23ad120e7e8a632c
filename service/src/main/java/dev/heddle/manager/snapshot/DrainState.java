package dev.heddle.manager.snapshot;

import dev.heddle.ib.Lid;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.drain.Drains;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How far the tables that the switches acknowledged follow a drain. */
public enum DrainState {
    /** Some table still uses a link that is to be avoided, or one that is adaptive or unconfirmed may. */
    DRAINING,
    DRAINED,
    /** It has yielded, because it is the only way to some host. */
    NEEDED,
    /** The link or switch is not in the fabric. */
    ABSENT;

    /** @param avoided the links that all drains together keep out of routing */
    public static DrainState of(Drain drain, Set<Link> avoided, Snapshot snapshot) {
        List<Link> links = Drains.linksOf(drain, snapshot.topology());
        if (links.isEmpty()) {
            return ABSENT;
        }
        if (links.stream()
                .filter(avoided::contains)
                .flatMap(link -> switchEnds(link, snapshot))
                .anyMatch(port -> isInUse(port, snapshot))) {
            return DRAINING;
        }
        // The link on which a drained switch hangs leads to hosts one way only.
        boolean joinsHosts = links.stream()
                .filter(link -> !avoided.contains(link))
                .anyMatch(link -> switchEnds(link, snapshot).allMatch(port -> leadsToAHost(port, snapshot)));
        if (joinsHosts) {
            return NEEDED;
        }
        Assessment assessment = snapshot.assessment();
        return assessment.adaptiveSwitches() > 0 || assessment.hasUnconfirmedTables() ? DRAINING : DRAINED;
    }

    private static Stream<PortId> switchEnds(Link link, Snapshot snapshot) {
        return Stream.of(link.a(), link.b())
                .filter(end -> snapshot.topology()
                        .node(end.node())
                        .filter(Node::isSwitch)
                        .isPresent());
    }

    private static boolean isInUse(PortId port, Snapshot snapshot) {
        return lidsThrough(port, snapshot).findAny().isPresent()
                || snapshot.fabric().node(port.node()).orElseThrow().asSwitch().mft().entries().values().stream()
                        .anyMatch(ports -> ports.contains(port.number()));
    }

    private static boolean leadsToAHost(PortId port, Snapshot snapshot) {
        return lidsThrough(port, snapshot)
                .mapToObj(lid -> snapshot.lids().portOf(new Lid(lid)).flatMap(snapshot.topology()::endPort))
                .flatMap(Optional::stream)
                .anyMatch(owner -> owner.node().isHost());
    }

    private static IntStream lidsThrough(PortId port, Snapshot snapshot) {
        LinearTable table = snapshot.fabric().lft(port.node());
        return IntStream.rangeClosed(1, table.top().value()).filter(lid -> table.port(lid) == port.number());
    }
}
