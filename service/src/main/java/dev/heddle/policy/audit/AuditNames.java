package dev.heddle.policy.audit;

import com.google.common.base.Ascii;
import dev.heddle.format.export.HostList;
import dev.heddle.ib.Guid;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names for an entry that is read long after, when only its words are left.
 *
 * @param lastSeen the node that has, or last had, a node or port GUID
 */
public record AuditNames(Function<Guid, Optional<Node>> lastSeen) {
    private static final int MAX_LIST_LENGTH = 1000;

    /** The description without what a managed switch adds, or else the GUID. */
    public String node(Guid guid) {
        return lastSeen.apply(guid)
                .map(node -> Labels.shorten(node.description()))
                .filter(name -> !name.isEmpty())
                .orElse(guid.toString());
    }

    /** Such as {@code leaf01[33]}. Port 0 is named as its node. */
    public String port(PortId port) {
        return node(port.node()) + (port.number() == 0 ? "" : "[" + port.number() + "]");
    }

    public String link(Link link) {
        return port(link.a()) + " - " + port(link.b());
    }

    /** The link that is, or last was, at a port. */
    public Optional<Link> linkAt(PortId end) {
        return lastSeen.apply(end.node())
                .flatMap(node -> node.port(end.number()))
                .map(Port::peer)
                .map(peer -> new Link(end, peer));
    }

    /** The hosts that have these port GUIDs, as Slurm lists them. A port that was never seen stands for itself. */
    public String hosts(Collection<Guid> ports) {
        Set<String> named = new HashSet<>();
        Set<String> others = new TreeSet<>();
        for (Guid port : ports) {
            lastSeen.apply(port)
                    .filter(node ->
                            !node.hasFactoryDescription() && !node.shortName().isEmpty())
                    .ifPresentOrElse(node -> named.add(node.shortName()), () -> others.add(port.toString()));
        }
        Stream<String> lists = named.isEmpty() ? Stream.empty() : Stream.of(HostList.of(named));
        return Ascii.truncate(
                Stream.concat(lists, others.stream()).collect(Collectors.joining(",")), MAX_LIST_LENGTH, "...");
    }

    /** The end ports that have these GUIDs, as far as they have been seen. */
    public Subject endPorts(Collection<Guid> ports) {
        return Subject.of(ports.stream()
                .flatMap(guid -> lastSeen.apply(guid).stream()
                        .flatMap(node -> node.endPorts().stream()
                                .filter(port -> port.guid().equals(guid))
                                .map(port -> new PortId(node.guid(), port.number()))))
                .toList());
    }
}
