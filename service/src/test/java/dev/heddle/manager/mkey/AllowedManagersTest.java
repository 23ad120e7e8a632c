package dev.heddle.manager.mkey;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.SmControl;
import dev.heddle.ib.mad.SmInfo;
import dev.heddle.ib.mad.SmState;
import dev.heddle.ib.port.Role;
import dev.heddle.ib.transport.Outcome;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.election.Candidacy;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.FaultyDatabase;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.subnet.TestSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.partition.PartitionFile;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AllowedManagersTest {
    private static final long SM_KEY = 0x7777_1234_5678_9ABCL;

    private final KeyedFabric fabric = new KeyedFabric();
    private final Bench bench = fabric.bench;

    @Test
    void aHigherManagerOutsideTheListIsReportedAndGetsTheFabricOnlyOnceItIsListed() {
        Subnet master = bench.awaitUp(start(fabric.first, listing(5, fabric.first)));
        Subnet intruder = startIntruder();
        fabric.sim.runFor(Duration.ofMinutes(1));

        assertThat(Bench.messages(master, EventType.MANAGER_STATE_CHANGED)).hasSize(1);
        assertThat(intruder.state()).isEqualTo(ManagerState.STANDBY);
        assertThat(Bench.messages(master, EventType.UNLISTED_MANAGER)).hasSize(1);
        assertThat(master.keys().problems()).singleElement().satisfies(problem -> {
            assertThat(problem.kind()).isEqualTo(KeyProblem.Kind.UNLISTED_MANAGER);
            assertThat(problem.port()).isEqualTo(fabric.tenant);
        });
        assertThat(fabric.ports.get(0).smps(Method.GET, SmInfo.TYPE))
                .isNotEmpty()
                .allMatch(question -> question.attribute(SmInfo.TYPE).get(SmInfo.SM_KEY) == 0);

        var unused = master.reconfigure(listing(5, fabric.first, fabric.tenant), "a test");
        bench.await(master, () -> intruder.state() == ManagerState.MASTER);
        assertThat(master.keys().problems()).isEmpty();
    }

    @Test
    void oneThatFallsSilentStaysReportedUntilItIsGone() {
        Subnet master = bench.awaitUp(start(fabric.first, listing(5, fabric.first)));
        Subnet intruder = fabric.start(fabric.tenant, TestSettings.ofPriority(15), new FaultyDatabase());
        bench.await(master, () -> !master.keys().problems().isEmpty());
        fabric.ports.get(1).loses = mad -> true;
        bench.sweep(master, SweepKind.HEAVY);

        assertThat(master.managers()).isEmpty();
        assertThat(master.keys().problems()).hasSize(1);
        bench.kill(intruder);
        bench.await(master, () -> master.keys().problems().isEmpty());
    }

    @Test
    void anUnlistedMasterIsNotFollowedAtTheStartOrAfterAReload() {
        Subnet intruder = bench.awaitUp(startIntruder());
        Subnet standby = start(fabric.second, TestSettings.ofPriority(1));
        bench.await(standby, () -> standby.state() == ManagerState.STANDBY);

        var unused = standby.reconfigure(listing(1, fabric.second), "a test");
        bench.awaitUp(standby);
        bench.kill(standby);
        Subnet master = bench.awaitUp(start(fabric.first, listing(5, fabric.first)));
        fabric.sim.runFor(Duration.ofMinutes(1));

        assertThat(master.state()).isEqualTo(ManagerState.MASTER);
        assertThat(intruder.state()).isEqualTo(ManagerState.MASTER);
        assertThat(master.keys().problems()).singleElement().asString().contains("acts as master");
        assertThat(fabric.sim.portInfo(fabric.second).masterSmLid())
                .isEqualTo(fabric.sim.portInfo(fabric.first).lid());
    }

    @Test
    void theListedPairFailsOverAndHandsBackBesideAnIntruder() {
        Subnet master = bench.awaitUp(start(fabric.first, listing(5, fabric.first, fabric.second)));
        Subnet standby = start(fabric.second, listing(1, fabric.first, fabric.second));
        startIntruder();
        fabric.sim.runFor(Duration.ofSeconds(5));
        bench.kill(master);
        bench.awaitUp(standby);

        Subnet back = bench.awaitUp(start(fabric.first, listing(5, fabric.first, fabric.second)));
        assertThat(back.state()).isEqualTo(ManagerState.MASTER);
        assertThat(standby.state()).isEqualTo(ManagerState.STANDBY);
    }

    @Test
    void aSetCountsByThePortThatSentItAndNotByTheGuidThatItClaims() {
        PortId listed = bench.hosts().get(1);
        bench.awaitUp(start(fabric.first, listing(5, fabric.first, fabric.second, listed)));
        Subnet standby = start(fabric.second, listing(1, fabric.first, fabric.second, listed));
        fabric.sim.runFor(Duration.ofSeconds(5));

        assertThat(disable(fabric.tenant, fabric.tenant, DirectedPath.of(1, 4, 1)))
                .isEqualTo(MadStatus.INVALID_VALUE);
        assertThat(disable(fabric.tenant, fabric.first, DirectedPath.of(1, 4, 1)))
                .isEqualTo(MadStatus.INVALID_VALUE);
        assertThat(standby.state()).isEqualTo(ManagerState.STANDBY);

        assertThat(disable(listed, listed, DirectedPath.of(1, 3, 1))).isEqualTo(MadStatus.OK);
        assertThat(standby.state()).isEqualTo(ManagerState.NOT_ACTIVE);
    }

    private MadStatus disable(PortId from, PortId claimed, DirectedPath toSecond) {
        SmInfo sender = SmInfo.of(fabric.guid(claimed), Candidacy.DEFAULT.smKey(), 0, 15, SmState.MASTER);
        try (Transport host =
                new Transport(fabric.sim.open(from, Role.MANAGER), fabric.sim.ticker(), TransportSettings.DEFAULT)) {
            return ((Outcome.Answered) host.exchange(Request.set(toSecond, sender, SmControl.DISABLE.modifier())))
                    .status();
        }
    }

    @Test
    void aManagerMustListItself() {
        Subnet master = bench.awaitUp(start(fabric.first, listing(5, fabric.first)));

        assertThat(master.keys().objectionTo(listing(5, fabric.second)))
                .hasValueSatisfying(reason ->
                        assertThat(reason).contains(fabric.guid(fabric.first).toString()));
        assertThat(master.keys().objectionTo(listing(5, Set.of(Guid.ZERO)))).isEmpty();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> start(fabric.second, listing(1, fabric.first)))
                .withMessageContaining("own port");
        Subnet observer = start(fabric.tenant, TestSettings.observing(listing(1, fabric.first)));
        bench.await(observer, () -> fabric.seesAll(observer));
    }

    @Test
    void aStandbyRefusesAListThatLacksItsMasterUnlessThatIsAStranger() {
        Subnet master = bench.awaitUp(start(fabric.first, TestSettings.ofPriority(5)));
        Subnet standby = start(fabric.second, TestSettings.ofPriority(1));
        bench.await(standby, () -> standby.state() == ManagerState.STANDBY);

        for (SubnetSettings slip : List.of(listing(1, fabric.second, fabric.tenant), listing(1, Set.of(Guid.ZERO)))) {
            assertThat(standby.keys().objectionTo(slip))
                    .hasValueSatisfying(reason -> assertThat(reason)
                            .contains(fabric.guid(fabric.first).toString(), "second master"));
        }
        assertThat(standby.keys().objectionTo(listing(1, fabric.first, fabric.second)))
                .isEmpty();

        Subnet intruder = startIntruder();
        bench.await(master, () -> intruder.state() == ManagerState.MASTER);
        assertThat(master.keys().objectionTo(listing(5, fabric.first, fabric.second)))
                .isEmpty();
    }

    @Test
    void aSecretSmKeyIsNotEnoughWithoutTheListSinceTheMastersQuestionsHoldIt() {
        Subnet master = bench.awaitUp(start(fabric.first, withSmKey()));
        master.partitions()
                .replaceAll(
                        PartitionFile.parse("text", "blue=0x12 : ALL_CAS=full;").partitions(), ChangeOptions.APPLY);
        startIntruder();
        fabric.sim.runFor(Duration.ofSeconds(5));

        assertThat(fabric.ports.get(0).smps(Method.GET, SmInfo.TYPE))
                .anyMatch(question -> question.attribute(SmInfo.TYPE).get(SmInfo.SM_KEY) == SM_KEY);
        assertThat(master.keys().problems()).singleElement().asString().contains("allowed-managers");
    }

    private Subnet start(PortId at, SubnetSettings settings) {
        return fabric.start(at, settings, fabric.database);
    }

    private static SubnetSettings withSmKey() {
        Candidacy usual = Candidacy.DEFAULT;
        return TestSettings.withCandidacy(
                SubnetSettings.DEFAULT, new Candidacy(5, SM_KEY, usual.pollInterval(), usual.pollRetries()));
    }

    private Subnet startIntruder() {
        return bench.startForeign(fabric.tenant, TestSettings.ofPriority(15), new FaultyDatabase().storesOf(this));
    }

    private SubnetSettings listing(int priority, PortId... ports) {
        return listing(priority, Stream.of(ports).map(fabric::guid).collect(Collectors.toSet()));
    }

    private static SubnetSettings listing(int priority, Set<Guid> allowed) {
        Candidacy usual = Candidacy.DEFAULT;
        return TestSettings.withCandidacy(
                SubnetSettings.DEFAULT,
                new Candidacy(priority, usual.smKey(), usual.pollInterval(), usual.pollRetries(), allowed));
    }
}
