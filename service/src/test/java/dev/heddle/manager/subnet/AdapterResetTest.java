package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.port.MadPort;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manager's own adapter goes away and returns, while its process lives on. */
class AdapterResetTest {
    private final Bench bench = new Bench("fattree2:4");
    private final PortId own = bench.sim.defaultPort();
    private final PortId other = bench.hosts().get(5);

    private void remove() {
        bench.sim.controls().removeAdapter(own.node());
    }

    private void restore() {
        bench.sim.controls().powerOn(own.node());
    }

    private boolean showsIsSm() {
        return bench.sim.portInfo(own).has(Capability.IS_SM);
    }

    private void assertLeads(Subnet subnet) {
        bench.await(
                subnet,
                () -> subnet.hasPort()
                        && subnet.state() == ManagerState.MASTER
                        && subnet.snapshot().assessment().up());
        bench.settle();
        bench.assertWorks(subnet);
        assertThat(showsIsSm()).isTrue();
        assertThat(Bench.problems(subnet)).isEmpty();
    }

    @Test
    void aMasterStepsDownAtOnceAndTakesOverTheFabricAsItThenIs() {
        Subnet subnet = bench.bringUp();
        Gid group = Gid.parse("ff12:401b:ffff::42");
        bench.sim.hosts().start();
        bench.await(subnet, () -> bench.sim.hosts().unsettled().isEmpty());
        bench.sim.hosts().join(other, group, false);
        bench.settle();

        remove();
        bench.settle();

        assertThat(subnet.hasPort()).isFalse();
        assertThat(subnet.state()).isEqualTo(ManagerState.DISCOVERING);
        assertThat(subnet.snapshot().assessment().up()).isFalse();
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.LOCAL_PORT_DOWN);
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).state()).isEqualTo(SweepReport.State.FAILED);

        bench.sim.controls().cut(bench.trunks().get(3).a());
        bench.sim.runFor(Duration.ofMinutes(1));
        restore();

        assertLeads(subnet);
        bench.sim.runFor(Duration.ofSeconds(40));
        assertThat(bench.sim.hosts().unsettled()).isEmpty();
        assertThat(subnet.membership().groups().find(group).orElseThrow().members())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20, 60, 100, 140})
    void aResetInTheMiddleOfTheFirstSweepIsNoDefect(int set) {
        AtomicInteger sets = new AtomicInteger();
        bench.sim.onSet(applied -> {
            if (sets.incrementAndGet() == set) {
                bench.sim.schedule(Duration.ZERO, () -> {
                    remove();
                    restore();
                });
            }
        });
        Subnet subnet = bench.start(own, SubnetSettings.DEFAULT, SubnetStores.none());
        bench.await(subnet, () -> !subnet.hasPort());

        assertLeads(subnet);
        assertThat(Bench.messages(subnet, EventType.SWEEP_FAILED)).noneMatch(text -> text.contains("Exception"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theManagersRanksDecideWhoLeadsAfterwards(boolean outranks) {
        Subnet subnet = bench.awaitUp(bench.start(own, TestSettings.ofPriority(outranks ? 9 : 3), SubnetStores.none()));
        remove();
        Subnet rival = bench.awaitUp(bench.start(other, TestSettings.ofPriority(5), SubnetStores.none()));
        restore();
        bench.sim.runFor(Duration.ofSeconds(15));

        assertThat(showsIsSm()).isTrue();
        assertThat((outranks ? rival : subnet).state()).isEqualTo(ManagerState.STANDBY);
        bench.assertWorks(outranks ? subnet : rival);
    }

    @Test
    void aStandbyCanTakeOverAfterItsReset() {
        Subnet master = bench.awaitUp(bench.start(other, TestSettings.ofPriority(9), SubnetStores.none()));
        Subnet subnet = bench.start(own, TestSettings.ofPriority(3), SubnetStores.none());
        bench.await(subnet, () -> subnet.state() == ManagerState.STANDBY);
        remove();
        restore();
        bench.sim.runFor(Duration.ofSeconds(15));
        assertThat(subnet.state()).isEqualTo(ManagerState.STANDBY);

        bench.kill(master);

        assertLeads(subnet);
    }

    @Test
    void anObserverReadsAgainAndStaysAnObserver() {
        bench.awaitUp(bench.start(other, SubnetSettings.DEFAULT, SubnetStores.none()));
        Subnet subnet = bench.start(own, TestSettings.observing(SubnetSettings.DEFAULT), SubnetStores.none());
        bench.settle();
        remove();
        bench.settle();
        assertThat(subnet.snapshot().assessment().verdict()).isNull();

        restore();
        bench.sim.runFor(Duration.ofSeconds(3));

        assertThat(subnet.snapshot().assessment().verdict()).isNotNull();
        assertThat(subnet.state()).isEqualTo(ManagerState.OBSERVING);
        assertThat(showsIsSm()).isFalse();
    }

    @Test
    void aPortThatAnotherManagerHasTakenIsLeftToItUntilItGoes() {
        Subnet subnet = bench.bringUp();
        remove();
        restore();
        MadPort intruder = bench.sim.open(own, Role.MANAGER);
        bench.sim.runFor(Duration.ofSeconds(15));

        assertThat(subnet.hasPort()).isFalse();
        assertThat(subnet.snapshot().assessment().problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.detail()).contains("another subnet manager holds it"));

        intruder.close();
        bench.sim.clearRefusals();
        assertLeads(subnet);
    }

    @Test
    void aPortThatCannotShowIsSmIsGivenBackAndOpenedAgain() {
        AtomicInteger opened = new AtomicInteger();
        MadPort.Opener opener = role -> {
            QuirkyPort port = new QuirkyPort(bench.sim.open(own, role));
            if (opened.incrementAndGet() == 2) {
                port.beforeAnnouncing = () -> {
                    throw new PortException("issm is not there yet");
                };
            }
            return port;
        };
        Subnet subnet = bench.awaitUp(
                bench.start(own, opener, SubnetSettings.DEFAULT, SubnetStores.none(), Computation.DIRECT));
        remove();
        restore();
        bench.settle();

        assertLeads(subnet);
        assertThat(opened).hasValue(3);
        assertThat(Bench.messages(subnet, EventType.MANAGER_STATE_CHANGED))
                .filteredOn(text -> text.contains("now master"))
                .hasSize(2);
    }

    @Test
    void aClosedSubnetOpensNothing() {
        List<MadPort> opened = new ArrayList<>();
        Subnet subnet = Subnet.open(
                "test",
                role -> {
                    opened.add(bench.sim.open(own, role));
                    return opened.get(opened.size() - 1);
                },
                SubnetSettings.DEFAULT,
                SubnetStores.none(),
                Timing.stepped(bench.sim.ticker(), bench.sim.clock()));
        remove();
        restore();
        subnet.stepPort();
        subnet.step();
        subnet.close();
        bench.sim.runFor(Duration.ofSeconds(2));

        subnet.step();

        assertThat(opened).hasSize(1);
    }
}
