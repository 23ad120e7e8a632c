package dev.heddle.rpc;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import dev.heddle.api.v1.LinkRef;
import dev.heddle.api.v1.NodeRef;
import dev.heddle.api.v1.PortRef;
import dev.heddle.api.v1.Problem;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.lid.LidMap;
import dev.heddle.topology.EndPort;
import dev.heddle.topology.Link;
import dev.heddle.topology.Node;
import dev.heddle.topology.Port;
import dev.heddle.topology.PortId;
import dev.heddle.topology.Topology;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the nodes and ports that callers name, and names them in answers. A GUID or LID wins over a description, so a
 * host cannot take another's place by describing itself with one.
 */
public final class Names {
    private static final int CANDIDATES_SHOWN = 16;
    private static final Pattern GUID = Pattern.compile("(0[xX])?\\p{XDigit}{1,16}");
    private static final Pattern FULL_GUID = Pattern.compile("0[xX]\\p{XDigit}{1,16}|\\p{XDigit}{16}");
    private static final Pattern HEX_LID = Pattern.compile("0[xX]\\p{XDigit}{1,4}");
    private static final Pattern PORT_IN_BRACKETS = Pattern.compile("(.+)\\[(\\d{1,3})]", Pattern.DOTALL);
    private static final Pattern PORT_ID = Pattern.compile("((?:0[xX])?\\p{XDigit}{1,16})-(\\d{1,3})");

    private final Topology topology;
    private final LidMap lids;
    private final Supplier<Map<String, List<Node>>> byDescription;
    private final Supplier<Map<String, List<Node>>> byHost;
    private final Supplier<Map<String, List<Node>>> byShortName;

    public Names(Topology topology, LidMap lids) {
        this.topology = topology;
        this.lids = lids;
        this.byDescription = index(Node::description);
        this.byHost = index(Names::host);
        this.byShortName = index(node -> node.isAggregationNode() ? "" : node.shortName());
    }

    public Topology topology() {
        return topology;
    }

    /** The name of the host that holds an adapter; empty for any other node. */
    public static String host(Node node) {
        return node.isSwitch() || node.isAggregationNode() ? "" : node.hostName();
    }

    /** The GUID that a text spells beyond doubt: with {@code 0x}, or with all 16 digits. */
    public static Optional<Guid> asGuid(String text) {
        return Optional.of(text.strip()).filter(FULL_GUID.asMatchPredicate()).map(Guid::parse);
    }

    /** The last part of the resource name of a port or link. */
    public static String id(PortId port) {
        return port.node() + "-" + port.number();
    }

    /** The node in a resource name, which only a GUID may name. */
    public Node nodeById(String field, String id) {
        if (!GUID.matcher(id).matches()) {
            throw Errors.invalid(field, "'" + id + "' is not a GUID; nodes:lookup?q= finds the GUID of any other name");
        }
        return byGuid(id).orElseThrow(() -> Errors.notFound(field, "no node has the GUID " + Guid.parse(id)));
    }

    /** The port in a resource name: {@code GUID-NUMBER}, or a port GUID. */
    public PortId portById(String field, String id) {
        Matcher numbered = PORT_ID.matcher(id);
        if (numbered.matches()) {
            return portOn(field, nodeById(field, numbered.group(1)), numbered.group(2));
        }
        if (!GUID.matcher(id).matches()) {
            throw Errors.invalid(
                    field,
                    "'" + id + "' is neither a node GUID and port number, such as 0x2c90300000010-1, nor a port GUID");
        }
        return topology.endPort(Guid.parse(id))
                .orElseThrow(() -> Errors.notFound(field, "no port has the GUID " + Guid.parse(id)))
                .id();
    }

    /** The one node with this GUID, LID, description or host name. */
    public Node node(String field, String text) {
        List<Node> nodes = nodes(field, text);
        if (nodes.size() > 1) {
            throw ambiguous(field, text, nodes, node -> node.guid() + " (" + node.description() + ")");
        }
        return nodes.get(0);
    }

    /** The one end port with this GUID or LID, on a node with this name, or written {@code NODE[NUMBER]}. */
    public EndPort endPort(String field, String text) {
        List<EndPort> ports = endPorts(field, text);
        if (ports.size() > 1) {
            throw ambiguous(
                    field,
                    text,
                    ports,
                    port -> port.guid() + " (" + port.node().description() + ", port "
                            + port.port().number() + ")");
        }
        return ports.get(0);
    }

    /** Any physical port, written {@code NODE[NUMBER]} or {@code GUID-NUMBER}, or else an end port. */
    public PortId port(String field, String text) {
        return numberedPort(field, text.strip())
                .orElseGet(() -> endPort(field, text).id());
    }

    /** Every end port that a name fits, such as all of one host's; at least one. */
    public List<EndPort> endPorts(String field, String text) {
        String name = text.strip();
        Optional<EndPort> exact =
                byAddress(name).or(() -> numberedPort(field, name).map(id -> endPortAt(field, id)));
        return exact.map(List::of).orElseGet(() -> endPortsOf(nodes(field, name)));
    }

    /** The ports of the adapters in a host, which is named and not addressed; none if there is no such host. */
    public List<EndPort> portsOfHost(String host) {
        return host.isBlank() ? List.of() : endPortsOf(byHost.get().getOrDefault(key(host), List.of()));
    }

    /** The LID that the text spells, if it is one of this port's; otherwise the port's base LID. */
    public Lid lidOf(EndPort port, String text) {
        return asLid(text.strip())
                .filter(lid -> lids.portOf(lid).equals(Optional.of(port.guid())))
                .orElseGet(() -> lids.lidOf(port.guid()));
    }

    /** The port that answers to a LID. */
    public Optional<EndPort> owner(Lid lid) {
        return lids.portOf(lid).flatMap(topology::endPort);
    }

    public NodeRef nodeRef(Guid guid) {
        return NodeRef.newBuilder()
                .setGuid(guid.toString())
                .setDescription(topology.node(guid).map(Node::description).orElse(""))
                .build();
    }

    public PortRef ref(PortId id) {
        PortRef.Builder ref =
                PortRef.newBuilder().setNodeGuid(id.node().toString()).setPort(id.number());
        topology.node(id.node()).ifPresent(node -> {
            ref.setDescription(node.description());
            node.port(node.isSwitch() ? 0 : id.number())
                    .map(Port::guid)
                    .ifPresent(guid -> ref.setPortGuid(guid.toString())
                            .setLid(lids.lidOf(guid).value()));
        });
        return ref.build();
    }

    /** An end port by its port GUID. It may have left the fabric. */
    public PortRef ref(Guid portGuid) {
        return topology.endPort(portGuid)
                .map(port -> ref(port.id()))
                .orElseGet(() ->
                        PortRef.newBuilder().setPortGuid(portGuid.toString()).build());
    }

    public LinkRef ref(Link link) {
        return LinkRef.newBuilder().setA(ref(link.a())).setB(ref(link.b())).build();
    }

    public Problem problem(dev.heddle.fabric.Problem problem) {
        return Problem.newBuilder()
                .setKind(problem.kind().name())
                .setPort(ref(problem.port()))
                .setDetail(problem.detail())
                .build();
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
        return List.of((GUID.matcher(name).matches() && asLid(name).isEmpty() ? byGuid(name) : Optional.<Node>empty())
                .orElseThrow(() ->
                        Errors.notFound(field, "no node has the GUID, LID, host name or description '" + text + "'")));
    }

    private static List<EndPort> endPortsOf(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> node.endPorts().stream().map(port -> new EndPort(node, port)))
                .toList();
    }

    private Optional<Node> byGuid(String digits) {
        Guid guid = Guid.parse(digits);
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
        if (id.matches() && FULL_GUID.matcher(id.group(1)).matches()) {
            return Optional.of(portById(field, name));
        }
        Matcher brackets = PORT_IN_BRACKETS.matcher(name);
        if (brackets.matches()
                && (FULL_GUID.matcher(brackets.group(1)).matches()
                        || !byDescription.get().containsKey(key(name)))) {
            return Optional.of(portOn(field, node(field, brackets.group(1)), brackets.group(2)));
        }
        return Optional.empty();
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
        return Errors.invalid(
                field, "'" + text + "' is ambiguous; name one of these " + candidates.size() + ": " + shown + more);
    }

    private Supplier<Map<String, List<Node>>> index(Function<Node, String> name) {
        return Suppliers.memoize(() -> topology.nodes().stream().collect(groupingBy(node -> key(name.apply(node)))))
                ::get;
    }

    private static String key(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }
}
