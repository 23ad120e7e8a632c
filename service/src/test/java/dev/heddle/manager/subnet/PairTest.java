package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import dev.heddle.sim.AppliedSet;
import dev.heddle.util.change.RefusedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairTest {
    private final Bench bench = new Bench("fattree2:6");
    private final PortId first = bench.hosts().get(0);
    private final PortId second = bench.hosts().get(10);
    private final SubnetStores stores = SubnetStores.none();

    @Test
    void aStandbyWritesNothingServesReadsAndNamesTheMaster() {
        Subnet master = bench.awaitUp(start(first, 5));
        Subnet standby = start(second, 1);
        bench.sim.runFor(Duration.ofSeconds(70));

        assertThat(standby.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(standby.madCounters().sent(Method.SET)).isZero();
        assertThat(Bench.lfts(standby)).isEqualTo(Bench.lfts(master));
        assertThat(standby.snapshot().assessment().verdict().isSound()).isTrue();
        assertThatThrownBy(() -> standby.requestSweep(SweepKind.REROUTE, "a test"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(master.localPort().guid().toString());
        assertThat(master.managers())
                .singleElement()
                .satisfies(other -> assertThat(other.priority()).isEqualTo(1));
    }

    @Test
    void theStandbyTakesOverWithinFiveSecondsAndMovesNoRoute() {
        Subnet master = bench.awaitUp(start(first, 5));
        bench.sim.controls().cut(bench.trunks().get(4).a());
        Subnet standby = start(second, 1);
        bench.sim.runFor(Duration.ofSeconds(5));
        Map<Guid, LinearTable> tables = Bench.lfts(master);

        bench.kill(master);
        bench.sim.runFor(Duration.ofSeconds(5));

        bench.assertWorks(standby);
        assertThat(Bench.lfts(standby)).isEqualTo(tables);
        assertThat(bench.hosts())
                .allSatisfy(host -> assertThat(bench.sim.portInfo(host).masterSmLid())
                        .isEqualTo(bench.sim.portInfo(second).lid()));
    }

    @Test
    void aMasterWhoseHostFallsSilentIsReplaced() {
        Subnet master = bench.awaitUp(start(first, 5));
        Subnet standby = start(second, 1);
        bench.sim.runFor(Duration.ofSeconds(5));

        bench.kill(master);
        bench.sim.controls().powerOff(first.node());
        bench.sim.runFor(Duration.ofSeconds(5));

        bench.assertWorks(standby);
    }

    @Test
    void aHigherPriorityGetsTheFabricHandedOverAndGivesItBackWhenItDies() {
        Subnet lower = bench.awaitUp(start(first, 1));
        Map<Guid, LinearTable> tables = Bench.lfts(lower);
        Subnet higher = bench.awaitUp(start(second, 9));

        assertThat(lower.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(Bench.messages(higher, EventType.MANAGER_STATE_CHANGED))
                .last()
                .asString()
                .contains("handover");
        assertThat(Bench.lfts(higher)).isEqualTo(tables);

        bench.kill(higher);
        bench.sim.runFor(Duration.ofSeconds(5));
        bench.assertWorks(lower);
    }

    @Test
    void aMasterThatReturnsWritesItsQosTablesAgain() {
        SubnetSettings settings = withPriority(1);
        QosTablesByType policy = new QosTablesByType(Map.of(NodeType.SWITCH, QosTables.even(2)));
        Subnet lower = bench.awaitUp(
                bench.start(first, settings.withSweeps(TestSettings.withQos(settings.sweeps(), policy)), stores));
        Subnet higher = bench.awaitUp(start(second, 5));
        List<AppliedSet> sets = new ArrayList<>();
        bench.sim.onSet(sets::add);

        bench.kill(higher);
        bench.sim.runFor(Duration.ofSeconds(5));

        bench.assertWorks(lower);
        assertThat(sets).anyMatch(set -> set.attributeId() == SlToVlTable.TYPE.id());
    }

    @Test
    void ofTwoThatStartTogetherTheLowerGuidLeadsAndTheOtherNeverWrites() {
        Subnet higherGuid = start(second, 0);
        Subnet lowerGuid = start(first, 0);
        bench.sim.runFor(Duration.ofSeconds(20));

        bench.assertWorks(lowerGuid);
        assertThat(higherGuid.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(higherGuid.madCounters().sent(Method.SET)).isZero();
    }

    @Test
    void aManagerWithAnotherKeyNeitherDeposesTheMasterNorFightsIt() {
        Subnet master = bench.awaitUp(start(first, 0));
        Candidacy stranger = new Candidacy(15, 0xBAD, Duration.ofMillis(500), 2);
        Subnet other =
                bench.start(second, TestSettings.withCandidacy(SubnetSettings.DEFAULT, stranger), SubnetStores.none());
        bench.sim.runFor(Duration.ofSeconds(30));

        bench.assertWorks(master);
        assertThat(other.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(Bench.messages(master, EventType.FOREIGN_MANAGER))
                .singleElement()
                .asString()
                .contains("SM_Key")
                .doesNotContainIgnoringCase("bad");
    }

    @Test
    void twoFabricsThatEachHadAMasterMergeUnderOne() {
        TestFabric fabric =
                new TestFabric().switches("a", "b").hosts("a", 3).hosts("b", 3).link("a", "b");
        Bench split = new Bench(fabric.build());
        PortId bridge = split.trunks().get(0).a();
        split.sim.controls().cut(bridge);
        Subnet left = split.awaitUp(split.start(fabric.portId("a-h0", 1), withPriority(1), SubnetStores.none()));
        Subnet right = split.awaitUp(split.start(fabric.portId("b-h0", 1), withPriority(2), SubnetStores.none()));

        split.sim.controls().restore(bridge);
        split.sim.runFor(Duration.ofSeconds(15));

        assertThat(left.state()).isEqualTo(ManagerState.STANDBY);
        split.assertWorks(right);
        assertThat(right.snapshot().lids().ranges()).hasSize(8);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void aManagerThatStepsDownInAMergeSoonServesTheWinnersTables(int cable) {
        Bench chain = new Bench("mesh:7:2");
        PortId middle = chain.trunks().get(cable).a();
        chain.sim.controls().cut(middle);
        List<PortId> hosts = chain.hosts();
        Subnet winner = chain.awaitUp(chain.start(hosts.get(0), withPriority(0), SubnetStores.none()));
        Subnet loser = chain.awaitUp(chain.start(hosts.get(hosts.size() - 1), withPriority(0), SubnetStores.none()));

        chain.sim.controls().restore(middle);
        chain.sim.runFor(Duration.ofSeconds(15));

        assertThat(loser.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(loser.snapshot().assessment().verdict().findings()).isEmpty();
        assertThat(Bench.lfts(loser)).isEqualTo(Bench.lfts(winner));
    }

    @Test
    void anObserverSendsNoSetAndIsNoManager() {
        Subnet master = bench.awaitUp(start(first, 0));
        Subnet observer = bench.start(second, TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        bench.sim.controls().cut(bench.trunks().get(1).a());
        bench.sim.runFor(Duration.ofSeconds(65));

        assertThat(Bench.lfts(observer)).isEqualTo(Bench.lfts(master));
        assertThat(observer.managers())
                .singleElement()
                .satisfies(seen -> assertThat(seen.isMaster()).isTrue());
        assertThat(master.managers()).isEmpty();

        bench.kill(master);
        bench.sim.runFor(Duration.ofSeconds(130));
        assertThat(observer.state()).isEqualTo(ManagerState.OBSERVING);
        assertThat(observer.madCounters().sent(Method.SET)).isZero();
    }

    private Subnet start(PortId at, int priority) {
        return bench.start(at, withPriority(priority), stores);
    }

    private static SubnetSettings withPriority(int priority) {
        return TestSettings.ofPriority(priority);
    }
}
