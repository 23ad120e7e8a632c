package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.SweepSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.PortQos;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Node;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.SwitchGraph;
import dev.heddle.plan.Planners;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.plan.routing.PortPreferences;
import dev.heddle.plan.routing.engine.EngineOptions;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A running subnet takes other settings. */
class ReconfigureTest {
    private static final SubnetSettings USUAL = SubnetSettings.DEFAULT;

    private final Bench bench = new Bench("fattree2:4");

    @Test
    void theSameSettingsNeedNoSweep() {
        assertThat(bench.bringUp().reconfigure(USUAL, "a test")).isEmpty();
    }

    @Test
    void anotherEngineRoutesTheFabricAfresh() {
        Subnet subnet = bench.bringUp();

        SweepReport sweep = apply(subnet, Bench.routed(USUAL, Planners.policy("updn")));

        assertThat(sweep.kind()).isEqualTo(SweepKind.REROUTE);
        assertThat(engine(subnet)).isEqualTo("updn");
        bench.assertWorks(subnet);
    }

    @Test
    void anEngineThatDoesNotFitIsPassedOver() {
        Subnet subnet = bench.bringUp();

        apply(subnet, Bench.routed(USUAL, Planners.policy("torus-2QoS")));

        assertThat(engine(subnet)).isEqualTo("ftree");
        assertThat(Bench.messages(subnet, EventType.ROUTING_REFUSED))
                .singleElement()
                .asString()
                .contains("torus-2QoS");
        bench.assertWorks(subnet);
    }

    @Test
    void hopWeightsApplyAtOnceAndAListsAbsentGuidIsToldOfOnce() {
        Subnet subnet = bench.bringUp();
        PortId weighted = bench.trunks().get(0).a();
        EngineOptions options = EngineOptions.NONE
                .withRoots(List.of(new Guid(0x999)))
                .withPreferences(new PortPreferences(List.of(), List.of(), Map.of(weighted, 9)));

        apply(subnet, Bench.routed(USUAL, Planners.policy().withOptions(options)));
        bench.sweep(subnet, SweepKind.REROUTE);

        SwitchGraph graph = subnet.snapshot().graph();
        int channel = graph.channel(graph.indexOf(weighted.node()), weighted.number());
        assertThat(subnet.snapshot().load().channels().paths(channel)).isZero();
        assertThat(Bench.messages(subnet, EventType.ROUTING_WARNING))
                .containsExactly("the list of roots names 0x0000000000000999, which is not in the fabric");
        bench.assertWorks(subnet);
    }

    @Test
    void aSweepThatHasBegunEndsOnTheSettingsThatItBeganWith() {
        QuirkyPort port = bench.quirkyPort();
        Subnet subnet = bench.bringUp(port);
        List<String> engines = new ArrayList<>();
        subnet.onSweep(report -> engines.add(engine(subnet)));
        port.loses = mad -> {
            if (mad.carries(NodeInfo.TYPE)) {
                var unused = subnet.reconfigure(Bench.routed(USUAL, Planners.policy("updn")), "a test");
            }
            return false;
        };

        bench.sweep(subnet, SweepKind.HEAVY);
        bench.settle();

        assertThat(engines).containsExactly("ftree", "updn");
    }

    @Test
    void qosThatIsSetAfterATakeoverReachesThePortsAndMovesNoRoute() {
        bench.kill(bench.bringUp());
        Subnet subnet = bench.awaitUp(bench.start(bench.hosts().get(3), USUAL, SubnetStores.none()));
        Map<Guid, LinearTable> routes = Bench.lfts(subnet);

        for (int vls : List.of(2, 4)) {
            QosTables even = QosTables.even(vls);
            QosTables tables = new QosTables(even.slToVl(), even.high(), even.low(), vls);
            QosTablesByType qos = new QosTablesByType(Map.of(NodeType.ADAPTER, tables, NodeType.SWITCH, tables));
            apply(subnet, USUAL.withSweeps(TestSettings.withQos(USUAL.sweeps(), qos)));

            assertThat(subnet.snapshot().assessment().kept()).isEmpty();
            assertThat(bench.hosts()).allSatisfy(host -> {
                PortQos held =
                        subnet.snapshot().fabric().port(host).orElseThrow().qos();
                assertThat(held.slToVl().get(0).get(SlToVlTable.ALL_VLS))
                        .isEqualTo(vls == 2 ? 0x0101_0101_0101_0101L : 0x0123_0123_0123_0123L);
                assertThat(held.arbitration()).containsValue(VlArbitrationBlock.of(tables.low()));
                assertThat(bench.sim.portInfo(host).get(PortInfo.VL_HIGH_LIMIT)).isEqualTo(vls);
            });
        }
        assertThat(Bench.lfts(subnet)).isEqualTo(routes);
    }

    @Test
    void keptTablesStayUntilTheSettingsAgreeWithThem() {
        bench.kill(bench.bringUp(Bench.withQos(3)));
        Subnet subnet = bench.bringUp(Bench.withQos(2));

        assertThat(apply(subnet, Bench.withQos(4)).sets()).isZero();
        assertThat(subnet.snapshot().assessment().kept()).isNotEmpty();

        apply(subnet, Bench.withQos(3));
        assertThat(subnet.snapshot().assessment().kept()).isEmpty();
    }

    @Test
    void namesComeAndGoOnAMasterAndOnAnObserver() {
        Subnet master = bench.bringUp();
        Subnet observer = bench.start(bench.hosts().get(5), TestSettings.observing(USUAL), SubnetStores.none());
        bench.settle();
        Node leaf = master.snapshot().topology().switches().get(0);
        SweepSettings usual = USUAL.sweeps();
        SubnetSettings named = USUAL.withSweeps(new SweepSettings(
                usual.routing(),
                usual.rootMeasure(),
                usual.qos(),
                usual.subnetPrefix(),
                usual.managementKey(),
                Map.of(leaf.guid(), "rack 7"),
                usual.ports()));

        for (Subnet subnet : List.of(master, observer)) {
            var unused = subnet.reconfigure(named, "a test");
            bench.settle();
            assertThat(subnet.snapshot().topology().node(leaf.guid()))
                    .map(Node::description)
                    .contains("rack 7");

            unused = subnet.reconfigure(USUAL, "a test");
            bench.settle();
            assertThat(subnet.snapshot().topology().node(leaf.guid()))
                    .map(Node::description)
                    .contains(leaf.description());
        }
        bench.assertWorks(master);
    }

    @Test
    void theTimerFollowsANewInterval() {
        Subnet subnet = bench.bringUp(TestSettings.withIntervals(USUAL, Duration.ZERO, Duration.ZERO));
        List<SweepReport> sweeps = new ArrayList<>();
        subnet.onSweep(sweeps::add);

        var unused =
                subnet.reconfigure(TestSettings.withIntervals(USUAL, Duration.ofSeconds(2), Duration.ZERO), "a test");
        bench.sim.runFor(Duration.ofSeconds(9));

        assertThat(sweeps).hasSize(4);
    }

    @Test
    void aNewPriorityMovesTheMastershipInEitherDirection() {
        SubnetStores stores = SubnetStores.none();
        Subnet first = bench.awaitUp(bench.start(bench.sim.defaultPort(), TestSettings.ofPriority(5), stores));
        Subnet second = bench.start(bench.hosts().get(5), TestSettings.ofPriority(3), SubnetStores.none());
        bench.await(second, () -> second.state() == ManagerState.STANDBY);

        assertThat(second.reconfigure(TestSettings.ofPriority(7), "a test")).isEmpty();
        bench.awaitUp(second);
        bench.await(first, () -> first.state() == ManagerState.STANDBY);

        assertThat(second.reconfigure(TestSettings.ofPriority(1), "a test")).isPresent();
        bench.await(second, () -> second.state() == ManagerState.STANDBY);
        bench.assertWorks(bench.awaitUp(first));
    }

    @Test
    void whatNeedsARestartStays() {
        Subnet subnet = bench.bringUp();
        SweepSettings other =
                TestSettings.withSubnetPrefix(USUAL.sweeps(), 7).withRouting(RoutingPolicy.DEFAULT.withLmc(2));

        assertThat(subnet.reconfigure(TestSettings.observing(USUAL.withSweeps(other)), "a test"))
                .isEmpty();
        assertThat(subnet.settings()).isEqualTo(USUAL);
    }

    private SweepReport apply(Subnet subnet, SubnetSettings settings) {
        return bench.finish(subnet, subnet.reconfigure(settings, "a test").orElseThrow());
    }

    private static String engine(Subnet subnet) {
        return subnet.snapshot().plan().orElseThrow().routes().engine();
    }
}
