package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.Fabric;
import dev.heddle.model.fabric.TopologyBuilder;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.Samples;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.Access;
import dev.heddle.policy.partition.Member;
import dev.heddle.sim.Controls;
import dev.heddle.sim.SimSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A master passes over what it takes to be unchanged. Its successor looks at everything, and must find no work. */
class ShortCutsTest {
    private static final int EVENTS = 12;

    private Bench bench;
    private Subnet subnet;
    private Random random;

    static IntStream seeds() {
        return IntStream.range(0, Integer.getInteger("heddle.seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRestartAfterManyRepairsChangesNoPort(int seed) {
        random = new Random(seed);
        TestFabric fabric = Samples.leavesAndSpines(4, 2, 1 + seed % 2, 2)
                .host("twice", "leaf1", "leaf2")
                .hosts("spine0", 1);
        bench = new Bench(
                fabric.switchPorts(12).build(), SimSettings.simulated(seed).withMixedHardware());
        SubnetSettings settings = Bench.routed(SubnetSettings.DEFAULT, RoutingPolicy.DEFAULT.withLmc(seed % 3));
        SubnetStores stores = SubnetStores.none();
        subnet = bench.awaitUp(bench.start(bench.sim.defaultPort(), settings, stores));
        for (int event = 0; event < EVENTS; event++) {
            disturb();
            if (random.nextInt(3) > 0) {
                bench.settle();
            }
            Fabric known = subnet.snapshot().fabric();
            assertThat(subnet.snapshot().topology()).isEqualTo(new TopologyBuilder().topologyOf(known));
        }
        bench.sim.runFor(Duration.ofSeconds(25));
        bench.assertWorks(subnet);
        Map<PortId, List<Object>> repaired = hardware();

        bench.kill(subnet);
        subnet = bench.awaitUp(bench.start(bench.sim.defaultPort(), settings, stores));

        assertThat(hardware()).isEqualTo(repaired);
    }

    /** Neither changes the number of nodes. */
    @Test
    void aSecondPortAndAHostInAnothersSteadGetTheirLids() {
        TestFabric fabric = Samples.leavesAndSpines(3, 2, 1, 1)
                .host("twice", "leaf1", "leaf2")
                .host("old", "leaf1")
                .host("new", "leaf2");
        bench = new Bench(fabric.build());
        Controls controls = bench.sim.controls();
        List<PortId> latecomers = List.of(fabric.portId("twice", 2), fabric.portId("new", 1));
        latecomers.forEach(controls::cut);
        subnet = bench.bringUp();

        controls.restore(latecomers.get(0));
        bench.settle();
        bench.assertWorks(subnet);

        controls.restore(latecomers.get(1));
        bench.sim.schedule(SimSettings.simulated(1).training(), () -> controls.cut(fabric.portId("old", 1)));
        bench.settle();
        bench.assertWorks(subnet);
        assertThat(latecomers)
                .allMatch(port -> subnet.snapshot()
                        .lids()
                        .portOf(bench.sim.portInfo(port).lid())
                        .isPresent());
    }

    @Test
    void onlyACutBetweenSwitchesLeavesEndPortsAsTheyWere() {
        bench = new Bench(Samples.leavesAndSpines(3, 2, 1, 1)
                .host("twice", "leaf1", "leaf2")
                .build());
        subnet = bench.bringUp();
        List<Link> links = new ArrayList<>(bench.sim.topology().links());
        links.removeIf(link -> List.of(link.a(), link.b()).contains(bench.sim.defaultPort()));
        for (Link link : links) {
            Fabric before = subnet.snapshot().fabric();
            bench.sim.controls().cut(link.a());
            bench.sim.runFor(Duration.ofSeconds(11));

            assertThat(subnet.snapshot().fabric().differsOnlyBetweenSwitchesFrom(before))
                    .isEqualTo(bench.trunks().contains(link));
            bench.sim.controls().restore(link.a());
            bench.settle();
        }
    }

    private void disturb() {
        Controls controls = bench.sim.controls();
        Guid node = any(bench.sim.topology().nodes()).guid();
        switch (random.nextInt(8)) {
            case 0, 1 -> controls.cut(any(bench.trunks()).a());
            case 2 -> controls.cuts().stream().map(Link::a).forEach(controls::restore);
            case 3 -> controls.cut(any(otherHosts()));
            case 4 ->
                controls.reboot(
                        node.equals(bench.sim.defaultPort().node())
                                ? any(otherHosts()).node()
                                : node);
            case 5 -> controls.describe(node, "node " + random.nextInt());
            default -> admit(any(bench.hosts()), new PKey(1 + random.nextInt(3)));
        }
    }

    private void admit(PortId host, PKey key) {
        Member member =
                Values.member(bench.sim.topology().port(host).orElseThrow().guid(), any(List.of(Access.values())));
        if (subnet.state() == ManagerState.MASTER) {
            subnet.partitions().createOrUpdate(key, old -> old.plus(List.of(member)), Set.of(), ChangeOptions.APPLY);
        }
    }

    private List<PortId> otherHosts() {
        List<PortId> hosts = new ArrayList<>(bench.hosts());
        hosts.remove(bench.sim.defaultPort());
        return hosts;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** The PortInfo and P_Keys of every port within the manager's reach. */
    private Map<PortId, List<Object>> hardware() {
        Map<PortId, List<Object>> ports = new HashMap<>();
        subnet.snapshot()
                .fabric()
                .nodes()
                .values()
                .forEach(node -> node.ports().forEach(port -> {
                    PortId id = node.idOf(port);
                    ports.put(id, List.of(port.withInfo(bench.sim.portInfo(id)).info(), bench.sim.keys(id)));
                }));
        return ports;
    }
}
