package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.SimulatedPort;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manager beside another whose port shows IsSM, but which leaves SMInfo unanswered. */
class SilentMasterTest {
    private final TestFabric names = new TestFabric()
            .switches("a", "b")
            .link("a", "b")
            .link("a", "b")
            .host("sm", "a")
            .host("second", "a")
            .host("other", "b")
            .host("far", "b");
    private final Bench bench = new Bench(names.build());
    private final PortId own = names.portId("sm", 1);
    private final PortId other = names.portId("other", 1);

    @Test
    void aStandbyGivesAForeignMasterFortySecondsAndSaysSo() {
        Peer master = foreignMaster();
        Subnet standby = standby(Candidacy.DEFAULT);

        master.pause();
        run(39);
        assertWaits(standby);
        assertThat(Bench.messages(standby, EventType.MANAGER_STATE_CHANGED)).hasSize(1);

        run(6);
        bench.assertWorks(standby);
    }

    @Test
    void everyAnswerBeginsTheWaitAnew() {
        Peer master = foreignMaster();
        Subnet standby = standby(Candidacy.DEFAULT);

        for (int i = 0; i < 3; i++) {
            master.pause();
            run(30);
            master.resume();
            run(2);
        }

        assertThat(standby.madCounters().sent(Method.SET)).isZero();
        assertThat(waits(standby)).hasSize(3);
        bench.assertWorks(master.subnet);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void aForeignMasterWhoseProcessDiesIsReplacedAtOnce(int silentSeconds) {
        Peer master = foreignMaster();
        Subnet standby = standby(Candidacy.DEFAULT);
        master.pause();
        run(silentSeconds);

        bench.sim.kill(other);
        run(5);

        bench.assertWorks(standby);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void aForeignMasterWhoseHostDiesIsReplacedAtOnce(int silentSeconds) {
        Peer master = foreignMaster();
        Subnet standby = standby(Candidacy.DEFAULT);
        master.pause();
        run(silentSeconds);

        bench.sim.controls().powerOff(other.node());
        run(5);

        bench.assertWorks(standby);
    }

    @Test
    void aSilentHeddleIsReplacedAtOnce() {
        Peer master = new Peer(UnaryOperator.identity(), 5);
        bench.awaitUp(master.subnet);
        Subnet standby = standby(Candidacy.DEFAULT);

        master.pause();
        run(5);

        bench.assertWorks(standby);
        assertThat(waits(standby)).isEmpty();
    }

    @Test
    void aForeignMasterThatFollowsAHeddleOnItsPortBetweenTwoPollsIsWaitedFor() {
        Peer heddle = new Peer(UnaryOperator.identity(), 5);
        bench.awaitUp(heddle.subnet);
        Subnet standby = standby(Candidacy.DEFAULT);
        heddle.pause();
        bench.sim.kill(other);
        Peer master = foreignMaster();
        run(2);

        master.pause();
        run(30);

        assertWaits(standby);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aCutOnTheWayToTheSilentMasterDoesNotEndTheWait(int trunk) {
        Peer master = foreignMaster();
        Subnet standby = standby(Candidacy.DEFAULT);

        master.pause();
        bench.sim.controls().cut(bench.trunks().get(trunk).a());
        run(39);
        assertWaits(standby);

        run(15);
        bench.assertWorks(standby);
    }

    @Test
    void aLongTimeWithoutItsOwnLinkDoesNotUseUpTheWait() {
        Peer master = foreignMaster();
        Subnet standby = standby(Candidacy.DEFAULT);
        bench.sim.controls().cut(own);
        run(120);

        master.pause();
        bench.sim.controls().restore(own);
        run(25);

        assertWaits(standby);
    }

    @Test
    void anOperatorsLongerWaitCounts() {
        Peer master = foreignMaster();
        Subnet standby = standby(new Candidacy(0, 1, Duration.ofSeconds(20), 4));

        master.pause();
        run(75);
        assertThat(standby.state()).isEqualTo(ManagerState.STANDBY);

        run(30);
        bench.assertWorks(standby);
    }

    @Test
    void anOperatorsLongerWaitCountsAtTheStart() {
        foreignMaster().pause();
        Subnet newcomer = start(own, new Candidacy(0, 1, Duration.ofSeconds(20), 4));

        run(75);
        assertWaits(newcomer);

        run(20);
        bench.assertWorks(newcomer);
    }

    @Test
    void aNewcomerDoesNotTakeASilentMasterForNone() {
        foreignMaster().pause();
        Subnet newcomer = start(own, Candidacy.DEFAULT);

        run(39);
        assertWaits(newcomer);

        run(12);
        bench.assertWorks(newcomer);
    }

    @Test
    void aNewcomerStandsByOnceTheMasterAnswers() {
        Peer master = foreignMaster();
        master.pause();
        Subnet newcomer = start(own, Candidacy.DEFAULT);
        run(20);

        master.resume();
        run(60);

        assertThat(newcomer.state()).isEqualTo(ManagerState.STANDBY);
        assertWaits(newcomer);
    }

    @Test
    void aNewcomerWaitsForTheSilentMasterAndNotForABetterStandby() {
        Peer master = foreignMaster();
        Subnet better = start(names.portId("second", 1), TestSettings.withPriority(Candidacy.DEFAULT, 3));
        run(2);
        master.pause();
        Subnet newcomer = start(own, Candidacy.DEFAULT);

        run(30);
        assertWaits(newcomer);
        assertThat(Bench.messages(newcomer, EventType.MANAGER_STATE_CHANGED)).isEmpty();

        run(30);
        bench.assertWorks(better);
        assertThat(newcomer.state()).isEqualTo(ManagerState.STANDBY);
    }

    @Test
    void aStaleIsSmBitDoesNotHoldUpAColdFabric() {
        bench.sim.open(other, Role.MANAGER).announce();
        Subnet subnet = start(own, Candidacy.DEFAULT);

        run(3);

        bench.assertWorks(subnet);
    }

    @Test
    void aRestartDoesNotWaitAgainForTheMasterThatWasReplaced() {
        foreignMaster().pause();
        bench.kill(bench.awaitUp(start(own, Candidacy.DEFAULT)));

        Subnet restarted = start(own, Candidacy.DEFAULT);
        run(3);

        bench.assertWorks(restarted);
    }

    @Test
    void aSilentStandbyDelaysNoRepair() {
        Subnet master = bench.awaitUp(start(own, TestSettings.withPriority(Candidacy.DEFAULT, 5)));
        Peer standby = new Peer(ForeignPort::new, 1);
        run(2);
        standby.pause();
        run(15);

        bench.sim.controls().cut(bench.trunks().get(0).a());
        run(3);

        bench.assertWorks(master);
        assertThat(waits(master)).isEmpty();
    }

    @Test
    void aMasterThatHasHandedOverIsNotWaitedFor() {
        Peer earlier = foreignMaster();
        QuirkyPort port = new QuirkyPort(bench.sim.open(own, Role.MANAGER));
        port.alter(mad -> {
            if (mad.method() == Method.SET && mad.carries(SmInfo.TYPE)) {
                port.loses = sent -> sent.method() == Method.GET && sent.carries(SmInfo.TYPE);
            }
            return mad;
        });
        Subnet successor = bench.start(port, TestSettings.ofPriority(9));
        bench.await(successor, () -> earlier.subnet.state() == ManagerState.STANDBY);
        earlier.pause();

        run(5);

        bench.assertWorks(successor);
        assertThat(waits(successor)).isEmpty();
    }

    @Test
    void aMasterWritesNothingToAFabricThatJoinsWithItsOwnSilentMaster() {
        bench.trunks().forEach(trunk -> bench.sim.controls().cut(trunk.a()));
        Subnet master = bench.awaitUp(start(own, Candidacy.DEFAULT));
        foreignMaster().pause();

        bench.trunks().forEach(trunk -> bench.sim.controls().restore(trunk.a()));
        run(2);
        long sets = master.madCounters().sent(Method.SET);
        run(36);
        assertThat(master.madCounters().sent(Method.SET)).isEqualTo(sets);
        assertThat(bench.sim.portInfo(bench.trunks().get(0).a()).state()).isEqualTo(PortState.INIT);
        assertThat(waits(master)).hasSize(1);

        run(15);
        bench.assertWorks(master);
    }

    private void assertWaits(Subnet subnet) {
        assertThat(subnet.state()).isNotEqualTo(ManagerState.MASTER);
        assertThat(subnet.madCounters().sent(Method.SET)).isZero();
        assertThat(waits(subnet))
                .singleElement()
                .asString()
                .contains(names.portGuid("other").toString());
    }

    private static List<String> waits(Subnet subnet) {
        return Bench.messages(subnet, EventType.FOREIGN_MANAGER).stream()
                .filter(message -> message.contains("waits"))
                .toList();
    }

    private Peer foreignMaster() {
        Peer master = new Peer(ForeignPort::new, 5);
        bench.awaitUp(master.subnet);
        return master;
    }

    private Subnet standby(Candidacy candidacy) {
        Subnet standby = start(own, candidacy);
        run(2);
        assertThat(standby.state()).isEqualTo(ManagerState.STANDBY);
        return standby;
    }

    private Subnet start(PortId at, Candidacy candidacy) {
        return bench.start(at, TestSettings.withCandidacy(SubnetSettings.DEFAULT, candidacy), SubnetStores.none());
    }

    private void run(int seconds) {
        bench.sim.runFor(Duration.ofSeconds(seconds));
    }

    /** The manager on the other port, as a process that can be stopped. */
    private final class Peer {
        private final SimulatedPort port = bench.sim.open(other, Role.MANAGER);
        private final Subnet subnet;
        private List<Runnable> parties = List.of();

        Peer(UnaryOperator<MadPort> wrapper, int priority) {
            subnet = Subnet.open(
                    "peer",
                    role -> wrapper.apply(port),
                    TestSettings.ofPriority(priority),
                    SubnetStores.none(),
                    Timing.stepped(bench.sim.ticker(), bench.sim.clock()));
            resume();
        }

        void pause() {
            parties.forEach(Runnable::run);
            port.freeze(true);
        }

        void resume() {
            port.freeze(false);
            parties = List.of(bench.sim.addParty(subnet::stepPort), bench.sim.addParty(subnet::step));
        }
    }
}
