package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import dev.heddle.sim.Audit;
import dev.heddle.sim.Defect;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Managers on a simulated fabric and simulated time. It watches every Set for a forwarding loop. */
public final class Bench {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    public final Simulator sim;
    private final Map<Subnet, Runnable> killers = new HashMap<>();
    private final List<Defect> loops = new ArrayList<>();

    /** A manager reads its port as it opens it. Another's whole sweep would fit into that wait, so none begins. */
    private boolean opening;

    public Bench(String spec) {
        this(FabricSpec.parse(spec).topology());
    }

    public Bench(Topology topology) {
        this(topology, SimSettings.simulated(1));
    }

    public Bench(Topology topology, SimSettings settings) {
        sim = new Simulator(topology, settings);
        sim.onSet(set -> Audit.of(sim).loopAfter(set).ifPresent(loops::add));
    }

    public Subnet start(PortId at, SubnetSettings settings, SubnetStores stores) {
        return start(at, sim.opener(at), settings, stores, Computation.DIRECT);
    }

    public Subnet start(
            PortId at, MadPort.Opener opener, SubnetSettings settings, SubnetStores stores, Computation planning) {
        opening = true;
        Subnet subnet;
        try {
            subnet = Subnet.open(
                    "test",
                    opener,
                    settings,
                    stores,
                    Timing.stepped(sim.ticker(), sim.clock()).planningOn(planning));
        } finally {
            opening = false;
        }
        List<Runnable> parties = List.of(sim.addParty(subnet::stepPort), sim.addParty(() -> {
            if (!opening) {
                subnet.step();
            }
        }));
        killers.put(subnet, () -> {
            parties.forEach(Runnable::run);
            sim.kill(at);
        });
        return subnet;
    }

    /** One that the others cannot tell from a manager of another make. */
    public Subnet startForeign(PortId at, SubnetSettings settings, SubnetStores stores) {
        return start(at, role -> new ForeignPort(sim.open(at, role)), settings, stores, Computation.DIRECT);
    }

    /** The default port, for {@link #start(QuirkyPort, SubnetSettings)}. */
    public QuirkyPort quirkyPort() {
        return new QuirkyPort(sim.open(sim.defaultPort(), Role.MANAGER));
    }

    public Subnet start(QuirkyPort port, SubnetSettings settings) {
        return start(sim.defaultPort(), role -> port, settings, SubnetStores.none(), Computation.DIRECT);
    }

    public Subnet bringUp(QuirkyPort port) {
        return awaitUp(start(port, SubnetSettings.DEFAULT));
    }

    public Subnet bringUp() {
        return bringUp(SubnetSettings.DEFAULT);
    }

    public Subnet bringUp(SubnetSettings settings) {
        return awaitUp(start(sim.defaultPort(), settings, SubnetStores.none()));
    }

    public Subnet awaitUp(Subnet subnet) {
        await(subnet, () -> subnet.snapshot().assessment().up());
        return subnet;
    }

    public void kill(Subnet subnet) {
        killers.remove(subnet).run();
    }

    public void await(Subnet subnet, BooleanSupplier condition) {
        assertThat(sim.runUntil(condition, PATIENCE))
                .as(() -> "in time; the events were:\n" + String.join("\n", messages(subnet, null)))
                .isTrue();
    }

    /** Lets links train and their traps be acted on, but no timer run out. */
    public void settle() {
        sim.runFor(Duration.ofMillis(500));
    }

    public SweepReport sweep(Subnet subnet, SweepKind kind) {
        return finish(subnet, subnet.requestSweep(kind, "a test"));
    }

    public SweepReport finish(Subnet subnet, Sweep sweep) {
        await(subnet, () -> sweep.report().state().isOver());
        return sweep.report();
    }

    /** The hardware itself passes the audit, and holds what the snapshot says. */
    public void assertWorks(Subnet subnet) {
        assertThat(subnet.snapshot().assessment().up()).as("up").isTrue();
        assertThat(Audit.of(sim, subnet.snapshot().fabric().local()).defects()).isEmpty();
        assertThat(loops).isEmpty();
        lfts(subnet)
                .forEach((sw, table) -> subnet.snapshot()
                        .lids()
                        .ranges()
                        .values()
                        .forEach(lids -> assertThat(sim.route(sw, lids.base()))
                                .isEqualTo(table.port(lids.base().value()))));
    }

    /** The forwarding loops that any Set has closed so far. */
    public List<Defect> loops() {
        return loops;
    }

    public List<PortId> hosts() {
        return sim.topology().endPorts().stream()
                .filter(port -> !port.node().isSwitch())
                .map(EndPort::id)
                .toList();
    }

    public List<Link> trunks() {
        Topology topology = sim.topology();
        return topology.links().stream()
                .filter(link -> topology.node(link.a().node()).orElseThrow().isSwitch()
                        && topology.node(link.b().node()).orElseThrow().isSwitch())
                .toList();
    }

    public static SubnetSettings routed(SubnetSettings settings, RoutingPolicy routing) {
        return settings.withSweeps(settings.sweeps().withRouting(routing));
    }

    public static SubnetSettings withQos(int vls) {
        QosTables tables = QosTables.even(vls);
        QosTablesByType policy = new QosTablesByType(Map.of(NodeType.SWITCH, tables, NodeType.ADAPTER, tables));
        return SubnetSettings.DEFAULT.withSweeps(TestSettings.withQos(SubnetSettings.DEFAULT.sweeps(), policy));
    }

    public static Map<Guid, LinearTable> lfts(Subnet subnet) {
        return subnet.snapshot().topology().switches().stream()
                .collect(Collectors.toMap(
                        Node::guid, sw -> subnet.snapshot().fabric().lft(sw.guid())));
    }

    public static List<Problem.Kind> problems(Subnet subnet) {
        return subnet.snapshot().assessment().problems().stream()
                .map(Problem::kind)
                .toList();
    }

    /** The messages of one type of event, or of all. */
    public static List<String> messages(Subnet subnet, EventType type) {
        return subnet.events().after(0, 10_000).stream()
                .filter(event -> type == null || event.type() == type)
                .map(Event::message)
                .toList();
    }
}
