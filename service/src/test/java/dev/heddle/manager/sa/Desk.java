package dev.heddle.manager.sa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.Attribute;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.LocalPort;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.port.Ticker;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventLog;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Layout;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.FabricNode;
import dev.heddle.model.fabric.FabricPort;
import dev.heddle.model.fabric.TopologyBuilder;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.aliases.AliasRegistry;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.groups.Membership;
import dev.heddle.policy.partition.PartitionPolicy;
import dev.heddle.policy.services.ServiceRegistry;
import dev.heddle.policy.services.ServiceStore;
import dev.heddle.sim.SimSettings;
import dev.heddle.sim.Simulator;
import dev.heddle.util.change.Replicas;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** An SA with no fabric behind it: it answers from a snapshot that tests may alter, to any sender that they name. */
final class Desk {
    static final long SA_KEY = 0x5A;

    /** A MAD that the SA sent. */
    record Sent(Address to, Mad mad) {}

    final Membership membership = new Membership(GroupStore.inMemory(), Replicas.inMemory(), false);
    final List<Sent> sent = new ArrayList<>();
    PartitionPolicy partitions = PartitionPolicy.INITIAL;
    final ServiceRegistry directory;
    final EventLog events;
    final SaServer sa;
    Snapshot snapshot;
    Map<PortId, List<PKey>> newKeys = Map.of();
    final Set<Guid> portsThatAreOff = new HashSet<>();
    SaSettings settings = SaSettings.DEFAULT;
    boolean master = true;
    int refusedLid = -1;
    Instant now = Instant.EPOCH;

    private final Queue<Delivery> arrivals = new ArrayDeque<>();
    private final Ticker ticker = () -> Duration.between(Instant.EPOCH, now).toNanos();
    final AliasRegistry aliases = new AliasRegistry(ticker);
    private final Transport transport = new Transport(new Wire(), ticker, TransportSettings.DEFAULT);
    private long transactions;

    Desk(Snapshot snapshot) {
        this.snapshot = snapshot;
        directory = new ServiceRegistry(ServiceStore.inMemory(), Replicas.inMemory(), () -> now);
        events = new EventLog("test", Guid.ZERO, () -> now);
        Guid own =
                snapshot.fabric().port(snapshot.fabric().local()).orElseThrow().guid();
        sa = new SaServer(
                transport,
                new SaContext(
                        () -> master,
                        () -> this.snapshot,
                        Optional::empty,
                        () -> false,
                        () -> 0,
                        () -> newKeys,
                        () -> partitions,
                        () -> true,
                        () -> List.of(SmInfo.of(own, 99, 1, 0, SmState.MASTER)),
                        membership,
                        directory,
                        aliases,
                        guid -> portsThatAreOff.contains(guid),
                        () -> settings,
                        events,
                        new SaKey(SA_KEY)),
                ticker);
        run();
    }

    static Snapshot bringUp(Topology topology, RoutingPolicy routing) {
        return bringUp(topology, Bench.routed(SubnetSettings.DEFAULT, routing), SubnetStores.none());
    }

    static Snapshot bringUp(Topology topology, SubnetSettings settings, SubnetStores stores) {
        Simulator sim = new Simulator(topology, SimSettings.simulated(1));
        try (Subnet subnet =
                Subnet.open("test", sim.opener(), settings, stores, Timing.stepped(sim.ticker(), sim.clock()))) {
            sim.addParty(subnet::step);
            assertThat(sim.runUntil(() -> subnet.snapshot().assessment().up(), Duration.ofMinutes(1)))
                    .isTrue();
            return subnet.snapshot();
        }
    }

    /** The first end port of the node whose description starts with this word. */
    EndPort port(String name) {
        return snapshot.topology().endPorts().stream()
                .filter(port -> port.node().hostName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    int lid(String name) {
        return snapshot.lids().lidOf(port(name).guid()).value();
    }

    Gid gid(String name) {
        return Gid.of(Gid.DEFAULT_PREFIX, port(name).guid());
    }

    void setKeys(String name, int... keys) {
        changePort(
                name,
                port -> port.withPKeys(IntStream.of(keys).mapToObj(PKey::new).toList()));
    }

    void setGuidCapacity(String name, int capacity) {
        changePort(name, port -> port.withInfo(port.info().with(PortInfo.GUID_CAP, capacity)));
    }

    List<String> messages(EventType type) {
        return events.after(0, 1000).stream()
                .filter(event -> event.type() == type)
                .map(Event::message)
                .toList();
    }

    void changePort(String name, UnaryOperator<FabricPort> change) {
        changeNode(name, node -> node.withPort(change.apply(node.endPorts().get(0))));
    }

    void changeNode(String name, UnaryOperator<FabricNode> change) {
        Map<Guid, FabricNode> nodes = new HashMap<>(snapshot.fabric().nodes());
        nodes.compute(port(name).node().guid(), (guid, node) -> change.apply(node));
        Fabric fabric = new Fabric(snapshot.fabric().local(), nodes, Map.of());
        snapshot = new Snapshot(
                snapshot.revision() + 1,
                now,
                fabric,
                Layout.of(new TopologyBuilder().topologyOf(fabric)),
                snapshot.subnetPlan().orElseThrow(),
                snapshot.assessment().withVerdict(null));
    }

    /** Hands a request to the SA's queue. */
    void deliver(int fromLid, Mad request) {
        deliverAsItIs(Address.gsi(new Lid(fromLid), 0), request.with(Mad.TRANSACTION_ID, ++transactions));
    }

    void deliverAsItIs(Address from, Mad request) {
        arrivals.add(Delivery.of(from, request.toBytes()));
        transport.poll(Duration.ZERO);
    }

    /** Works until there is nothing to do, and returns what was sent. */
    List<Sent> run() {
        while (transport.poll(Duration.ZERO) || sa.step()) {}
        List<Sent> all = List.copyOf(sent);
        sent.clear();
        return all;
    }

    Mad ask(String from, Mad request) {
        deliver(lid(from), request);
        List<Mad> replies = run().stream()
                .map(Sent::mad)
                .filter(mad -> mad.method().isResponse())
                .toList();
        assertThat(replies).hasSize(1);
        return replies.get(0);
    }

    <A extends Attribute<A>> List<A> table(String from, Ask<A> query) {
        Mad reply = ask(from, query.by(Method.GET_TABLE));
        assertThat(reply.status()).isEqualTo(MadStatus.OK);
        return Sa.records(reply, query.values().type());
    }

    /** Hosts acknowledge every Report, and ports answer every Get with zeros. */
    private final class Wire implements MadPort {
        @Override
        public void send(Address to, byte[] bytes, int timeoutMillis, int retries) {
            if (to.lid().value() == refusedLid) {
                throw new PortException("Invalid argument");
            }
            Mad mad = Mad.wrap(bytes);
            sent.add(new Sent(to, mad));
            if (!mad.method().isResponse()) {
                arrivals.add(Delivery.of(to, mad.response(MadStatus.OK).toBytes()));
            }
        }

        @Override
        public Delivery receive(long waitNanos) {
            return arrivals.poll();
        }

        @Override
        public LocalPort local() {
            return new LocalPort("desk", 1, Guid.ZERO);
        }

        @Override
        public Role role() {
            return Role.MANAGER;
        }

        @Override
        public void announce() {}

        @Override
        public void close() {}
    }
}
