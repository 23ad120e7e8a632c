package dev.heddle.web.rpc;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.web.rpc.NameSyntax.NumberedPort;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the nodes, ports and links that callers name, and blames a field for a name that fits none or too many. */
public final class Names {
    private static final int CANDIDATES_SHOWN = 16;
    private static final Pattern PORT_ID = Pattern.compile("((?:0[xX])?\\p{XDigit}{1,16})-(\\d{1,3})");

    private final NodeIndex index;
    private final Topology topology;

    Names(Topology topology, LidMap lids) {
        this.index = new NodeIndex(topology, lids);
        this.topology = topology;
    }

    @SuppressWarnings("ReferenceEquality") // Snapshots pass on the very same ones while no node or cable changes.
    boolean areOf(Topology otherTopology, LidMap otherLids) {
        return topology == otherTopology && index.lids() == otherLids;
    }

    /** The name of the host that holds an adapter; empty for any other node. */
    public static String host(Node node) {
        return node.isHost() ? node.hostName() : "";
    }

    /** The GUID that a text spells beyond doubt: with {@code 0x}, or with all 16 digits. */
    static Optional<Guid> asGuid(String text) {
        return NameSyntax.guid(text.strip());
    }

    /** The node in a resource name, which only a GUID may name. */
    Node nodeById(String field, String id) {
        if (!Guid.SPELLING.matcher(id).matches()) {
            throw Errors.invalid(field, "'" + id + "' is not a GUID; nodes:lookup?q= finds the GUID of any other name");
        }
        return index.byGuid(Guid.parse(id))
                .orElseThrow(() -> Errors.notFound(field, "no node has the GUID " + Guid.parse(id)));
    }

    /** The port in a resource name: {@code GUID-NUMBER}, or a port GUID. */
    PortId portById(String field, String id) {
        Matcher numbered = PORT_ID.matcher(id);
        if (numbered.matches()) {
            return portOn(field, nodeById(field, numbered.group(1)), Integer.parseInt(numbered.group(2)));
        }
        if (!Guid.SPELLING.matcher(id).matches()) {
            throw Errors.invalid(
                    field,
                    "'" + id + "' is neither a node GUID and port number, such as 0x2c90300000010-1, nor a port GUID");
        }
        return topology.endPort(Guid.parse(id))
                .orElseThrow(() -> Errors.notFound(field, "no port has the GUID " + Guid.parse(id)))
                .id();
    }

    /** The link in a resource name. */
    Link linkById(String field, String id) {
        return linkAt(field, portById(field, id));
    }

    /** The one node with this name, or with a port of this name. */
    Node node(String field, String text) {
        return numberedPort(field, text.strip())
                .flatMap(port -> topology.node(port.node()))
                .orElseGet(() -> only(field, text, fitting(field, text), Names::describe));
    }

    /**
     * The nodes of a filter, each once, in the order named. A value is a name, or a list with commas and Slurm's
     * ranges. A host stands for all its adapters, a director for its modules, and a port for its node.
     */
    public List<Node> nodes(String field, List<String> values) {
        return distinct(each(field, values, this::group));
    }

    /** The same for a field that is not repeated. */
    public List<Node> nodes(String field, String list) {
        return distinct(each(field, list, this::group));
    }

    /** Passes the GUIDs of the {@link #nodes} of a filter, and all GUIDs if it is not set. */
    public Predicate<Guid> nodeFilter(String field, List<String> values) {
        return values.isEmpty() ? guid -> true : guidsOf(nodes(field, values))::contains;
    }

    public Predicate<Guid> nodeFilter(String field, String list) {
        return list.isEmpty() ? guid -> true : guidsOf(nodes(field, list))::contains;
    }

    /** The one end port with this GUID or LID, on a node with this name, or written {@code NODE[NUMBER]}. */
    EndPort endPort(String field, String text) {
        return only(field, text, fittingPorts(field, text), Names::describe);
    }

    /** The end ports of each name in a list: one port, or all of one node's or one host's. */
    List<EndPort> endPorts(String field, String list) {
        return List.copyOf(new LinkedHashSet<>(each(field, list, this::portsOfOne)));
    }

    /** Any physical port, written {@code NODE[NUMBER]} or {@code GUID-NUMBER}, or else an end port. */
    PortId port(String field, String text) {
        return numberedPort(field, text.strip())
                .orElseGet(() -> endPort(field, text).id());
    }

    /** A link by either end, written as for {@link #port}, or by both. */
    Link link(String field, String text) {
        Optional<NameSyntax.Ends> ends = NameSyntax.ends(text.strip());
        Link link = linkAt(field, port(field, ends.map(NameSyntax.Ends::a).orElse(text)));
        if (ends.isPresent()
                && !link.equals(new Link(
                        port(field, ends.get().a()), port(field, ends.get().b())))) {
            throw Errors.notFound(field, "the link there is " + topology.labels().of(link));
        }
        return link;
    }

    /** The links of a filter, each once. {@code leaf01[1-4]} is four links, and a host stands for all of its own. */
    public List<Link> links(String field, List<String> values) {
        return List.copyOf(new LinkedHashSet<>(each(field, values, this::linksOfOne)));
    }

    Guid aSwitch(String field, String text) {
        return requireSwitch(field, node(field, text));
    }

    /** Switches, named as for {@link #nodes}. */
    List<Guid> switches(String field, List<String> values) {
        return each(field, values, (item, name) -> group(item, name).stream()
                .map(node -> requireSwitch(item, node))
                .toList());
    }

    /** Whether a node or end port of the fabric has this GUID. */
    boolean knows(Guid guid) {
        return index.byGuid(guid).isPresent();
    }

    /** The ports of the adapters in a host, which is named and not addressed; none if there is no such host. */
    public List<EndPort> portsOfHost(String host) {
        return endPortsOf(index.ofHost(host));
    }

    /** The ports of a host as a scheduler names it, and otherwise those of one port or node. */
    List<EndPort> jobPorts(String field, String name) {
        List<EndPort> ofHost = portsOfScheduledHost(field, name);
        return ofHost.isEmpty() ? portsOfOne(field, name) : ofHost;
    }

    /** The LID that the text spells, if it is one of this port's; otherwise the port's base LID. */
    Lid lidOf(EndPort port, String text) {
        return NameSyntax.lid(text.strip())
                .filter(lid -> index.lids().portOf(lid).equals(Optional.of(port.guid())))
                .orElseGet(() -> index.lids().lidOf(port.guid()));
    }

    /** The port that answers to a LID. */
    Optional<EndPort> owner(Lid lid) {
        return index.owner(lid);
    }

    /** The single names in a list with commas and ranges, whether they exist or not. */
    public List<String> expand(String field, String list) {
        return new NameLists(this::exists).of(field, list);
    }

    /** Reads each single name in the values of a repeated field, and joins what they stand for. */
    <T> List<T> each(String field, List<String> values, BiFunction<String, String, List<T>> reader) {
        Set<String> seen = new HashSet<>();
        return new NameLists(this::exists)
                .of(field, values).stream()
                        .filter(entry -> seen.add(Labels.key(entry.name())))
                        .flatMap(entry -> reader.apply(entry.field(), entry.name()).stream())
                        .distinct()
                        .toList();
    }

    private <T> List<T> each(String field, String list, BiFunction<String, String, List<T>> reader) {
        Set<String> seen = new HashSet<>();
        return expand(field, list).stream()
                .filter(name -> seen.add(Labels.key(name)))
                .flatMap(name -> reader.apply(field, name).stream())
                .toList();
    }

    /** Whether something has this one name, or several things have. */
    private boolean exists(String text) {
        String name = text.strip();
        return !index.find(name).isEmpty()
                || isPort(name)
                || NameSyntax.ends(name)
                        .filter(ends -> isPort(ends.a()) && isPort(ends.b()))
                        .isPresent();
    }

    private boolean isPort(String name) {
        return NameSyntax.numberedPort(name)
                .filter(port -> {
                    List<Node> nodes = index.find(port.node());
                    return nodes.size() == 1 && hasPort(nodes.get(0), port.number());
                })
                .isPresent();
    }

    /** One node, host or director. Unrelated nodes that share a description are ambiguous. */
    private List<Node> group(String field, String text) {
        String name = text.strip();
        if (numberedPort(field, name).isPresent()) {
            return List.of(node(field, name));
        }
        List<Node> nodes = fitting(field, name);
        if (!NodeIndex.belongTogether(nodes, name)) {
            throw ambiguous(field, text, nodes, Names::describe);
        }
        // Some adapters of a host may have come up before it knew its domain.
        return nodes.get(0).isHost() && !index.isDescription(name)
                ? distinct(Stream.concat(
                                nodes.stream(),
                                portsOfScheduledHost(field, name).stream().map(EndPort::node))
                        .toList())
                : nodes;
    }

    private List<EndPort> portsOfScheduledHost(String field, String name) {
        try {
            return index.isAddress(name) ? List.of() : index.jobHosts().portsOf(name);
        } catch (IllegalArgumentException inSeveralDomains) {
            throw Errors.of(ErrorReason.AMBIGUOUS_NAME, field, String.valueOf(inSeveralDomains.getMessage()));
        }
    }

    private List<EndPort> portsOfOne(String field, String text) {
        List<EndPort> ports = fittingPorts(field, text);
        if (!NodeIndex.belongTogether(distinct(ports.stream().map(EndPort::node).toList()), text)) {
            throw ambiguous(field, text, ports, Names::describe);
        }
        return ports;
    }

    private List<Link> linksOfOne(String field, String text) {
        String name = text.strip();
        boolean isHost = NameSyntax.numberedPort(name).isEmpty()
                && fitting(field, name).stream().allMatch(Node::isHost);
        return isHost
                ? portsOfOne(field, name).stream()
                        .map(port -> linkAt(field, port.id()))
                        .toList()
                : List.of(link(field, name));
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
            throw Errors.notFound(field, "no node has the GUID, LID, host name or description '" + text + "'");
        }
        return nodes;
    }

    /** A description may itself end in brackets, and is then meant as a whole unless a GUID comes before them. */
    private Optional<PortId> numberedPort(String field, String name) {
        Optional<NumberedPort> numbered = NameSyntax.numberedPort(name)
                .filter(port -> NameSyntax.guidWithin(port.node()).isPresent() || !index.isDescription(name));
        return numbered.map(port ->
                portOn(field, only(field, port.node(), fitting(field, port.node()), Names::describe), port.number()));
    }

    private Link linkAt(String field, PortId end) {
        PortId peer = topology.peerOf(end);
        if (peer == null) {
            throw Errors.notFound(
                    field,
                    end.number() == 0
                            ? "a switch has many links; name one of its ports"
                            : "port " + end + " has no link");
        }
        return new Link(end, peer);
    }

    private EndPort endPortAt(String field, PortId id) {
        return topology.port(id)
                .flatMap(port -> topology.endPort(port.guid()))
                .filter(port -> port.id().equals(id))
                .orElseThrow(() -> Errors.invalid(field, id + " is not an end port that can be reached"));
    }

    private static PortId portOn(String field, Node node, int number) {
        if (!hasPort(node, number)) {
            throw Errors.notFound(field, node.guid() + " has no port " + number);
        }
        return new PortId(node.guid(), number);
    }

    private static boolean hasPort(Node node, int number) {
        return number <= node.portCount() && (number > 0 || node.isSwitch());
    }

    private static Guid requireSwitch(String field, Node node) {
        if (!node.isSwitch()) {
            throw Errors.invalid(field, node.guid() + " is not a switch");
        }
        return node.guid();
    }

    private static List<EndPort> endPortsOf(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.endPorts().stream().map(port -> new EndPort(node, port)))
                .toList();
    }

    private static Set<Guid> guidsOf(List<Node> nodes) {
        return nodes.stream().map(Node::guid).collect(toSet());
    }

    private static List<Node> distinct(List<Node> nodes) {
        Map<Guid, Node> byGuid = new LinkedHashMap<>();
        nodes.forEach(node -> byGuid.put(node.guid(), node));
        return List.copyOf(byGuid.values());
    }

    private static String describe(Node node) {
        return node.guid() + " (" + node.description() + ")";
    }

    private static String describe(EndPort port) {
        return port.guid() + " (" + port.node().description() + ", port "
                + port.port().number() + ")";
    }

    private static <T> T only(String field, String text, List<T> candidates, Function<T, String> name) {
        if (candidates.size() > 1) {
            throw ambiguous(field, text, candidates, name);
        }
        return candidates.get(0);
    }

    private static <T> RuntimeException ambiguous(
            String field, String text, List<T> candidates, Function<T, String> name) {
        String shown = candidates.stream().limit(CANDIDATES_SHOWN).map(name).collect(joining(", "));
        String more = candidates.size() > CANDIDATES_SHOWN ? ", ..." : "";
        return Errors.of(
                ErrorReason.AMBIGUOUS_NAME,
                field,
                "'" + text + "' is ambiguous; name one of these " + candidates.size() + ": " + shown + more);
    }
}
