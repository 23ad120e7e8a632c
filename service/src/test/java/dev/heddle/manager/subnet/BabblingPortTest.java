package dev.heddle.manager.subnet;

import static dev.heddle.app.server.TypedPorts.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Address;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.schedule.PortCommand;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BabblingPortTest {
    private static final SubnetSettings POLICY = settings("babbling-port-policy=true");

    private final TestFabric names = new TestFabric()
            .switches("a", "b")
            .host("sm", "a")
            .link("a", "b")
            .link("a", "b")
            .host("far", "b")
            .host("other", "b");
    private final PortId far = names.portId("far", 1);
    private final PortId beforeFar = names.portId("b", 3);
    private final Bench bench = new Bench(names.build());

    @Test
    void withoutThePolicyItIsReportedOnceAndCostsNoSweep() {
        Subnet subnet = bench.bringUp(settings("sweep-interval=0"));
        bench.settle();
        int sweeps = Bench.messages(subnet, EventType.SWEEP_STARTED).size();

        babble(1000, beforeFar);
        bench.sim.controls().trap(far, Trap.BAD_P_KEY);
        bench.settle();

        assertThat(Bench.messages(subnet, EventType.SWEEP_STARTED)).hasSize(sweeps);
        assertThat(Bench.messages(subnet, EventType.PORT_BABBLING)).hasSize(1);
        assertThat(Bench.messages(subnet, EventType.TRAP))
                .hasSize(11)
                .last()
                .asString()
                .contains("bad p key");
        assertThat(subnet.links().standings())
                .containsExactly(PortStanding.of(PortStanding.Kind.BABBLING, List.of(beforeFar)));
        assertThat(disabled()).isEmpty();

        bench.sim.runFor(Duration.ofSeconds(61));
        assertThat(subnet.links().standings()).isEmpty();
    }

    @Test
    void trapsThatComeSlowlyAreNoFlood() {
        Subnet subnet = bench.bringUp(POLICY);

        for (int i = 0; i < 3; i++) {
            babble(10, beforeFar);
            bench.sim.runFor(Duration.ofSeconds(6));
        }

        assertThat(Bench.messages(subnet, EventType.PORT_BABBLING)).isEmpty();
    }

    @Test
    void anAdaptersLinkIsDisabledAtItsSwitchUntilTheOperatorEnablesIt() {
        Subnet subnet = bench.bringUp(POLICY);

        babble(249, far);
        assertThat(disabled()).isEmpty();
        babble(1, far);

        assertThat(disabled()).containsExactly(beforeFar);
        assertThat(Bench.messages(subnet, EventType.PORT_DISABLED))
                .singleElement()
                .asString()
                .endsWith("POST ports/" + beforeFar.node() + "-3:enable");
        assertThat(subnet.snapshot().topology().peerOf(beforeFar)).isNull();

        bench.kill(subnet);
        Subnet next = bench.bringUp(POLICY);
        assertThat(disabled()).containsExactly(beforeFar);
        bench.finish(next, next.command(new PortCommand(beforeFar, PortCommand.Action.ENABLE), "a test"));
        babble(20, far);
        assertThat(disabled()).isEmpty();
        bench.assertWorks(next);
    }

    @Test
    void theLastLinkToASwitchStaysThoughAllItsLinksBabble() {
        Subnet subnet = bench.bringUp(settings("babbling-port-policy=true", "sweep-interval=0"));

        babble(250, names.portId("a", 2), names.portId("b", 2));
        int sweeps = Bench.messages(subnet, EventType.SWEEP_STARTED).size();
        babble(1000, names.portId("b", 2));

        assertThat(disabled()).hasSize(1);
        assertThat(Bench.messages(subnet, EventType.PORT_BABBLING))
                .filteredOn(message -> message.endsWith("that would cut off a switch"))
                .hasSize(1);
        assertThat(Bench.messages(subnet, EventType.SWEEP_STARTED)).hasSize(sweeps);
        bench.assertWorks(subnet);
    }

    @Test
    void aLinkIsNotDisabledWhenItsTwinHasFailedUnnoticed() {
        QuirkyPort port = bench.quirkyPort();
        bench.awaitUp(bench.start(port, POLICY));
        port.alter(mad -> mad.carries(Notice.TYPE)
                        && mad.attribute(Notice.TYPE).trap().orElseThrow() == Trap.LINK_STATE_CHANGED
                ? Smp.trap(Notice.of(Trap.BAD_Q_KEY, 2, bench.sim.portInfo(far).lid()))
                : mad);

        bench.sim.controls().cut(names.portId("a", 3));
        babble(250, names.portId("a", 2));

        assertThat(disabled()).isEmpty();
    }

    @Test
    void noManagersLinkIsDisabled() {
        Subnet subnet = bench.bringUp(settings("babbling-port-policy=true", "priority=5"));
        bench.start(far, POLICY, SubnetStores.none());
        bench.sim.runFor(Duration.ofSeconds(3));

        babble(250, names.portId("a", 1), names.portId("sm", 1), far);

        assertThat(disabled()).isEmpty();
        assertThat(Bench.messages(subnet, EventType.PORT_BABBLING))
                .filteredOn(message -> message.endsWith("that would cut off a manager"))
                .hasSize(3);
    }

    @Test
    void aNoticeThatNamesAnotherPortCountsAgainstItsSender() {
        QuirkyPort port = bench.quirkyPort();
        bench.awaitUp(bench.start(port, POLICY));
        Notice notice = Notice.of(
                        Trap.LINK_INTEGRITY,
                        2,
                        bench.sim.portInfo(names.portId("b", 0)).lid())
                .with(Notice.LID, bench.sim.portInfo(names.portId("b", 0)).lid().value())
                .with(Notice.PORT, 4);

        for (int i = 0; i < 250; i++) {
            port.inject(
                    Address.smp(bench.sim.portInfo(far).lid()), Smp.trap(notice).toBytes());
        }
        bench.settle();

        assertThat(disabled()).containsExactly(beforeFar);
    }

    private void babble(int traps, PortId... ports) {
        List<Trap> kinds = List.of(Trap.LINK_INTEGRITY, Trap.BUFFER_OVERRUN, Trap.FLOW_CONTROL_WATCHDOG);
        for (int i = 0; i < traps; i++) {
            for (PortId port : ports) {
                bench.sim.controls().trap(port, kinds.get(i % kinds.size()));
            }
            bench.sim.runFor(Duration.ofMillis(2));
        }
        bench.settle();
    }

    private List<PortId> disabled() {
        return bench.sim.topology().links().stream()
                .flatMap(link -> Stream.of(link.a(), link.b()))
                .filter(port -> bench.sim.portInfo(port).physicalState() == PhysicalState.DISABLED)
                .toList();
    }
}
