package dev.heddle.manager.history;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.AuditEntry;
import dev.heddle.policy.audit.AuditNames;
import dev.heddle.policy.audit.Subject;
import dev.heddle.util.text.Counted;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What has been in the fabric and is not now. It stays here until it returns or an operator forgets it.
 *
 * @param nodes switches and adapters, by GUID. An aggregation node is part of its switch.
 * @param links in order, with those of missing nodes
 */
public record Missing(List<MissingNode> nodes, List<MissingLink> links) {
    /** Only what is {@link #LOST} is a problem, and pages. */
    public enum State {
        LOST,
        /** It is under a drain, or was reached only over drained links. */
        DRAINED,
        ACKNOWLEDGED,
        /** Something else is plugged into its place. */
        REPLACED
    }

    /** @param node as it was last seen, so its ports' peers are its last place */
    public record MissingNode(Node node, Instant since, State state) {}

    /** @param alone whether both its nodes are in the fabric, so that the cable itself is what is missing */
    public record MissingLink(Link link, Instant since, State state, boolean alone) {}

    /** These nodes with their links, and the links at these ports. */
    public Missing only(Set<Guid> chosenNodes, Set<PortId> ends) {
        return new Missing(
                nodes.stream()
                        .filter(missing -> chosenNodes.contains(missing.node().guid()))
                        .toList(),
                links.stream()
                        .filter(missing -> Stream.of(
                                        missing.link().a(), missing.link().b())
                                .anyMatch(end -> ends.contains(end) || chosenNodes.contains(end.node())))
                        .toList());
    }

    /** The audit entry of forgetting all this. The links of a node go without saying. */
    AuditEntry forgotten(AuditNames names) {
        Set<Guid> gone = nodes.stream().map(missing -> missing.node().guid()).collect(Collectors.toSet());
        List<Link> others = links.stream()
                .map(MissingLink::link)
                .filter(link -> !gone.contains(link.a().node())
                        && !gone.contains(link.b().node()))
                .toList();
        String what = Stream.concat(
                        nodes.stream().map(missing -> names.node(missing.node().guid())),
                        others.stream().map(names::link))
                .collect(Collectors.joining(", "));
        return new AuditEntry(
                "forgot " + Counted.of(nodes.size(), "missing node") + " and " + Counted.of(links.size(), "link") + ": "
                        + what,
                Subject.of(Stream.concat(
                                nodes.stream()
                                        .map(missing ->
                                                new PortId(missing.node().guid(), 0)),
                                links.stream()
                                        .flatMap(missing -> Stream.of(
                                                missing.link().a(),
                                                missing.link().b())))
                        .toList()));
    }
}
