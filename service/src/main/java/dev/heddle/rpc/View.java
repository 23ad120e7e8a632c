package dev.heddle.rpc;

import dev.heddle.api.v1.Path;
import dev.heddle.fabric.FabricNode;
import dev.heddle.forwarding.LinearTable;
import dev.heddle.forwarding.MulticastTable;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortState;
import dev.heddle.lid.LidMap;
import dev.heddle.snapshot.Snapshot;
import dev.heddle.subnet.Subnet;
import dev.heddle.topology.EndPort;
import dev.heddle.topology.Link;
import dev.heddle.topology.Node;
import dev.heddle.topology.PortId;
import dev.heddle.topology.Topology;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/**
 * A subnet held at one snapshot, with the indexes that calls need. A call takes one view and asks nothing else, so its
 * answer cannot mix two moments.
 */
public final class View {
    private final Subnet subnet;
    private final Snapshot snapshot;
    private final Names names;
    private final Supplier<List<Link>> links;
    private final Supplier<List<EndPort>> endPortsByLid;
    private final Supplier<Map<PortState, Integer>> linksByState;

    View(Subnet subnet, Snapshot snapshot) {
        this.subnet = subnet;
        this.snapshot = snapshot;
        this.names = new Names(snapshot.topology(), snapshot.lids());
        this.links = SingletonSupplier.of(snapshot.topology()::links);
        this.endPortsByLid = SingletonSupplier.of(this::sortEndPorts);
        this.linksByState = SingletonSupplier.of(this::countLinks);
    }

    /** The subnet's resource name. */
    public String name() {
        return "subnets/" + subnet.name();
    }

    /** For changes, and for what has an owner and a revision of its own, such as groups and events. */
    public Subnet subnet() {
        return subnet;
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    /** Revisions start anew with the process, and a page token must not outlive that. */
    public long revision() {
        return snapshot.revision() << Integer.SIZE ^ snapshot.time().toEpochMilli();
    }

    public Topology topology() {
        return snapshot.topology();
    }

    public LidMap lids() {
        return snapshot.lids();
    }

    public Names names() {
        return names;
    }

    public List<Link> links() {
        return links.get();
    }

    public Map<PortState, Integer> linksByState() {
        return linksByState.get();
    }

    /** A link is only as far up as its lower end. */
    public PortState state(Link link) {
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
    public FabricNode aSwitch(ResourceName name) {
        Node node = names.nodeById(name.field(), name.id());
        if (!node.isSwitch()) {
            throw Errors.notFound(name.field(), node.guid() + " is not a switch");
        }
        return device(node);
    }

    /** The route with the SL that the SA gives for it: on one lane, that of the partition. */
    Path path(EndPort source, EndPort destination, Lid lid, PKey partition) {
        Path routed = new RoutingMessages(names)
                .path(source, destination, lid, snapshot.tracer().trace(source, lid));
        return snapshot.lanes().isSingle() && partition.isValid()
                ? routed.toBuilder()
                        .setServiceLevel(subnet.partitions().policy().serviceLevel(partition))
                        .build()
                : routed;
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
