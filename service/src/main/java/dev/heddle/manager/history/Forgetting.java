package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.manager.history.Missing.MissingLink;
import dev.heddle.manager.history.Missing.MissingNode;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The one change that an operator makes to the history. Unlike the rest, it is stored before it takes effect. */
record Forgetting(
        History.Host host,
        HistoryStore store,
        FabricRecord fabric,
        FabricSync fabricSync,
        HistoryWriter writer,
        AuditTrail audit) {
    void forget(Missing chosen, AuditEntry what, String actor) {
        if (host.databaseAnswers() && !fabricSync.isReconciled()) {
            writer.awaitStep();
        }
        if (!host.databaseAnswers() || !fabricSync.isReconciled()) {
            throw new StoreException("nothing was changed: the database is away, or has yet to be read");
        }
        Set<Guid> nodes = withAggregationNodes(chosen.nodes());
        Set<Link> links = Stream.concat(
                        chosen.links().stream().map(MissingLink::link),
                        fabric.links().all().stream()
                                .map(LinkHistory::link)
                                .filter(link -> nodes.contains(link.a().node())
                                        || nodes.contains(link.b().node())))
                .collect(Collectors.toSet());
        try {
            audit.record(what, actor, entry -> {
                store.write(new HistoryStore.Batch(
                        host.events().manager(),
                        List.of(),
                        Map.of(),
                        links.stream().map(LinkHistory::of).toList(),
                        List.of(),
                        List.copyOf(nodes),
                        List.of(entry)));
                fabric.forget(nodes, links);
            });
        } catch (UnknownOutcomeException e) {
            fabricSync.invalidate();
            throw e;
        }
    }

    private Set<Guid> withAggregationNodes(List<MissingNode> chosen) {
        Set<Guid> nodes = chosen.stream().map(missing -> missing.node().guid()).collect(Collectors.toSet());
        Stream<Guid> inside = fabric.missing().all().stream()
                .map(SeenNode::node)
                .filter(node -> node.isAggregationNode()
                        && node.ports().stream()
                                .map(Port::peer)
                                .anyMatch(peer -> peer != null && nodes.contains(peer.node())))
                .map(Node::guid);
        return Stream.concat(nodes.stream(), inside).collect(Collectors.toSet());
    }
}
