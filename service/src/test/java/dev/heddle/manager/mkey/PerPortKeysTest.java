package dev.heddle.manager.mkey;

import static dev.heddle.manager.mkey.Keys.PER_PORT;
import static dev.heddle.manager.mkey.Keys.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.sa.PortInfoRecord;
import dev.heddle.ib.sa.Sa;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sa.SaKey;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.SimRefusal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PerPortKeysTest {
    private static final ManagementKey GUARDED = key(PER_PORT, 2);
    private static final Duration WITHIN_THE_LEASE = Duration.ofSeconds(Keys.LEASE_SECONDS / 2);

    private final KeyedFabric fabric = new KeyedFabric();
    private final Bench bench = fabric.bench;

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void eachPortIsShownItsOwnKeyAloneAndNoneAWrongOne(int level) {
        Subnet master = fabric.bringUp(key(PER_PORT, level));
        bench.sweep(master, SweepKind.HEAVY);
        fabric.sim.controls().cut(bench.trunks().get(0).a());
        bench.settle();
        fabric.sim.controls().restore(bench.trunks().get(0).a());
        fabric.sim.controls().reboot(fabric.tenant.node());
        bench.settle();
        fabric.awaitKeys(master, key(PER_PORT, level));

        assertThat(fabric.sim.topology().endPorts())
                .extracting(port -> fabric.sim.portInfo(port.id()).get(PortInfo.M_KEY))
                .doesNotHaveDuplicates()
                .doesNotContain(0L, PER_PORT.value());
        assertThat(fabric.keysShownTo(fabric.tenant)).containsExactly(PER_PORT.keyOf(fabric.guid(fabric.tenant)));
        assertThat(fabric.sim.refusals()).extracting(SimRefusal::kind).doesNotContain(SimRefusal.Kind.M_KEY);
    }

    @Test
    void aHostThatKeepsSilentGetsNoKeyOfAnAbsentOneAndOpensNoSwitch() {
        Subnet master = fabric.bringUp(GUARDED);
        fabric.sim.controls().cut(bench.hosts().get(3));
        fabric.sim.controls().silence(fabric.tenant, true);
        fabric.sim.controls().silence(bench.hosts().get(1), true);
        bench.sweep(master, SweepKind.HEAVY);
        fabric.sim.runFor(Duration.ofMinutes(1));

        assertThat(fabric.keysShownTo(fabric.tenant)).containsExactly(PER_PORT.keyOf(fabric.guid(fabric.tenant)));
        assertThat(Keys.lacking(fabric.sim, GUARDED)).isEmpty();
    }

    @Test
    void aViolationByAHostDoesNotEndAnotherPortsLease() {
        Subnet master = fabric.bringUp(GUARDED);
        Transport host = new Transport(
                fabric.sim.open(fabric.tenant, Role.OBSERVER), fabric.sim.ticker(), TransportSettings.DEFAULT);
        Request get = Request.get(fabric.sim.portInfo(fabric.second).lid(), PortInfo.TYPE, 1)
                .withMKey(PER_PORT.keyOf(fabric.guid(fabric.tenant)));
        var unused = master.reconfigure(
                TestSettings.withIntervals(master.settings(), Duration.ZERO, Duration.ZERO), "a test");

        assertThat(host.exchange(get).isOk()).isFalse();
        fabric.sim.runFor(Duration.ofSeconds(2 * Keys.LEASE_SECONDS));
        assertThat(host.exchange(get).isOk()).isFalse();
    }

    @Test
    void theSaGivesNoHiddenKeyForTheSaKeyThatEveryoneKnows() {
        fabric.bringUp(key(PER_PORT, 1));
        Transport host = new Transport(
                fabric.sim.open(fabric.tenant, Role.OBSERVER), fabric.sim.ticker(), TransportSettings.DEFAULT);
        Lid victim = fabric.sim.portInfo(fabric.second).lid();
        Mad query = Sa.request(
                        Method.GET,
                        PortInfoRecord.TYPE.zero().with(PortInfoRecord.LID, victim.value()),
                        PortInfoRecord.COMPONENTS.mask(PortInfoRecord.LID))
                .with(Sa.SM_KEY, SaKey.DEFAULT.value());

        Outcome answer = host.exchange(
                new Request(Address.gsi(fabric.sim.portInfo(fabric.first).lid(), 0), query));

        assertThat(answer.attribute(PortInfoRecord.TYPE)).hasValueSatisfying(record -> {
            assertThat(record.get(PortInfoRecord.LID)).isEqualTo(victim.value());
            assertThat(record.get(PortInfoRecord.M_KEY)).isZero();
        });
    }

    @Test
    void aRestartNeedsNeitherTheDatabaseNorALease() {
        bench.kill(fabric.bringUp(GUARDED));
        fabric.database.away = true;
        Subnet again = fabric.start(fabric.first, GUARDED);
        fabric.sim.runFor(WITHIN_THE_LEASE);

        assertThat(fabric.seesAll(again)).isTrue();
        assertThat(fabric.sim.refusals()).extracting(SimRefusal::kind).doesNotContain(SimRefusal.Kind.M_KEY);
    }

    @Test
    void aNewStandbyAndANewObserverFindTheCablesInTheDatabase() {
        Subnet master = fabric.bringUp(GUARDED);
        fabric.sim.runFor(Duration.ofSeconds(3));
        Subnet standby = fabric.start(fabric.second, GUARDED);
        Subnet observer = fabric.start(
                fabric.tenant, TestSettings.observing(fabric.settings(fabric.tenant, GUARDED)), fabric.database);
        fabric.sim.runFor(WITHIN_THE_LEASE);

        assertThat(List.of(standby, observer)).allMatch(fabric::seesAll);
        assertThat(standby.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(fabric.ports.get(1).smps(Method.SET)).isEmpty();
        assertThat(master.managers()).singleElement().matches(manager -> manager.trusted());

        bench.kill(master);
        fabric.database.away = true;
        fabric.sim.runFor(WITHIN_THE_LEASE);
        assertThat(standby.state()).isEqualTo(ManagerState.MASTER);
        assertThat(fabric.seesAll(standby)).isTrue();
    }

    @Test
    void aManagerThatKnowsNoCableLeavesTheMasterAloneAndOutwaitsTheLeasesWhenThatIsGone() {
        Subnet master = fabric.bringUp(GUARDED);
        Subnet blind = fabric.start(fabric.second, fabric.settings(fabric.second, GUARDED), new FaultyDatabase());
        fabric.sim.runFor(Duration.ofSeconds(3 * Keys.LEASE_SECONDS));

        assertThat(blind.state()).isEqualTo(ManagerState.DISCOVERING);
        assertThat(fabric.ports.get(1).smps(Method.SET)).isEmpty();

        bench.kill(master);
        fabric.sim.runFor(Duration.ofSeconds(3 * Keys.LEASE_SECONDS));
        fabric.awaitKeys(blind, GUARDED);
    }

    @Test
    void aHigherManagerThatKnowsNoCableDoesNotKeepTheFabric() {
        Subnet master = fabric.awaitKeys(fabric.start(fabric.second, GUARDED), GUARDED);
        Subnet blind = fabric.start(fabric.first, fabric.settings(fabric.first, GUARDED), new FaultyDatabase());
        fabric.sim.runFor(Duration.ofMinutes(1));
        int changes = Bench.messages(master, EventType.MANAGER_STATE_CHANGED).size();
        fabric.sim.runFor(Duration.ofMinutes(2));

        assertThat(blind.state()).isEqualTo(ManagerState.DISCOVERING);
        assertThat(master.state()).isEqualTo(ManagerState.MASTER);
        assertThat(Bench.messages(master, EventType.MANAGER_STATE_CHANGED)).hasSize(changes);
        fabric.awaitKeys(master, GUARDED);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aHostThatMovesWithItsKeyIsFound(int level) {
        Subnet master = fabric.bringUp(key(PER_PORT, level));
        PortId place = fabric.sim.topology().peerOf(fabric.tenant);
        fabric.move(place, bench.sim.topology().peerOf(fabric.first).node());
        fabric.forgetWhatWasSent();
        fabric.sim.runFor(WITHIN_THE_LEASE);

        assertThat(fabric.sim.portInfo(fabric.tenant).state())
                .isEqualTo(level == 1 ? PortState.ACTIVE : PortState.INIT);
        fabric.awaitKeys(master, key(PER_PORT, level));
        assertThat(fabric.keysShownTo(fabric.tenant)).containsExactly(PER_PORT.keyOf(fabric.guid(fabric.tenant)));
    }

    @Test
    void aStandbyThatMovesIsFoundAlthoughItsLeaseNeverEnds() {
        Subnet master = fabric.bringUp(GUARDED);
        fabric.sim.runFor(Duration.ofSeconds(3));
        Subnet standby = fabric.start(fabric.second, GUARDED);
        bench.await(standby, () -> standby.state() == ManagerState.STANDBY);
        bench.kill(standby);
        PortId place = fabric.sim.topology().peerOf(fabric.second);
        fabric.move(place, place.node());
        bench.await(master, () -> !fabric.seesAll(master));
        fabric.start(fabric.second, GUARDED);

        fabric.sim.runFor(Duration.ofSeconds(Keys.LEASE_SECONDS - 2));
        assertThat(fabric.seesAll(master)).isTrue();
    }

    @Test
    void aNewCableBetweenKeyedSwitchesIsFoundAndTheyAreGuardedAgain() {
        Subnet master = fabric.bringUp(GUARDED);
        Link cable = bench.trunks().get(0);
        fabric.move(cable.a(), cable.a().node());
        fabric.move(cable.b(), cable.b().node());
        bench.await(master, () -> !fabric.seesAll(master));

        fabric.awaitKeys(master, GUARDED);
    }

    @Test
    void aPortThatHidesItsNewKeyInTheAnswerToTheSetKeepsIt() {
        ManagementKey key = key(PER_PORT, 1);
        Subnet master = fabric.start(fabric.first, key);
        fabric.ports
                .get(0)
                .alter(
                        PortInfo.TYPE,
                        mad -> mad.get(Smp.M_KEY)
                                != mad.attribute(PortInfo.TYPE).get(PortInfo.M_KEY),
                        info -> info.with(PortInfo.M_KEY, 0));
        fabric.awaitKeys(master, key);
        fabric.sim.controls().reboot(fabric.tenant.node());
        bench.settle();
        fabric.awaitKeys(master, key);
    }
}
