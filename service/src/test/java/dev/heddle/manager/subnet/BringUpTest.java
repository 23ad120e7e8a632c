package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.mkey.ManagementKey;
import dev.heddle.manager.snapshot.Snapshot;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.plan.Planners;
import dev.heddle.plan.Refusal;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.sim.Audit;
import dev.heddle.sim.SimSettings;
import dev.heddle.verify.Verdict;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BringUpTest {
    @ParameterizedTest
    @ValueSource(
            strings = {"fattree2:4", "fattree3:4,shuffle", "torus:3x4:1", "dragonfly:3:1:2", "random:12:4:1", "demo"})
    void bringsUpMixedHardwareWithoutARefusalAndThenWritesNothing(String spec) {
        Bench bench = new Bench(
                FabricSpec.parse(spec).topology(),
                SimSettings.simulated(spec.length()).withMixedHardware());
        Subnet subnet = bench.bringUp();
        bench.settle();

        bench.assertWorks(subnet);
        assertThat(bench.sim.refusals()).isEmpty();
        assertThat(subnet.snapshot().topology().links())
                .isEqualTo(bench.sim.topology().links());
        long sets = bench.sim.tally().sets();
        Snapshot first = subnet.snapshot();
        for (SweepKind kind : List.of(SweepKind.LIGHT, SweepKind.HEAVY, SweepKind.UPDATE)) {
            assertThat(bench.sweep(subnet, kind).wasQuiet()).as("%s", kind).isTrue();
        }
        assertThat(bench.sim.tally().sets()).isEqualTo(sets);
        assertThat(subnet.snapshot()).isSameAs(first);
        assertThat(Bench.messages(subnet, EventType.SUBNET_UP)).hasSize(1);
    }

    @Test
    void managesFromASwitch() {
        Bench bench = new Bench("fattree2:4");
        PortId portZero = new PortId(bench.sim.topology().switches().get(0).guid(), 0);
        Subnet subnet = bench.awaitUp(bench.start(portZero, SubnetSettings.DEFAULT, SubnetStores.none()));

        bench.assertWorks(subnet);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void managesTwoHostsBackToBackAndNoticesTheirCableWithoutATrap() {
        Bench bench = new Bench(
                new TestFabric().adapter("a").adapter("b").link("a", 1, "b", 1).build());
        Subnet subnet = bench.bringUp();
        bench.assertWorks(subnet);

        bench.sim.controls().cut(bench.sim.defaultPort());
        bench.await(subnet, () -> Bench.problems(subnet).contains(Problem.Kind.LOCAL_PORT_DOWN));
        bench.sim.controls().restore(bench.sim.defaultPort());
        bench.assertWorks(bench.awaitUp(subnet));
    }

    @Test
    void reachesEachPortOfAnAdapterByItsOwnRoute() {
        TestFabric fabric = new TestFabric().switches("s", "t").link("s", "t");
        fabric.host("manager", "s", "t")
                .host("dual", "t", "s")
                .router("gateway")
                .link("gateway", "t");
        Bench bench = new Bench(fabric.build(), SimSettings.simulated(3).withMixedHardware());
        Subnet subnet = bench.bringUp();

        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().lids().ranges()).hasSize(7);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void givesPortsTheirParameters() {
        Bench bench = new Bench("fattree2:4");
        Snapshot snapshot = bench.bringUp().snapshot();
        PortId host = bench.hosts().get(3);
        PortInfo info = bench.sim.portInfo(host);
        PortInfo facing = bench.sim.portInfo(snapshot.topology().peerOf(host));

        assertThat(info.masterSmLid())
                .isEqualTo(bench.sim.portInfo(bench.sim.defaultPort()).lid());
        assertThat(info.get(PortInfo.GID_PREFIX)).isEqualTo(0xFE80_0000_0000_0000L);
        assertThat(info.get(PortInfo.SUBNET_TIMEOUT)).isEqualTo(18);
        assertThat(info.neighborMtu())
                .isEqualTo(facing.neighborMtu())
                .isEqualTo(info.mtuCap().min(facing.mtuCap()));
        assertThat(facing.get(PortInfo.HOQ_LIFE)).isEqualTo(16);
        assertThat(facing.get(PortInfo.VL_STALL_COUNT)).isEqualTo(7);
        assertThat(bench.sim.portInfo(bench.trunks().get(0).a()).get(PortInfo.HOQ_LIFE))
                .isEqualTo(18);
        assertThat(bench.sim.keys(host).get(0)).isEqualTo(PKey.DEFAULT);
    }

    @Test
    void keepsTheLidsThatPortsHave() {
        Topology plain = FabricSpec.parse("fattree2:4").topology();
        Node chosen = plain.nodes().get(plain.nodes().size() - 1);
        Topology addressed = Topology.of(plain.nodes().stream()
                .map(node -> node.equals(chosen)
                        ? node.withPorts(List.of(Values.withLid(node.ports().get(0), new Lid(4096), 0)))
                        : node)
                .toList());
        Bench bench = new Bench(addressed);
        Subnet subnet = bench.bringUp();

        bench.assertWorks(subnet);
        assertThat(bench.sim.portInfo(new PortId(chosen.guid(), 1)).lid()).isEqualTo(new Lid(4096));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void leavesOutTheTwinOfANodeAndSaysWhere(boolean ofSwitch) {
        TestFabric fabric = new TestFabric().switches("core", "a", "b").host("manager", "core");
        fabric.link("core", 5, "a", 1)
                .link("core", 6, "b", 2)
                .link("core", 7, "a", 2)
                .host("x", "a")
                .host("y", "b");
        Bench bench = new Bench(fabric.build());
        bench.sim.controls().duplicateGuids(fabric.guid(ofSwitch ? "b" : "y"), fabric.guid(ofSwitch ? "a" : "x"));
        Subnet subnet = bench.awaitUp(
                bench.start(new PortId(fabric.guid("manager"), 1), SubnetSettings.DEFAULT, SubnetStores.none()));

        bench.settle();
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.DUPLICATE_GUID);
        assertThat(bench.sim.portInfo(new PortId(fabric.guid("x"), 1)).state()).isEqualTo(PortState.ACTIVE);
        assertThat(bench.sim.portInfo(new PortId(fabric.guid("y"), 1)).state()).isEqualTo(PortState.INIT);

        Guid twin = fabric.guid(ofSwitch ? "b" : "y");
        bench.sim.controls().duplicateGuids(twin, twin);
        bench.sim.runFor(Duration.ofSeconds(11));
        bench.assertWorks(subnet);
        assertThat(Bench.problems(subnet)).isEmpty();
    }

    @Test
    void leavesASilentPortAtInitUntilItAnswers() {
        Bench bench = new Bench("fattree2:4");
        PortId host = bench.hosts().get(5);
        bench.sim.controls().silence(host.node(), true);
        Subnet subnet = bench.bringUp();

        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.SILENT_NEIGHBOUR);
        assertThat(bench.sim.portInfo(bench.sim.topology().peerOf(host)).state())
                .isEqualTo(PortState.INIT);

        bench.sim.controls().silence(host.node(), false);
        bench.sim.runFor(Duration.ofSeconds(11));
        bench.assertWorks(subnet);
    }

    @Test
    void stopsAtTheLongestDirectedRoute() {
        Bench bench = new Bench("mesh:66:1");
        Subnet subnet = bench.bringUp();

        assertThat(subnet.snapshot().graph().switchCount()).isEqualTo(63);
        assertThat(Bench.problems(subnet)).containsOnly(Problem.Kind.TOO_FAR);
    }

    @Test
    void installsCreditLoopsOnlyWhenToldTo() {
        Bench strict = new Bench("torus:5x5:1");
        Subnet refusing = strict.bringUp(Bench.routed(SubnetSettings.DEFAULT, Planners.policy("minhop")));
        strict.assertWorks(refusing);
        assertThat(refusing.snapshot().assessment().refusals())
                .extracting(Refusal::engine)
                .containsExactly("minhop");
        assertThat(Bench.messages(refusing, EventType.ROUTING_REFUSED))
                .singleElement()
                .asString()
                .contains("credit loop");

        Bench lenient = new Bench("torus:5x5:1");
        Subnet allowing = lenient.bringUp(
                Bench.routed(SubnetSettings.DEFAULT, Planners.policy("minhop").withAllowCreditLoops(true)));
        assertThat(allowing.snapshot().assessment().verdict().outcome()).isEqualTo(Verdict.Outcome.UNSOUND);
        assertThat(Audit.of(lenient.sim).defects()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"lash", "dfsssp", "torus-2QoS"})
    void programsTheVlsThatAnEngineNeeds(String engine) {
        Bench bench = new Bench("torus:5x5:1");
        Subnet subnet = bench.bringUp(Bench.routed(SubnetSettings.DEFAULT, Planners.policy(engine)));
        Snapshot snapshot = subnet.snapshot();

        assertThat(snapshot.plan().orElseThrow().routes().engine()).isEqualTo(engine);
        assertThat(bench.sim.refusals()).isEmpty();
        assertThat(Audit.of(bench.sim)
                        .withServiceLevels((source, destination) -> snapshot.tracer()
                                .summarize(source.value(), destination.value())
                                .serviceLevel())
                        .defects())
                .isEmpty();
        int manager = bench.sim.portInfo(bench.sim.defaultPort()).lid().value();
        assertThat(bench.hosts())
                .map(bench.sim::portInfo)
                .allSatisfy(host -> assertThat(host.get(PortInfo.MASTER_SM_SL))
                        .isEqualTo(snapshot.tracer()
                                .summarize(host.lid().value(), manager)
                                .serviceLevel()));
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();
    }

    @Test
    void givesEachAdapterSeveralLids() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp(Bench.routed(SubnetSettings.DEFAULT, RoutingPolicy.DEFAULT.withLmc(2)));

        bench.assertWorks(subnet);
        assertThat(bench.hosts())
                .allSatisfy(host -> assertThat(bench.sim.portInfo(host).lmc()).isEqualTo(2));
    }

    @Test
    void locksOutAManagerWithoutTheManagementKey() {
        Bench bench = new Bench("fattree2:4");
        SubnetSettings keyed = SubnetSettings.DEFAULT.withSweeps(
                SubnetSettings.DEFAULT.sweeps().withManagementKey(new ManagementKey(0x5EC2E7, 2, 0)));
        Subnet first = bench.bringUp(keyed);
        bench.sim.controls().cut(bench.trunks().get(0).a());
        bench.settle();
        bench.assertWorks(first);
        assertThat(bench.sim.refusals()).isEmpty();
        bench.kill(first);

        Subnet keyless = bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, SubnetStores.none());
        bench.await(
                keyless, () -> !Bench.messages(keyless, EventType.SWEEP_FAILED).isEmpty());
        assertThat(Bench.messages(keyless, EventType.SWEEP_FAILED).get(0)).contains("M_Key");
    }
}
