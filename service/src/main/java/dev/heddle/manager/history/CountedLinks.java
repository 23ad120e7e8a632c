package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The links whose error counters have been read, which tells a link that showed zero from one that nobody has read.
 * Each is stored with the node at its first end, and so after its counts. Writers hold the lock of their
 * {@link FabricRecord}.
 */
final class CountedLinks {
    private final Set<Link> counted = ConcurrentHashMap.newKeySet();
    private final LinkRecords links;
    private final Set<Guid> unsavedNodes;

    CountedLinks(LinkRecords links, Set<Guid> unsavedNodes) {
        this.links = links;
        this.unsavedNodes = unsavedNodes;
    }

    Optional<ErrorCounts> of(Link link) {
        return Optional.of(links.of(link).counts()).filter(counts -> counts.known() && counted.contains(link));
    }

    void put(Link link, ErrorCounts counts, Instant now) {
        if (counts.known() ? counted.add(link) : counted.remove(link)) {
            unsavedNodes.add(link.a().node());
            links.put(links.of(link).counting(counts));
        } else {
            links.count(link, counts, now);
        }
    }

    void replaceBy(List<SeenNode> stored) {
        counted.clear();
        stored.forEach(seen -> beginningAt(seen.node())
                .filter(link -> seen.countedPorts().contains(link.a().number()))
                .forEach(counted::add));
    }

    Set<Integer> portsOf(Node node) {
        return beginningAt(node)
                .filter(counted::contains)
                .map(link -> link.a().number())
                .collect(Collectors.toUnmodifiableSet());
    }

    private static Stream<Link> beginningAt(Node node) {
        return node.links().stream().filter(link -> link.a().node().equals(node.guid()));
    }
}
