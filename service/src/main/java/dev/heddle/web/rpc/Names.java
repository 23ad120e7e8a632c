package dev.heddle.web.rpc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import dev.heddle.api.v1.ErrorReason;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.job.HostIndex;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the nodes, ports and links that callers name. A GUID or LID wins over a description, so a host cannot
 * take another's place by describing itself with one.
 */
public final class Names {
    private static final int CANDIDATES_SHOWN = 16;
    private static final Pattern HEX_LID = Pattern.compile("0[xX]\\p{XDigit}{1,4}");
    private static final Pattern PORT_IN_BRACKETS = Pattern.compile("(.+)\\[(\\d{1,3})]", Pattern.DOTALL);
    private static final Pattern PORT_ID = Pattern.compile("((?:0[xX])?\\p{XDigit}{1,16})-(\\d{1,3})");

    private final Topology topology;
    private final LidMap lids;
    private final Supplier<Map<String, List<Node>>> byDescription;
    private final Supplier<Map<String, List<Node>>> byHost;
    private final Supplier<Map<String, List<Node>>> byShortName;
    private final Supplier<HostIndex> jobHosts;

    Names(Topology topology, LidMap lids) {
        this.topology = topology;
        this.lids = lids;
        this.byDescription = index(Node::description);
        this.byHost = index(Names::host);
        this.byShortName = index(node -> node.isAggregationNode() ? "" : node.shortName());
        this.jobHosts = Suppliers.memoize(() -> HostIndex.of(topology))::get;
    }

    @SuppressWarnings("ReferenceEquality") // Snapshots pass on the very same ones while no node or cable changes.
    boolean areOf(Topology otherTopology, LidMap otherLids) {
        return topology == otherTopology && lids == otherLids;
    }

    /** The name of the host that holds an adapter; empty for any other node. */
    public static String host(Node node) {
        return node.isSwitch() || node.isAggregationNode() ? "" : node.hostName();
    }

    /** The GUID that a text spells beyond doubt: with {@code 0x}, or with all 16 digits. */
    static Optional<Guid> asGuid(String text) {
        return Optional.of(text.strip())
                .filter(Guid.CLEAR_SPELLING.asMatchPredicate())
                .map(Guid::parse);
    }

    /** The node in a resource name, which only a GUID may name. */
    Node nodeById(String field, String id) {
        if (!Guid.SPELLING.matcher(id).matches()) {
            throw Errors.invalid(field, "'" + id + "' is not a GUID; nodes:lookup?q= finds the GUID of any other name");
        }
        return byGuid(Guid.parse(id))
                .orElseThrow(() -> Errors.notFound(field, "no node has the GUID " + Guid.parse(id)));
    }

    /** The port in a resource name: {@code GUID-NUMBER}, or a port GUID. */
    PortId portById(String field, String id) {
        Matcher numbered = PORT_ID.matcher(id);
        if (numbered.matches()) {
            return portOn(field, nodeById(field, numbered.group(1)), numbered.group(2));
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

    /** The one node with this GUID, LID, description or host name. */
    Node node(String field, String text) {
        List<Node> nodes = nodes(field, text);
        if (nodes.size() > 1) {
            throw ambiguous(field, text, nodes, node -> node.guid() + " (" + node.description() + ")");
        }
        return nodes.get(0);
    }

    /** The one end port with this GUID or LID, on a node with this name, or written {@code NODE[NUMBER]}. */
    EndPort endPort(String field, String text) {
        List<EndPort> ports = fitting(field, text);
        if (ports.size() > 1) {
            throw ambiguous(field, text, ports, Names::describe);
        }
        return ports.get(0);
    }

    /** Any physical port, written {@code NODE[NUMBER]} or {@code GUID-NUMBER}, or else an end port. */
    PortId port(String field, String text) {
        return numberedPort(field, text.strip())
                .orElseGet(() -> endPort(field, text).id());
    }

    /** A link by either end, written as for {@link #port}. */
    Link link(String field, String text) {
        return linkAt(field, port(field, text));
    }

    /** The link in a resource name. */
    Link linkById(String field, String id) {
        return linkAt(field, portById(field, id));
    }

    Guid aSwitch(String field, String text) {
        Node node = node(field, text);
        if (!node.isSwitch()) {
            throw Errors.invalid(field, node.guid() + " is not a switch");
        }
        return node.guid();
    }

    /** Whether a node or end port of the fabric has this GUID. */
    boolean knows(Guid guid) {
        return byGuid(guid).isPresent();
    }

    /** One end port, or all of one node's or one host's. Unrelated nodes that share a description are ambiguous. */
    List<EndPort> endPorts(String field, String text) {
        List<EndPort> ports = fitting(field, text);
        boolean ofOneNode =
                ports.stream().map(port -> port.node().guid()).distinct().count() <= 1;
        if (!ofOneNode
                && !ports.stream().allMatch(port -> key(host(port.node())).equals(key(text)))) {
            throw ambiguous(field, text, ports, Names::describe);
        }
        return ports;
    }

    /** The ports of the adapters in a host, which is named and not addressed; none if there is no such host. */
    public List<EndPort> portsOfHost(String host) {
        return host.isBlank() ? List.of() : endPortsOf(byHost.get().getOrDefault(key(host), List.of()));
    }

    /** The ports of a host as a scheduler names it, and otherwise as {@link #endPorts}. */
    List<EndPort> jobPorts(String field, String name) {
        boolean isAddress = asGuid(name).isPresent() || byAddress(name).isPresent();
        try {
            List<EndPort> ofHost = isAddress ? List.of() : jobHosts.get().portsOf(name);
            return ofHost.isEmpty() ? endPorts(field, name) : ofHost;
        } catch (IllegalArgumentException inSeveralDomains) {
            throw Errors.of(ErrorReason.AMBIGUOUS_NAME, field, String.valueOf(inSeveralDomains.getMessage()));
        }
    }

    /** The LID that the text spells, if it is one of this port's; otherwise the port's base LID. */
    Lid lidOf(EndPort port, String text) {
        return asLid(text.strip())
                .filter(lid -> lids.portOf(lid).equals(Optional.of(port.guid())))
                .orElseGet(() -> lids.lidOf(port.guid()));
    }

    /** The port that answers to a LID. */
    Optional<EndPort> owner(Lid lid) {
        return lids.portOf(lid).flatMap(topology::endPort);
    }

    private static String describe(EndPort port) {
        return port.guid() + " (" + port.node().description() + ", port "
                + port.port().number() + ")";
    }

    private List<EndPort> fitting(String field, String text) {
        String name = text.strip();
        Optional<EndPort> exact =
                byAddress(name).or(() -> numberedPort(field, name).map(id -> endPortAt(field, id)));
        return exact.map(List::of).orElseGet(() -> endPortsOf(nodes(field, name)));
    }

    private List<Node> nodes(String field, String text) {
        String name = text.strip();
        Optional<Node> addressed =
                asGuid(name).flatMap(topology::node).or(() -> byAddress(name).map(EndPort::node));
        if (addressed.isPresent()) {
            return List.of(addressed.get());
        }
        List<Node> named = byDescription.get().get(key(name));
        named = named != null ? named : byShortName.get().get(key(name));
        if (named != null && !name.isEmpty()) {
            return named;
        }
        return List.of((Guid.SPELLING.matcher(name).matches() && asLid(name).isEmpty()
                        ? byGuid(Guid.parse(name))
                        : Optional.<Node>empty())
                .orElseThrow(() ->
                        Errors.notFound(field, "no node has the GUID, LID, host name or description '" + text + "'")));
    }

    private static List<EndPort> endPortsOf(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.endPorts().stream().map(port -> new EndPort(node, port)))
                .toList();
    }

    private Optional<Node> byGuid(Guid guid) {
        return topology.node(guid).or(() -> topology.endPort(guid).map(EndPort::node));
    }

    private Optional<EndPort> byAddress(String name) {
        return asGuid(name).flatMap(topology::endPort).or(() -> asLid(name).flatMap(this::owner));
    }

    private static Optional<Lid> asLid(String name) {
        Integer value = HEX_LID.matcher(name).matches()
                ? Integer.decode(name)
                : name.length() <= 5 ? Ints.tryParse(name) : null;
        return Optional.ofNullable(value)
                .filter(lid -> lid > 0 && lid <= Lid.LAST_UNICAST)
                .map(Lid::new);
    }

    /** A description may itself end in brackets or look like an id, and is then meant as a whole. */
    private Optional<PortId> numberedPort(String field, String name) {
        Matcher id = PORT_ID.matcher(name);
        if (id.matches() && Guid.CLEAR_SPELLING.matcher(id.group(1)).matches()) {
            return Optional.of(portById(field, name));
        }
        Matcher brackets = PORT_IN_BRACKETS.matcher(name);
        if (brackets.matches()
                && (Guid.CLEAR_SPELLING.matcher(brackets.group(1)).matches()
                        || !byDescription.get().containsKey(key(name)))) {
            return Optional.of(portOn(field, node(field, brackets.group(1)), brackets.group(2)));
        }
        return Optional.empty();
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

    private static PortId portOn(String field, Node node, String digits) {
        int number = Integer.parseInt(digits);
        if (number > node.portCount() || (number == 0 && !node.isSwitch())) {
            throw Errors.notFound(field, node.guid() + " has no port " + number);
        }
        return new PortId(node.guid(), number);
    }

    private EndPort endPortAt(String field, PortId id) {
        return topology.port(id)
                .flatMap(port -> topology.endPort(port.guid()))
                .filter(port -> port.id().equals(id))
                .orElseThrow(() -> Errors.invalid(field, id + " is not an end port that can be reached"));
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

    private Supplier<Map<String, List<Node>>> index(Function<Node, String> name) {
        return Suppliers.memoize(() -> topology.nodes().stream().collect(groupingBy(node -> key(name.apply(node)))))
                ::get;
    }

    private static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
