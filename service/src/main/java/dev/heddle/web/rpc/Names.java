package dev.heddle.web.rpc;

import static java.util.stream.Collectors.toSet;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.web.rpc.NameLists.Entry;
import dev.heddle.web.rpc.NameResolver.Absences;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the nodes, ports and links that callers name: by id in a resource name, by any one name, or in lists. */
public final class Names {
    private static final Pattern PORT_ID = Pattern.compile("((?:0[xX])?\\p{XDigit}{1,16})-(\\d{1,3})");

    private final NodeIndex index;
    private final NameResolver one;
    private final NameLists lists;

    Names(Topology topology, LidMap lids) {
        this(new NodeIndex(topology, lids), Absences.NONE);
    }

    private Names(NodeIndex index, Absences absences) {
        this.index = index;
        this.one = new NameResolver(index, absences);
        this.lists = new NameLists(one::exists);
    }

    /** With the same indexes, and errors that tell a missing node from an unknown one. */
    Names explaining(Absences absences) {
        return new Names(index, absences);
    }

    /** With the same indexes, in which these aliases stand for their ports. */
    Names withAliases(Supplier<Aliases> aliases) {
        return new Names(new NodeIndex(index, aliases), one.absences());
    }

    @SuppressWarnings("ReferenceEquality") // Snapshots pass on the very same ones while no node or cable changes.
    boolean areOf(Topology otherTopology, LidMap otherLids) {
        return index.topology() == otherTopology && index.lids() == otherLids;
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
        Guid guid = Guid.parse(id);
        return index.byGuid(guid)
                .orElseThrow(() -> one.notFound(field, guid.toString(), "no node has the GUID " + guid));
    }

    /** The port in a resource name: {@code GUID-NUMBER}, or a port GUID. */
    PortId portById(String field, String id) {
        Matcher numbered = PORT_ID.matcher(id);
        if (numbered.matches()) {
            return NameResolver.portOn(field, nodeById(field, numbered.group(1)), Integer.parseInt(numbered.group(2)));
        }
        if (!Guid.SPELLING.matcher(id).matches()) {
            throw Errors.invalid(
                    field,
                    "'" + id + "' is neither a node GUID and port number, such as 0x2c90300000010-1, nor a port GUID");
        }
        Guid guid = Guid.parse(id);
        return index.endPort(guid)
                .orElseThrow(() -> one.notFound(field, guid.toString(), "no port has the GUID " + guid))
                .id();
    }

    static boolean isPortId(String text) {
        return PORT_ID.matcher(text).matches();
    }

    /** The link in a resource name. */
    Link linkById(String field, String id) {
        return one.linkAt(field, portById(field, id));
    }

    /** The one node with this name, or with a port of this name. */
    Node node(String field, String text) {
        return one.node(field, text);
    }

    /**
     * The nodes of a filter, each once, in the order named. A value is a name, or a list with commas and Slurm's
     * ranges. A host stands for all its adapters, a director for its modules, and a port for its node.
     */
    public List<Node> nodes(String field, List<String> values) {
        return each(field, values, one::group);
    }

    /** The same, but the names that fit nothing go to {@code unknown}. It refuses only if all do. */
    List<Node> knownNodes(String field, List<String> values, Consumer<String> unknown) {
        List<Node> known = each(field, values, (item, name) -> {
            try {
                return one.group(item, name);
            } catch (StatusRuntimeException refusal) {
                if (refusal.getStatus().getCode() != Status.Code.NOT_FOUND) {
                    throw refusal;
                }
                unknown.accept(name);
                return List.of();
            }
        });
        return known.isEmpty() ? nodes(field, values) : known;
    }

    /** The nodes of a field that is not repeated. */
    public List<Node> nodes(String field, String list) {
        return read(entries(field, list), one::group);
    }

    /** Passes the GUIDs of the {@link #nodes} of a filter, and all GUIDs if it is not set. */
    public Predicate<Guid> nodeFilter(String field, List<String> values) {
        return values.isEmpty() ? guid -> true : guidsOf(nodes(field, values))::contains;
    }

    public Predicate<Guid> nodeFilter(String field, String list) {
        return list.isEmpty() ? guid -> true : guidsOf(nodes(field, list))::contains;
    }

    /** As {@link #nodes}, for a list of links: there {@code leaf01[1-4]} is four links, and not all of the switch. */
    Selection selection(String field, List<String> values) {
        return new Selection(Set.copyOf(each(field, values, one::places)));
    }

    Selection selection(String field, String list) {
        return new Selection(list.isEmpty() ? Set.of() : Set.copyOf(read(entries(field, list), one::places)));
    }

    /** What a single name stands for: a port, or port 0 of each of its nodes. */
    List<PortId> places(String field, String name) {
        return one.places(field, name);
    }

    boolean namesLink(String field, String name) {
        return one.namesLink(field, name);
    }

    /** Whether anything has this single name. */
    boolean exists(String name) {
        return one.exists(name);
    }

    /** The one end port with this GUID or LID, on a node with this name, or written {@code NODE[NUMBER]}. */
    EndPort endPort(String field, String text) {
        return one.endPort(field, text);
    }

    /** One end port, or all of one node's or one host's. */
    List<EndPort> portsOfOne(String field, String text) {
        return one.endPorts(field, text);
    }

    /** The same for each name in a list. */
    List<EndPort> endPorts(String field, String list) {
        return read(entries(field, list), one::endPorts);
    }

    /** Any physical port, written {@code NODE[NUMBER]} or {@code GUID-NUMBER}, or else an end port. */
    PortId port(String field, String text) {
        return one.port(field, text);
    }

    /** A link by either end, written as for {@link #port}, or by both. */
    Link link(String field, String text) {
        return one.link(field, text);
    }

    /** The links of a filter, each once. {@code leaf01[1-4]} is four links, and a host stands for all of its own. */
    public List<Link> links(String field, List<String> values) {
        return each(field, values, one::links);
    }

    Guid aSwitch(String field, String text) {
        return requireSwitch(field, node(field, text));
    }

    /** Switches, named as for {@link #nodes}. */
    List<Guid> switches(String field, List<String> values) {
        return each(
                field,
                values,
                (item, name) -> one.group(item, name).stream()
                        .map(node -> requireSwitch(item, node))
                        .toList());
    }

    /** Whether a node or end port of the fabric has this GUID. */
    boolean knows(Guid guid) {
        return index.byGuid(guid).isPresent();
    }

    /** All nodes that have this one name, whether they belong together or not. */
    List<Node> find(String name) {
        return index.find(name.strip());
    }

    /** That what has this name is missing, and since when; empty if no such thing was ever seen. */
    Optional<String> absence(String name) {
        return one.absences().explain(name.strip());
    }

    /** The ports of a host, which is named, with or without its domain, and not addressed; none if there is no such host. */
    public List<EndPort> portsOfHost(String field, String host) {
        return Stream.concat(
                        one.scheduledHost(field, host).stream(), NameResolver.endPortsOf(index.ofHost(host)).stream())
                .distinct()
                .toList();
    }

    /** The ports of a host as a scheduler names it, and otherwise those of one port or node. */
    List<EndPort> jobPorts(String field, String name) {
        List<EndPort> ofHost = one.scheduledHost(field, name);
        return ofHost.isEmpty() ? one.endPorts(field, name) : ofHost;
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
        return lists.of(field, list);
    }

    /** Reads each single name in the values of a repeated field, and joins what they stand for. */
    <T> List<T> each(String field, List<String> values, BiFunction<String, String, List<T>> reader) {
        return read(lists.of(field, values), reader);
    }

    /** The single names in the values of a repeated field, each with the value that holds it. */
    List<Entry> entries(String field, List<String> values) {
        return lists.of(field, values);
    }

    private List<Entry> entries(String field, String list) {
        return expand(field, list).stream().map(name -> new Entry(field, name)).toList();
    }

    /** A name is read once however often it is given, since one may stand for thousands of nodes. */
    private static <T> List<T> read(List<Entry> entries, BiFunction<String, String, List<T>> reader) {
        Set<String> seen = new HashSet<>();
        return entries.stream()
                .filter(entry -> seen.add(Labels.key(entry.name())))
                .flatMap(entry -> reader.apply(entry.field(), entry.name()).stream())
                .distinct()
                .toList();
    }

    private static Guid requireSwitch(String field, Node node) {
        if (!node.isSwitch()) {
            throw Errors.invalid(field, node.guid() + " is not a switch");
        }
        return node.guid();
    }

    private static Set<Guid> guidsOf(List<Node> nodes) {
        return nodes.stream().map(Node::guid).collect(toSet());
    }
}
