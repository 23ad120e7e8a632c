package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;

import dev.heddle.ib.Guid;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads one name at a time, and blames a field for one that fits nothing, or too much. */
record NameResolver(NodeIndex index, Absences absences) {
    private static final int CANDIDATES_SHOWN = 16;

    /** Knows the nodes that have left the fabric. */
    @FunctionalInterface
    interface Absences {
        Absences NONE = name -> Optional.empty();

        /** That what has this name is missing, and since when; empty if no such thing was ever seen. */
        Optional<String> explain(String name);
    }

    /** Whether something has this name or had it, or several things. */
    boolean exists(String text) {
        String name = text.strip();
        return !index.find(name).isEmpty()
                || isPort(name)
                || NameSyntax.ends(name)
                        .filter(ends -> isPort(ends.a()) && isPort(ends.b()))
                        .isPresent()
                || absences.explain(name).isPresent();
    }

    /** Whether the name is that of a port or link, and not of whole nodes. */
    boolean namesLink(String field, String text) {
        return numberedPort(field, firstEnd(text))
                .filter(port -> port.number() > 0)
                .isPresent();
    }

    /** The port of a name that {@link #namesLink}, and otherwise port 0 of each node in its {@link #group}. */
    List<PortId> places(String field, String text) {
        return namesLink(field, text)
                ? List.of(port(field, firstEnd(text)))
                : group(field, text).stream()
                        .map(node -> new PortId(node.guid(), 0))
                        .toList();
    }

    private String firstEnd(String text) {
        String name = text.strip();
        return NameSyntax.ends(name)
                .filter(ends -> isPort(ends.a()) && isPort(ends.b()))
                .map(NameSyntax.Ends::a)
                .orElse(name);
    }

    Node node(String field, String text) {
        return numberedPort(field, text.strip())
                .flatMap(port -> topology().node(port.node()))
                .orElseGet(() -> onlyNode(field, text));
    }

    /** One node, host or director. Unrelated nodes that share a description are ambiguous. */
    List<Node> group(String field, String text) {
        String name = text.strip();
        if (numberedPort(field, name).isPresent()) {
            return List.of(node(field, name));
        }
        List<Node> nodes = fitting(field, name);
        if (!NodeIndex.belongTogether(nodes, name)) {
            throw ambiguous(field, text, nodes, NameResolver::describe, this::label);
        }
        // Some adapters of a host may have come up before it knew its domain.
        return nodes.get(0).isHost() && !index.isDescription(name)
                ? distinct(Stream.concat(
                        nodes.stream(), scheduledHost(field, name).stream().map(EndPort::node)))
                : nodes;
    }

    /** The ports of a host as a scheduler names it; none if there is no such host. */
    List<EndPort> scheduledHost(String field, String name) {
        try {
            return index.isAddress(name) ? List.of() : index.jobHosts().portsOf(name);
        } catch (IllegalArgumentException inSeveralDomains) {
            List<String> withDomains = topology().nodes().stream()
                    .filter(node -> node.isHost() && node.shortHostName().equalsIgnoreCase(name.strip()))
                    .map(node -> Labels.key(node.hostName()))
                    .filter(host -> host.contains("."))
                    .distinct()
                    .toList();
            throw Errors.ambiguous(field, String.valueOf(inSeveralDomains.getMessage()), withDomains);
        }
    }

    EndPort endPort(String field, String text) {
        return only(field, text, fittingPorts(field, text), NameResolver::describe, this::label);
    }

    /** One end port, or all of one node's or one host's. */
    List<EndPort> endPorts(String field, String text) {
        List<EndPort> ports = fittingPorts(field, text);
        if (!NodeIndex.belongTogether(distinct(ports.stream().map(EndPort::node)), text)) {
            throw ambiguous(field, text, ports, NameResolver::describe, this::label);
        }
        return ports;
    }

    PortId port(String field, String text) {
        return numberedPort(field, text.strip())
                .orElseGet(() -> endPort(field, text).id());
    }

    Link link(String field, String text) {
        Optional<NameSyntax.Ends> ends = NameSyntax.ends(text.strip());
        Link link = linkAt(field, port(field, ends.map(NameSyntax.Ends::a).orElse(text)));
        if (ends.isPresent()
                && !link.equals(new Link(
                        port(field, ends.get().a()), port(field, ends.get().b())))) {
            throw Errors.notFound(
                    field, "the link there is " + topology().labels().of(link));
        }
        return link;
    }

    /** One link, or all of a host's. */
    List<Link> links(String field, String text) {
        String name = text.strip();
        boolean isHost = NameSyntax.numberedPort(name).isEmpty()
                && fitting(field, name).stream().allMatch(Node::isHost);
        return isHost
                ? endPorts(field, name).stream()
                        .map(port -> linkAt(field, port.id()))
                        .toList()
                : List.of(link(field, name));
    }

    Link linkAt(String field, PortId end) {
        PortId peer = topology().peerOf(end);
        if (peer == null) {
            throw Errors.notFound(
                    field,
                    end.number() == 0
                            ? "a switch has many links; name one of its ports"
                            : "port " + end + " has no link");
        }
        return new Link(end, peer);
    }

    /** @param otherwise the message if nothing of this name is known to be missing */
    RuntimeException notFound(String field, String name, String otherwise) {
        return Errors.notFound(field, absences.explain(name).orElse(otherwise));
    }

    static PortId portOn(String field, Node node, int number) {
        if (!hasPort(node, number)) {
            throw Errors.notFound(field, node.guid() + " has no port " + number);
        }
        return new PortId(node.guid(), number);
    }

    static List<EndPort> endPortsOf(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.endPorts().stream().map(port -> new EndPort(node, port)))
                .toList();
    }

    private Topology topology() {
        return index.topology();
    }

    private boolean isPort(String name) {
        return NameSyntax.numberedPort(name)
                .filter(port -> {
                    List<Node> nodes = NodeIndex.successorAmong(index.find(port.node()));
                    return nodes.size() == 1 && hasPort(nodes.get(0), port.number());
                })
                .isPresent();
    }

    private List<EndPort> fittingPorts(String field, String text) {
        String name = text.strip();
        Optional<EndPort> exact =
                index.byAddress(name).or(() -> numberedPort(field, name).map(id -> endPortAt(field, id)));
        return exact.map(List::of).orElseGet(() -> endPortsOf(fitting(field, name)));
    }

    private List<Node> fitting(String field, String text) {
        List<Node> nodes = index.find(text.strip());
        if (nodes.isEmpty()) {
            throw notFound(field, text.strip(), "no node has the GUID, LID, host name or description '" + text + "'");
        }
        return nodes;
    }

    private Node onlyNode(String field, String text) {
        return only(field, text, NodeIndex.successorAmong(fitting(field, text)), NameResolver::describe, this::label);
    }

    /** A description may itself end in brackets, and is then meant as a whole unless a GUID comes before them. */
    private Optional<PortId> numberedPort(String field, String name) {
        return NameSyntax.numberedPort(name)
                .filter(port -> NameSyntax.guidWithin(port.node()).isPresent() || !index.isDescription(name))
                .map(port -> portOn(field, onlyNode(field, port.node()), port.number()));
    }

    private EndPort endPortAt(String field, PortId id) {
        return topology()
                .port(id)
                .flatMap(port -> topology().endPort(port.guid()))
                .filter(port -> port.id().equals(id))
                .orElseThrow(() -> Errors.invalid(field, id + " is not an end port that can be reached"));
    }

    private static boolean hasPort(Node node, int number) {
        return number <= node.portCount() && (number > 0 || node.isSwitch());
    }

    private static List<Node> distinct(Stream<Node> nodes) {
        Map<Guid, Node> byGuid = new LinkedHashMap<>();
        nodes.forEachOrdered(node -> byGuid.put(node.guid(), node));
        return List.copyOf(byGuid.values());
    }

    private String label(Node node) {
        return topology().labels().of(node.guid());
    }

    private String label(EndPort port) {
        return topology().labels().of(port.id());
    }

    private static String describe(Node node) {
        return node.guid() + " (" + node.description() + ")";
    }

    private static String describe(EndPort port) {
        return port.guid() + " (" + port.node().description() + ", port "
                + port.port().number() + ")";
    }

    private static <T> T only(
            String field, String text, List<T> candidates, Function<T, String> name, Function<T, String> label) {
        if (candidates.size() > 1) {
            throw ambiguous(field, text, candidates, name, label);
        }
        return candidates.get(0);
    }

    private static <T> RuntimeException ambiguous(
            String field, String text, List<T> candidates, Function<T, String> name, Function<T, String> label) {
        String shown = candidates.stream().limit(CANDIDATES_SHOWN).map(name).collect(joining(", "));
        String more = candidates.size() > CANDIDATES_SHOWN ? ", ..." : "";
        return Errors.ambiguous(
                field,
                "'" + text + "' is ambiguous; name one of these " + candidates.size() + ": " + shown + more,
                candidates.stream().map(label).toList());
    }
}
