package dev.heddle.manager.state;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.state.PolicyProblem.Kind;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.subnet.Timing;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.policy.partition.PortSelector;
import dev.heddle.sim.SimulatedPort;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A small fat tree with one tenant's host, a bystander, and places for two managers. */
final class Site {
    static final PKey TENANT = new PKey(0x44);
    static final PKey LIMITED = Partition.DEFAULT_KEY;

    final Bench bench = new Bench("fattree2:4");
    final FaultyDatabase database = new FaultyDatabase();
    final PortId first = bench.hosts().get(0);
    final PortId second = bench.hosts().get(2);
    final PortId member = bench.hosts().get(5);
    final PortId bystander = bench.hosts().get(7);
    final Guid spine = bench.sim.topology().switches().get(5).guid();

    private final Map<Subnet, SimulatedPort> ports = new HashMap<>();
    private final Set<Subnet> frozen = new HashSet<>();
    private final Map<Subnet, List<Runnable>> parties = new HashMap<>();

    Subnet start(PortId at) {
        return start(at, database);
    }

    /** The first place has the higher priority. Returns once the manager has found its role. */
    Subnet start(PortId at, FaultyDatabase with) {
        return start(at, with, UnaryOperator.identity());
    }

    Subnet start(PortId at, FaultyDatabase with, UnaryOperator<MadPort> wrapper) {
        SimulatedPort port = bench.sim.open(at, Role.MANAGER);
        Subnet subnet = Subnet.open(
                "test",
                role -> wrapper.apply(port),
                TestSettings.ofPriority(at.equals(first) ? 5 : 1),
                with.storesOf(at),
                Timing.stepped(bench.sim.ticker(), bench.sim.clock()));
        ports.put(subnet, port);
        parties.put(
                subnet,
                Stream.<Runnable>of(subnet::stepPort, subnet::step)
                        .map(step -> bench.sim.addParty(() -> {
                            if (!frozen.contains(subnet)) {
                                step.run();
                            }
                        }))
                        .toList());
        settle();
        return subnet;
    }

    /** A master that has limited the default partition and made the tenant. */
    Subnet startWithTenant() {
        Subnet master = start(first);
        importTenant(master, true);
        return master;
    }

    void importTenant(Subnet master, boolean withMember) {
        String members = withMember ? guid(member) + "=full" : "";
        master.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "T=0x44 : " + members + ";").partitions(), APPLY);
        settle();
    }

    void revoke(Subnet master) {
        master.partitions()
                .update(TENANT, old -> old.minus(Set.of(new PortSelector.Port(guid(member)))), Set.of(), APPLY);
    }

    void grant(Subnet master, PortId host) {
        master.partitions()
                .update(TENANT, old -> old.plus(List.of(Values.member(guid(host), Access.FULL))), Set.of(), APPLY);
    }

    void drainSpine(Subnet master) {
        master.drains()
                .add(
                        Drain.unnamed(new PortId(spine, 0), false),
                        master.snapshot().topology(),
                        first,
                        APPLY);
    }

    /** Whether any host's packets to another are sent to the spine. */
    boolean spineCarriesTraffic() {
        Topology topology = bench.sim.topology();
        return bench.hosts().stream()
                .map(host -> topology.peerOf(host).node())
                .anyMatch(leaf -> bench.hosts().stream()
                        .map(host -> topology.peerOf(new PortId(
                                leaf,
                                bench.sim.route(leaf, bench.sim.portInfo(host).lid()))))
                        .anyMatch(next -> next.node().equals(spine)));
    }

    void kill(Subnet subnet) {
        parties.remove(subnet).forEach(Runnable::run);
        ports.get(subnet).close();
    }

    void freeze(Subnet subnet, boolean stopped) {
        var unused = stopped ? frozen.add(subnet) : frozen.remove(subnet);
        ports.get(subnet).freeze(stopped);
    }

    void cutPower() {
        List.copyOf(parties.keySet()).forEach(this::kill);
        bench.sim.topology().nodes().forEach(node -> bench.sim.controls().reboot(node.guid()));
        settle();
    }

    void reboot(PortId host) {
        bench.sim.controls().reboot(host.node());
        settle();
    }

    /** Long enough for a failover, and for the last master's lease to run out. */
    void settle() {
        bench.sim.runFor(Duration.ofSeconds(8));
    }

    Guid guid(PortId host) {
        return bench.sim.topology().port(host).orElseThrow().guid();
    }

    /** Those of a host that is Active. */
    Set<PKey> keys(PortId host) {
        assertThat(bench.sim.portInfo(host).state()).isEqualTo(PortState.ACTIVE);
        return bench.sim.keys(host).stream().filter(PKey::isValid).collect(Collectors.toSet());
    }

    static List<Kind> problems(Subnet subnet) {
        return subnet.policyStatus().problems().stream()
                .map(PolicyProblem::kind)
                .toList();
    }
}
