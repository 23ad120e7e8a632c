package dev.heddle.web.rpc;

import static dev.heddle.model.topology.Labels.key;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Suppliers;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Labels;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.job.HostIndex;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The nodes of a topology by each of their names. A GUID or LID wins over a description, so a host cannot take
 * another's place by describing itself with one. Each index is built when it is first needed.
 */
final class NodeIndex {
    private final Topology topology;
    private final LidMap lids;
    private final Supplier<Aliases> aliases;
    private final Supplier<Map<String, List<Node>>> byDescription;
    private final Supplier<Map<String, List<Node>>> byHost;
    private final Supplier<HostIndex> jobHosts;

    /** The first that has a name decides. */
    private final List<Supplier<Map<String, List<Node>>>> byName;

    NodeIndex(Topology topology, LidMap lids) {
        this.topology = topology;
        this.lids = lids;
        this.aliases = () -> Aliases.NONE;
        this.byDescription = index(Node::description);
        this.byHost = index(Names::host);
        this.jobHosts = Suppliers.memoize(() -> HostIndex.of(topology))::get;
        this.byName = List.of(
                byDescription,
                index(node -> Labels.shorten(node.description())),
                index(node -> node.isSwitch() ? Labels.chassis(node.description()) : Names.host(node)),
                index(NodeIndex::hostWithoutDomain));
    }

    /** Shares the other's indexes. */
    NodeIndex(NodeIndex other, Supplier<Aliases> aliases) {
        this.topology = other.topology;
        this.lids = other.lids;
        this.aliases = aliases;
        this.byDescription = other.byDescription;
        this.byHost = other.byHost;
        this.jobHosts = other.jobHosts;
        this.byName = other.byName;
    }

    /** The end port that has this GUID as its own, or as an alias. */
    Optional<EndPort> endPort(Guid guid) {
        return topology.endPort(guid).or(() -> topology.endPort(aliases.get().portOf(guid)));
    }

    Topology topology() {
        return topology;
    }

    LidMap lids() {
        return lids;
    }

    /** Empty if nothing has this name, which must be stripped. */
    List<Node> find(String name) {
        Optional<Node> addressed = NameSyntax.guidWithin(name)
                .flatMap(topology::node)
                .or(() -> byAddress(name).map(EndPort::node));
        if (addressed.isPresent() || name.isEmpty()) {
            return addressed.stream().toList();
        }
        for (Supplier<Map<String, List<Node>>> index : byName) {
            List<Node> named = index.get().get(key(name));
            if (named != null) {
                return named;
            }
        }
        return Guid.SPELLING.matcher(name).matches() && NameSyntax.lid(name).isEmpty()
                ? byGuid(Guid.parse(name)).stream().toList()
                : List.of();
    }

    /** The node with this GUID, or with a port that has it. */
    Optional<Node> byGuid(Guid guid) {
        return topology.node(guid).or(() -> endPort(guid).map(EndPort::node));
    }

    /** The end port with this GUID or LID. */
    Optional<EndPort> byAddress(String name) {
        return NameSyntax.guidWithin(name)
                .flatMap(this::endPort)
                .or(() -> NameSyntax.lid(name).flatMap(this::owner));
    }

    boolean isAddress(String name) {
        return NameSyntax.guidWithin(name).isPresent() || byAddress(name).isPresent();
    }

    Optional<EndPort> owner(Lid lid) {
        return lids.portOf(lid).flatMap(topology::endPort);
    }

    boolean isDescription(String name) {
        return byDescription.get().containsKey(key(name));
    }

    List<Node> ofHost(String host) {
        return host.isBlank() ? List.of() : byHost.get().getOrDefault(key(host), List.of());
    }

    HostIndex jobHosts() {
        return jobHosts.get();
    }

    /** Whether these nodes have the name as one host or one director does, and not by chance. */
    static boolean belongTogether(List<Node> nodes, String name) {
        String whole = key(name);
        return successorAmong(nodes).size() <= 1
                || nodes.stream()
                        .allMatch(
                                node -> key(Labels.chassis(node.description())).equals(whole) && node.isSwitch())
                || nodes.stream().allMatch(node -> key(Names.host(node)).equals(whole))
                || (nodes.stream().allMatch(node -> key(hostWithoutDomain(node)).equals(whole))
                        && nodes.stream()
                                        .map(node -> key(node.hostName()))
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** A node that has replaced a missing one has its description, and is the one with cables. Otherwise all of them. */
    static List<Node> successorAmong(List<Node> nodes) {
        if (nodes.size() < 2
                || nodes.get(0).hasFactoryDescription()
                || nodes.stream().map(Node::description).distinct().count() > 1) {
            return nodes;
        }
        List<Node> cabled =
                nodes.stream().filter(node -> !node.links().isEmpty()).limit(2).toList();
        return cabled.size() == 1 ? cabled : nodes;
    }

    private static String hostWithoutDomain(Node node) {
        return node.isHost() ? node.shortHostName() : "";
    }

    private Supplier<Map<String, List<Node>>> index(Function<Node, String> name) {
        return Suppliers.memoize(() -> topology.nodes().stream().collect(groupingBy(node -> key(name.apply(node)))))
                ::get;
    }
}
