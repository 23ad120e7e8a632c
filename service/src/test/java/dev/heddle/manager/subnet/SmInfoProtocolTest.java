package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.election.Manager;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.election.StoreTag;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.groups.Membership;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The manager beside another that only answers SMInfo, with the priority and state that a test gives it. */
class SmInfoProtocolTest {
    private static final long OPENSM_KEY = 1;
    private static final int OWN_PRIORITY = 5;

    private final TestFabric names =
            new TestFabric().switches("s").host("sm", "s").host("peer", "s").host("far", "s");
    private final Bench bench = new Bench(names.build());
    private final PortId peer = names.portId("peer", 1);
    private final QuirkyPort port = bench.quirkyPort();
    private SmInfo peersInfo = SmInfo.TYPE.zero();
    private MadStatus peersStatus = MadStatus.OK;

    @Test
    void smInfoIsAnsweredInBothClassesAndEveryState() {
        startPeer(9, SmState.MASTER);
        Subnet subnet = start();
        assertAnswers(subnet, SmState.DISCOVERING);
        bench.settle();
        assertAnswers(subnet, SmState.STANDBY);
        order(subnet, SmControl.DISABLE);
        assertAnswers(subnet, SmState.NOT_ACTIVE);
        order(subnet, SmControl.STANDBY);
        order(subnet, SmControl.HANDOVER);
        assertAnswers(subnet, SmState.MASTER);
    }

    @Test
    void aPortWithIsSmThatRefusesSmInfoIsNoManager() {
        startPeer(9, SmState.MASTER);
        peersStatus = MadStatus.UNSUPPORTED_ATTRIBUTE;

        assertThat(bench.awaitUp(start()).managers()).isEmpty();
        assertThat(port.smps(Method.GET, SmInfo.TYPE)).isNotEmpty();
    }

    @Test
    void aManagerThatEchoesOurMarkerIsNoHeddle() {
        startPeer(9, SmState.MASTER);
        Subnet subnet = start();

        bench.settle();

        assertThat(subnet.managers()).map(Manager::heddle).containsExactly(false);
    }

    @Test
    void twoHeddlesKnowEachOtherAndMarkTheirGetsAndSets() {
        Subnet earlier = bench.awaitUp(bench.start(peer, SubnetSettings.DEFAULT, SubnetStores.none()));
        Subnet subnet = bench.awaitUp(start());
        bench.settle();

        assertThat(earlier.managers()).map(Manager::heddle).containsExactly(true);
        assertThat(subnet.managers()).map(Manager::heddle).containsExactly(true);
        for (Method method : List.of(Method.GET, Method.SET)) {
            assertThat(port.smps(method, SmInfo.TYPE))
                    .isNotEmpty()
                    .allSatisfy(smp -> assertThat(StoreTag.of(smp)).isPresent());
        }
    }

    @Test
    void aMasterWhoseActivityCountStandsStillIsAlive() {
        startPeer(9, SmState.MASTER);
        Subnet subnet = start();

        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(Bench.messages(subnet, EventType.MANAGER_STATE_CHANGED))
                .singleElement()
                .asString()
                .contains("standby");
        assertThat(port.smps(Method.GET, SmInfo.TYPE)).hasSizeGreaterThan(50);
        assertThat(port.smps(Method.SET)).isEmpty();
    }

    @Test
    void aStandbyThatOutranksItsMasterSaysSoWithTrap144() {
        bench.kill(bench.awaitUp(bench.start(peer, SubnetSettings.DEFAULT, SubnetStores.none())));
        startPeer(1, SmState.MASTER);
        start();

        bench.sim.runFor(Duration.ofSeconds(2));

        assertThat(port.sent)
                .filteredOn(sent -> sent.mad().method() == Method.TRAP)
                .singleElement()
                .satisfies(claim -> {
                    Notice notice = claim.mad().attribute(Notice.TYPE);
                    assertThat(claim.to())
                            .isEqualTo(Address.smp(bench.sim.portInfo(peer).lid()));
                    assertThat(notice.get(Notice.TRAP_NUMBER)).isEqualTo(144);
                    assertThat(notice.isSet(Notice.SM_PRIORITY_CHANGED)).isTrue();
                });
    }

    @Test
    void aMasterHandsOverInTheNameOfAMasterAndAwaitsNoAcknowledgement() {
        Subnet subnet = bench.awaitUp(start());
        startPeer(9, SmState.STANDBY);

        bench.settle();

        assertThat(subnet.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(controlsSent()).containsExactly("1 as MASTER");
    }

    @Test
    void theReceiverOfAHandoverAcknowledgesItAndHasHostsJoinAgain() {
        bench.sim.hosts().start();
        Subnet earlier = bench.awaitUp(bench.start(peer, SubnetSettings.DEFAULT, SubnetStores.none()));
        bench.settle();

        Subnet subnet = bench.awaitUp(start());
        bench.sim.runFor(Duration.ofSeconds(5));

        assertThat(earlier.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(controlsSent()).containsExactly("2 as STANDBY");
        assertThat(subnet.membership()
                        .groups()
                        .find(Membership.BROADCAST)
                        .orElseThrow()
                        .members())
                .hasSize(3);
    }

    @Test
    void aMasterThatMeetsALowerMasterWritesNothingUntilThatHasGivenWay() {
        Subnet subnet = bench.awaitUp(start());
        startPeer(1, SmState.MASTER);
        bench.settle();
        port.sent.clear();

        bench.sim.controls().reboot(names.guid("far"));
        bench.sim.runFor(Duration.ofSeconds(20));
        assertThat(subnet.state()).isEqualTo(ManagerState.MASTER);
        assertThat(port.smps(Method.SET)).isEmpty();
        assertThat(Bench.messages(subnet, EventType.FOREIGN_MANAGER))
                .singleElement()
                .asString()
                .contains(names.portGuid("peer").toString(), "is master too");

        peersInfo = peersInfo.with(SmInfo.SM_STATE, SmState.STANDBY.code());
        bench.assertWorks(bench.awaitUp(subnet));
    }

    private Subnet start() {
        return bench.start(port, TestSettings.ofPriority(OWN_PRIORITY));
    }

    private void startPeer(int priority, SmState state) {
        peersInfo = SmInfo.of(names.portGuid("peer"), OPENSM_KEY, 7, priority, state);
        MadPort own = bench.sim.open(peer, Role.MANAGER);
        own.announce();
        bench.sim.addParty(() -> {
            for (Delivery next = own.receive(0); next != null; next = own.receive(0)) {
                Mad request = Mad.wrap(next.mad());
                if (request.managementClass().isSmp() && request.carries(SmInfo.TYPE)) {
                    own.send(
                            next.from(),
                            request.response(peersStatus, peersInfo).toBytes(),
                            0,
                            0);
                }
            }
        });
    }

    private void order(Subnet subnet, SmControl control) {
        assertThat(port.repliesOf(subnet, Address.smp(new Lid(9)), Values.lidRoutedSet(peersInfo, control.modifier())))
                .map(reply -> reply.mad().status())
                .containsExactly(MadStatus.OK);
    }

    private void assertAnswers(Subnet subnet, SmState state) {
        Mad directed = Smp.get(DirectedPath.of(1, 1), SmInfo.TYPE, 0)
                .with(Smp.HOP_POINTER, 3)
                .with(Smp.RETURN_PATH.element(2), 1);
        Map.of(Address.DIRECTED, directed, Address.smp(new Lid(9)), Smp.get(SmInfo.TYPE, 0))
                .forEach((from, request) -> {
                    Mad reply = port.repliesOf(subnet, from, request).get(0).mad();
                    int activity = reply.attribute(SmInfo.TYPE).get(SmInfo.ACT_COUNT);
                    assertThat(reply)
                            .isEqualTo(StoreTag.of(reply)
                                    .orElseThrow()
                                    .mark(request.response(
                                            MadStatus.OK,
                                            SmInfo.of(
                                                    names.portGuid("sm"), OPENSM_KEY, activity, OWN_PRIORITY, state))));
                });
    }

    private Stream<String> controlsSent() {
        return port.smps(Method.SET, SmInfo.TYPE).stream()
                .map(set -> set.modifier() + " as " + set.attribute(SmInfo.TYPE).state());
    }
}
