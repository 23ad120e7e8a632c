package dev.heddle.manager.sweep.schedule;

import com.google.common.collect.Comparators;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** What a sweep found changed, and what it changed. A link that went down and came back is in both lists. */
public record Changes(
        Sample<Guid> nodesAdded,
        Sample<Guid> nodesRemoved,
        Sample<Link> linksAdded,
        Sample<Link> linksRemoved,
        int lidsAssigned,
        int lftEntries,
        int mftBlocks) {
    public static final Changes NONE = between(Topology.EMPTY, Topology.EMPTY, Set.of());

    /** A count with its first few items, so that a history of sweeps stays small on any fabric. */
    public record Sample<T>(int count, List<T> first) {
        public static final int MAX = 100;

        static <T> Sample<T> of(Collection<T> items) {
            return new Sample<>(items.size(), items.stream().limit(MAX).toList());
        }
    }

    /** @param interrupted the links that were down at some time in between */
    public static Changes between(Topology before, Topology after, Set<Link> interrupted) {
        List<Node> newer = after.nodesUnlike(before);
        List<Node> older = before.nodesUnlike(after);
        return new Changes(
                absent(newer, before),
                absent(older, after),
                linksOnlyIn(after, newer, before, interrupted),
                linksOnlyIn(before, older, after, interrupted),
                0,
                0,
                0);
    }

    private static Sample<Guid> absent(List<Node> nodes, Topology other) {
        return Sample.of(nodes.stream()
                .map(Node::guid)
                .filter(guid -> other.node(guid).isEmpty())
                .toList());
    }

    private static Sample<Link> linksOnlyIn(Topology one, List<Node> differing, Topology other, Set<Link> interrupted) {
        Set<Link> links = new HashSet<>(interrupted);
        links.removeIf(link -> !link.b().equals(one.peerOf(link.a())));
        for (Node node : differing) {
            for (Port port : node.ports()) {
                PortId end = new PortId(node.guid(), port.number());
                PortId peer = port.peer();
                if (peer != null && end.compareTo(peer) < 0 && !peer.equals(other.peerOf(end))) {
                    links.add(new Link(end, peer));
                }
            }
        }
        return new Sample<>(
                links.size(), links.stream().collect(Comparators.least(Sample.MAX, Comparator.<Link>naturalOrder())));
    }

    public Changes withWrites(int lids, int entries, int blocks) {
        return new Changes(nodesAdded, nodesRemoved, linksAdded, linksRemoved, lids, entries, blocks);
    }

    /** The items that its samples hold. */
    public int sampled() {
        return Stream.of(nodesAdded, nodesRemoved, linksAdded, linksRemoved)
                .mapToInt(sample -> sample.first().size())
                .sum();
    }

    public boolean inCabling() {
        return nodesAdded.count() + nodesRemoved.count() + linksAdded.count() + linksRemoved.count() > 0;
    }
}
