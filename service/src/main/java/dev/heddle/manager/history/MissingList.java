package dev.heddle.manager.history;

import com.google.common.collect.Maps;
import dev.heddle.ib.Guid;
import dev.heddle.manager.history.Episode.Kind;
import dev.heddle.manager.history.Missing.MissingLink;
import dev.heddle.manager.history.Missing.MissingNode;
import dev.heddle.manager.history.Missing.State;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Works out what is {@link Missing}, and which of it is lost. A standby's own view may be a minute older than the record. */
record MissingList(FabricRecord fabric, Topology present, ExpectedFaults expected) {
    Missing all() {
        List<MissingNode> nodes = fabric.missing().all().stream()
                .filter(seen -> !seen.node().isAggregationNode())
                .map(this::describe)
                .sorted(Comparator.comparing(missing -> missing.node().guid()))
                .toList();
        Map<Guid, MissingNode> byGuid =
                Maps.uniqueIndex(nodes, missing -> missing.node().guid());
        return new Missing(
                nodes,
                fabric.links().missing().stream()
                        .filter(this::isCable)
                        .sorted()
                        .flatMap(link -> fabric.links().of(link).current(Kind.DOWN).stream()
                                .map(down -> describe(link, down.start(), byGuid)))
                        .toList());
    }

    private boolean isCable(Link link) {
        return ends(link)
                .noneMatch(end -> fabric.lastSeen(end.node())
                        .filter(Node::isAggregationNode)
                        .isPresent());
    }

    private MissingNode describe(SeenNode seen) {
        List<Link> links = seen.node().links();
        boolean replaced = 2 * links.stream().filter(this::isReplaced).count() > links.size();
        return new MissingNode(
                seen.node(),
                Objects.requireNonNull(seen.missingSince()),
                replaced ? State.REPLACED : expected.of(seen.node()));
    }

    private MissingLink describe(Link link, Instant since, Map<Guid, MissingNode> nodes) {
        boolean replaced = isReplaced(link)
                || ends(link)
                        .map(end -> nodes.get(end.node()))
                        .anyMatch(node -> node != null && node.state() == State.REPLACED);
        return new MissingLink(
                link,
                since,
                replaced ? State.REPLACED : expected.of(link),
                ends(link).noneMatch(end -> nodes.containsKey(end.node())));
    }

    private boolean isReplaced(Link link) {
        return !present.has(link) && ends(link).anyMatch(end -> present.peerOf(end) != null);
    }

    private static Stream<PortId> ends(Link link) {
        return Stream.of(link.a(), link.b());
    }
}
