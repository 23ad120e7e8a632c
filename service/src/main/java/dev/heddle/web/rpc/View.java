package dev.heddle.web.rpc;

import dev.heddle.api.v1.ErrorReason;
import dev.heddle.format.RootedTopology;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.history.History;
import dev.heddle.manager.history.Missing;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.fabric.Aliases;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.forwarding.MulticastTable;
import dev.heddle.model.lid.LidMap;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.function.SingletonSupplier;

/**
 * A subnet held at one snapshot, with the indexes that calls need. A call takes one view and asks nothing else, so its
 * answer cannot mix two moments.
 */
public final class View {
    private final Subnet subnet;
    private final Snapshot snapshot;
    private final Fingerprints revisions;
    private final Names names;
    private final Supplier<List<Link>> links;
    private final Supplier<List<EndPort>> endPortsByLid;
    private final Supplier<Map<PortState, Integer>> linksByState;
    private volatile Names namesWithMissing;
    private volatile @Nullable Names namesWithMissingPorts;

    View(Subnet subnet, Snapshot snapshot, Fingerprints revisions, Names names) {
        this.subnet = subnet;
        this.revisions = revisions;
        this.snapshot = snapshot;
        this.names = names.explaining(this::absence).withAliases(this::aliases);
        this.namesWithMissing = names.withAliases(this::aliases);
        this.links = SingletonSupplier.of(snapshot.topology()::links);
        this.endPortsByLid = SingletonSupplier.of(this::sortEndPorts);
        this.linksByState = SingletonSupplier.of(this::countLinks);
    }

    /** The subnet's resource name. */
    String name() {
        return "subnets/" + subnet.name();
    }

    String nameOf(Link link) {
        return name() + "/links/" + ResourceName.idOf(link.a());
    }

    /** For changes, and for what has an owner and a revision of its own, such as groups and events. */
    public Subnet subnet() {
        return subnet;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    /** The revision of a collection that follows from this snapshot alone, and not from its multicast tables. */
    long revisionOf(Object collection, LongSupplier revision) {
        return revisions.remember(snapshot, collection, revision);
    }

    /** The revision of the names and LIDs of all end ports, which the tables of every switch show. */
    long destinationsRevision() {
        return revisionOf(
                EndPort.class,
                () -> Fingerprints.of(endPortsByLid(), port -> Fingerprints.fingerprint(refs().port(port.id()))));
    }

    public Topology topology() {
        return snapshot.topology();
    }

    public LidMap lids() {
        return snapshot.lids();
    }

    /** As they are now: hosts change them between snapshots. */
    Aliases aliases() {
        return subnet.aliases().view();
    }

    public Names names() {
        return names;
    }

    /** Also finds the nodes that are missing, by their last names. They have no links. */
    public Names namesWithMissing() {
        Topology known = subnet.history().withMissingNodes();
        Names last = namesWithMissing;
        if (!last.areOf(known, lids())) {
            last = new Names(known, lids()).withAliases(this::aliases);
            namesWithMissing = last;
        }
        return last;
    }

    /** Also finds the ports that are down on adapters that are not missing. */
    Names namesWithMissingPorts() {
        Topology known = subnet.history().withMissingPorts();
        Names last = namesWithMissingPorts;
        if (last == null || !last.areOf(known, lids())) {
            Names ofNodes = namesWithMissing();
            last = ofNodes.areOf(known, lids()) ? ofNodes : new Names(known, lids()).withAliases(this::aliases);
            namesWithMissingPorts = last;
        }
        return last;
    }

    /** That the node or port with this name is missing, and since when. */
    private Optional<String> absence(String name) {
        History history = subnet.history();
        if (history.missingNodes().isEmpty()) {
            return downPort(name);
        }
        Names known = namesWithMissing();
        List<Node> named = known.find(name);
        List<Node> nodes = named.isEmpty()
                ? NameSyntax.numberedPort(name)
                        .map(port -> known.find(port.node()))
                        .orElse(named)
                : named;
        return nodes.stream()
                .flatMap(node -> history.missingSince(node.guid()).stream())
                .max(Comparator.naturalOrder())
                .map(since ->
                        (nodes.size() == 1 ? refs().node(nodes.get(0).guid()).getLabel() : name)
                                + " is missing from the fabric since " + since.truncatedTo(ChronoUnit.SECONDS))
                .or(() -> downPort(name));
    }

    /** That the port with this GUID is down, on an adapter that is still there. */
    private Optional<String> downPort(String name) {
        return Names.asGuid(name)
                .filter(guid -> topology().endPort(guid).isEmpty())
                .flatMap(guid -> subnet.history().withMissingPorts().endPort(guid))
                .map(port -> refs().port(port.id()).getLabel() + " has no link");
    }

    Refs refs() {
        return new Refs(topology(), lids(), subnet.history()::withMissingPorts);
    }

    /** Refuses a call that makes no sense before the first sweep. */
    void requireDiscovered() {
        if (snapshot.fabric().local() == null) {
            throw Errors.of(
                    ErrorReason.NOT_DISCOVERED, "the fabric has not been discovered yet; wait for the first sweep");
        }
    }

    /** The manager's own port. */
    PortId localPort() {
        requireDiscovered();
        return Objects.requireNonNull(snapshot.fabric().local());
    }

    /** The topology as seen from this manager. */
    RootedTopology rootedTopology() {
        return new RootedTopology(topology(), localPort());
    }

    /** The partitions in which ports keep another manager's keys. */
    public Set<PKey> disputedKeys() {
        return subnet.policyStatus().disputedKeys(snapshot);
    }

    /** The link at a port, or else the one that has last gone missing there. */
    Optional<Link> lastLinkAt(PortId end) {
        return Optional.ofNullable(topology().peerOf(end))
                .map(peer -> new Link(end, peer))
                .or(() -> subnet.history().missing().links().stream()
                        .filter(gone ->
                                gone.link().a().equals(end) || gone.link().b().equals(end))
                        .max(Comparator.comparing(Missing.MissingLink::since))
                        .map(Missing.MissingLink::link));
    }

    List<Link> links() {
        return links.get();
    }

    public Map<PortState, Integer> linksByState() {
        return linksByState.get();
    }

    /** A link is only as far up as its lower end. */
    PortState state(Link link) {
        return Collections.min(List.of(state(link.a()), state(link.b())));
    }

    /** The end ports that have a LID. */
    List<EndPort> endPortsByLid() {
        return endPortsByLid.get();
    }

    public FabricNode device(Node node) {
        return snapshot.fabric().node(node.guid()).orElseThrow();
    }

    /** The switch in a resource name. */
    FabricNode aSwitch(ResourceName name) {
        Node node = names.nodeById(name.field(), name.id());
        if (!node.isSwitch()) {
            throw Errors.notFound(name.field(), node.guid() + " is not a switch");
        }
        return device(node);
    }

    /** A manager without a plan intends no change. */
    LinearTable intendedLft(FabricNode sw) {
        return snapshot.plan()
                .map(plan -> plan.lft(sw.guid()))
                .orElse(sw.asSwitch().lft());
    }

    MulticastTable intendedMft(FabricNode sw) {
        return snapshot.plan()
                .map(plan -> plan.mft(sw.guid()))
                .orElse(sw.asSwitch().mft());
    }

    private PortState state(PortId port) {
        return snapshot.fabric().port(port).orElseThrow().state();
    }

    private List<EndPort> sortEndPorts() {
        return topology().endPorts().stream()
                .filter(port -> lids().lidOf(port.guid()).isUnicast())
                .sorted(Comparator.comparing(port -> lids().lidOf(port.guid())))
                .toList();
    }

    private Map<PortState, Integer> countLinks() {
        Map<PortState, Integer> counts = new EnumMap<>(PortState.class);
        links().forEach(link -> counts.merge(state(link), 1, Integer::sum));
        return counts;
    }
}
