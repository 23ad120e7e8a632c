package dev.heddle.manager.mkey;

import static dev.heddle.manager.mkey.Keys.COMMON;
import static dev.heddle.manager.mkey.Keys.OTHER_PER_PORT;
import static dev.heddle.manager.mkey.Keys.PER_PORT;
import static dev.heddle.manager.mkey.Keys.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.mkey.KeyCensus.Pending;
import dev.heddle.manager.mkey.KeyCensus.State;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.sim.Faults;
import dev.heddle.sim.SimRefusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyChangeTest {
    private final KeyedFabric fabric = new KeyedFabric();
    private final Bench bench = fabric.bench;

    static Stream<Arguments> changes() {
        return Stream.of(1, 2)
                .flatMap(level -> Stream.of(KeySecret.NONE, COMMON, PER_PORT)
                        .flatMap(from -> Stream.of(KeySecret.NONE, Keys.OTHER_COMMON, OTHER_PER_PORT)
                                .filter(to -> !to.equals(from))
                                .map(to -> Arguments.of(from, to, level))));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aReloadMovesEveryPortWithoutAViolationOrALinkDown(KeySecret from, KeySecret to, int level) {
        Subnet master = fabric.bringUp(key(from, level));
        fabric.reload(master, key(to, level, from));
        fabric.awaitKeys(master, key(to, level));

        assertThat(master.keys().census().needsNoOldKey()).isTrue();
        assertThat(fabric.sim.refusals()).extracting(SimRefusal::kind).doesNotContain(SimRefusal.Kind.M_KEY);
        assertThat(Bench.messages(master, EventType.LINK_DOWN)).isEmpty();
        fabric.reload(master, key(to, level));
        assertThat(bench.sweep(master, SweepKind.HEAVY).sets()).isZero();
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aStandbyFinishesTheChangeOfACrashedMasterWithoutTheDatabase(KeySecret from, KeySecret to, int level) {
        Subnet master = fabric.bringUp(key(from, level));
        fabric.sim.runFor(Duration.ofSeconds(3));
        Subnet standby = fabric.start(fabric.second, key(from, level));
        bench.await(standby, () -> standby.state() == ManagerState.STANDBY && fabric.seesAll(standby));
        fabric.database.away = true;
        fabric.reload(standby, key(to, level, from));
        crashMidway(master, key(to, level, from));

        bench.await(standby, () -> Keys.lacking(fabric.sim, key(to, level)).isEmpty());
        assertThat(fabric.seesAll(standby)).isTrue();
        assertThat(Bench.messages(standby, EventType.LINK_DOWN)).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("changes")
    void aRestartedMasterCanAlsoTurnBack(KeySecret from, KeySecret to, int level) {
        crashMidway(fabric.bringUp(key(from, level)), key(to, level, from));

        Subnet again = fabric.awaitKeys(fabric.start(fabric.first, key(from, level, to)), key(from, level));
        assertThat(Bench.messages(again, EventType.LINK_DOWN)).isEmpty();
    }

    @Test
    void aManagerWhoseOwnPortWasResetStillReadsPortsThatAnOldKeyGuards() {
        bench.kill(fabric.bringUp(key(PER_PORT, 2)));
        fabric.sim.controls().reboot(fabric.first.node());
        bench.settle();
        fabric.start(fabric.first, key(COMMON, 1, PER_PORT));
        fabric.sim.runFor(Duration.ofSeconds(Keys.LEASE_SECONDS / 2));

        assertThat(Keys.lacking(fabric.sim, key(COMMON, 1))).isEmpty();
    }

    private void crashMidway(Subnet master, ManagementKey key) {
        int all = fabric.sim.topology().endPorts().size();
        fabric.ports.get(0).loses = mad -> Keys.lacking(fabric.sim, key).size() < all - 1;
        fabric.reload(master, key);
        fabric.sim.schedule(Duration.ofMillis(90), () -> bench.kill(master));
        fabric.sim.runFor(Duration.ofMillis(100));
        assertThat(Keys.lacking(fabric.sim, key)).hasSizeBetween(1, all - 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void lostAnswersDoNotStrandAPort(int level) {
        Subnet master = fabric.bringUp(key(COMMON, level));
        fabric.sim.controls().inject(Faults.NONE.withLoss(0, 0.15));
        fabric.reload(master, key(PER_PORT, level, COMMON));
        bench.await(master, () -> Keys.lacking(fabric.sim, key(PER_PORT, level)).isEmpty());
        fabric.sim.controls().inject(Faults.NONE);

        fabric.awaitKeys(master, key(PER_PORT, level));
        assertThat(master.keys().census().pending()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aStandbyThatIsReloadedLastStaysStandbyAndThenTakesOver(int level) {
        Subnet master = fabric.bringUp(key(COMMON, level));
        Subnet standby = fabric.start(fabric.second, key(COMMON, level));
        bench.await(standby, () -> standby.state() == ManagerState.STANDBY);
        ManagementKey next = key(PER_PORT, level, COMMON);
        fabric.reload(master, next);
        fabric.sim.runFor(Duration.ofMinutes(2));

        assertThat(standby.state()).isNotEqualTo(ManagerState.MASTER);
        assertThat(fabric.ports.get(1).smps(Method.SET)).isEmpty();
        assertThat(Bench.messages(master, EventType.FOREIGN_MANAGER))
                .anyMatch(text -> text.contains("another SM_Key or M_Key"));

        fabric.reload(standby, next);
        bench.kill(master);
        bench.await(standby, () -> standby.state() == ManagerState.MASTER);
        fabric.awaitKeys(standby, next);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aHostThatWasAwayKeepsTheOldKeyNeededAlsoAfterARestart(int level) {
        ManagementKey next = key(OTHER_PER_PORT, level, PER_PORT);
        Subnet master = fabric.bringUp(key(PER_PORT, level));
        fabric.sim.controls().cut(fabric.tenant);
        bench.settle();
        fabric.reload(master, next);
        fabric.sim.runFor(Duration.ofSeconds(10));
        assertThat(master.keys().census().pending()).containsExactly(new Pending(fabric.tenant, State.ABSENT));

        bench.kill(master);
        Subnet again = bench.awaitUp(fabric.start(fabric.first, next));
        fabric.sim.runFor(Duration.ofSeconds(10));
        assertThat(again.keys().census().pending()).containsExactly(new Pending(fabric.tenant, State.ABSENT));
        assertThat(Bench.messages(again, EventType.M_KEYS_CHANGED)).isEmpty();

        fabric.sim.controls().restore(fabric.tenant);
        fabric.sim.runFor(Duration.ofSeconds(10));
        assertThat(Keys.lacking(fabric.sim, next)).isEmpty();
        assertThat(Bench.messages(again, EventType.M_KEYS_CHANGED)).hasSize(1);

        fabric.sim.controls().cut(fabric.tenant);
        bench.settle();
        assertThat(again.keys().census().needsNoOldKey()).isTrue();
    }

    @Test
    void aReloadThatWouldLoseAKeyInUseIsRefused() {
        Subnet master = fabric.bringUp(key(COMMON, 1));

        for (ManagementKey careless : List.of(ManagementKey.NONE, key(PER_PORT, 1), key(PER_PORT, 1, OTHER_PER_PORT))) {
            assertThat(master.keys().objectionTo(Keys.with(master.settings(), careless)))
                    .hasValueSatisfying(reason -> assertThat(reason).contains("9 ports", "previous-m-keys"));
        }
    }

    @Test
    void theOldCommonKeyIsOfNoUseToAHostThatHasMoved() {
        Subnet master = fabric.bringUp(key(COMMON, 2));
        fabric.reload(master, key(PER_PORT, 2, COMMON));
        fabric.awaitKeys(master, key(PER_PORT, 2));
        fabric.forgetWhatWasSent();
        fabric.sim.controls().silence(fabric.tenant, true);
        bench.sweep(master, SweepKind.HEAVY);
        fabric.sim.runFor(Duration.ofSeconds(30));

        assertThat(fabric.keysShownTo(fabric.tenant)).containsExactly(PER_PORT.keyOf(fabric.guid(fabric.tenant)));
        Mad question = Smp.get(SmInfo.TYPE, 0).with(Smp.M_KEY, COMMON.value());
        Address from = Address.smp(fabric.sim.portInfo(fabric.second).lid());
        assertThat(fabric.ports.get(0).repliesOf(master, from, question))
                .singleElement()
                .matches(sent -> sent.mad().attribute(SmInfo.TYPE).get(SmInfo.SM_KEY) == 0);
    }

    @Test
    void aKeyThatPortsShowNeedNotBeListed() {
        bench.kill(fabric.bringUp(key(COMMON, 0)));

        fabric.awaitKeys(fabric.start(fabric.first, key(PER_PORT, 1)), key(PER_PORT, 1));
    }

    @Test
    void aCommonKeyThatARestartMakesTheSecretIsAProblemUntilItIsReplaced() {
        KeySecret seenByHosts = KeySecret.perPort(COMMON.value());
        bench.kill(fabric.bringUp(key(COMMON, 0)));
        Subnet master = fabric.bringUp(key(seenByHosts, 1));

        assertThat(master.keys().problems()).singleElement().asString().contains("WEAK_KEYS", "ports have held");
        fabric.reload(master, key(PER_PORT, 1, seenByHosts));
        fabric.awaitKeys(master, key(PER_PORT, 1));
        assertThat(master.keys().problems()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aPairFollowsTheStepsOfTheManual(int level) {
        Subnet master = fabric.bringUp(key(COMMON, level));
        Subnet standby = fabric.start(fabric.second, key(COMMON, level));
        bench.await(standby, () -> standby.state() == ManagerState.STANDBY && fabric.seesAll(standby));
        fabric.reload(standby, key(PER_PORT, level, COMMON));
        fabric.reload(master, key(PER_PORT, level, COMMON));
        bench.await(master, () -> master.keys().census().needsNoOldKey());

        fabric.reload(master, key(PER_PORT, level));
        assertThat(standby.keys().objectionTo(Keys.with(standby.settings(), key(PER_PORT, level))))
                .hasValueSatisfying(reason -> assertThat(reason).contains("heddle sweep"));
        bench.sweep(standby, SweepKind.HEAVY);
        fabric.reload(standby, key(PER_PORT, level));
        fabric.sim.runFor(Duration.ofSeconds(10));
        assertThat(Bench.messages(master, EventType.FOREIGN_MANAGER)).isEmpty();
        assertThat(standby.state()).isEqualTo(ManagerState.STANDBY);

        bench.kill(master);
        bench.await(standby, () -> standby.state() == ManagerState.MASTER);
        fabric.awaitKeys(standby, key(PER_PORT, level));
    }

    @Test
    void aKeyThatIsHiddenAndNotListedIsCountedAndWorksOnceItIsListed() {
        bench.kill(fabric.bringUp(key(COMMON, 1)));
        Subnet master = fabric.start(fabric.first, key(PER_PORT, 1));
        fabric.sim.runFor(Duration.ofSeconds(30));
        assertThat(master.keys().census().count(State.UNKNOWN)).isEqualTo(9);

        fabric.reload(master, key(PER_PORT, 1, COMMON));
        fabric.awaitKeys(master, key(PER_PORT, 1));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void theExportedFilesAreAllThatAnotherManagerNeeds(int level) {
        Subnet old = fabric.bringUp(key(PER_PORT, level));
        Map<Guid, Long> keys = old.keys().keysByPort();
        ListedKeys listed = new ListedKeys(keys, old.keys().neighbors());
        assertThat(fabric.sim.topology().endPorts())
                .allMatch(port ->
                        keys.get(port.guid()) == fabric.sim.portInfo(port.id()).get(PortInfo.M_KEY));
        bench.kill(old);

        ManagementKey next = new ManagementKey(COMMON, level, 0, List.of(), listed);
        Subnet master = fabric.start(fabric.second, fabric.settings(fabric.second, next), new FaultyDatabase());
        fabric.sim.runFor(Duration.ofSeconds(Keys.LEASE_SECONDS / 2));

        assertThat(Keys.lacking(fabric.sim, next)).isEmpty();
        bench.assertWorks(master);
    }
}
