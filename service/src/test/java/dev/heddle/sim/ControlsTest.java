package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Rate;
import dev.heddle.ib.mad.Capability;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.NodeDescription;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.Notice;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.mad.Trap;
import dev.heddle.ib.port.Address;
import dev.heddle.ib.port.Delivery;
import dev.heddle.ib.port.PortException;
import dev.heddle.ib.port.Role;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class ControlsTest {
    private final HandBench bench = HandBench.onLine().bringUp();
    private final Controls controls = bench.sim.controls();
    private final PortId farCable = bench.names.portId("b", 2);

    @Test
    void aCutIsReportedWithTrap128UntilItIsRepressed() {
        controls.cut(farCable);
        Delivery first = nextDelivery();
        Mad trap = Mad.wrap(first.mad());
        assertThat(trap.attribute(Notice.TYPE)).isEqualTo(Notice.linkStateChanged(bench.lid("b")));
        assertThat(controls.cuts()).containsExactly(new Link(farCable, bench.end("far")));

        Mad repress = trap.response(MadStatus.OK);
        bench.port.send(
                first.from(),
                repress.with(Mad.TRANSACTION_ID, repress.get(Mad.TRANSACTION_ID_LOW))
                        .toBytes(),
                0,
                0);
        assertThat(nextDelivery().mad()).as("repeated").isEqualTo(first.mad());
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.REPRESS);

        bench.port.send(first.from(), repress.toBytes(), 0, 0);
        assertThat(nextDelivery()).isNull();
        assertThat(bench.sim.tally().repressedTraps()).isOne();

        controls.restore(farCable);
        assertThat(nextDelivery()).isNotNull();
        assertThat(bench.info("far", 1).state()).isEqualTo(PortState.INIT);
        assertThat(bench.info("far", 1).lid()).isEqualTo(bench.lid("far"));
    }

    @Test
    void aRepressNeedsTheMKey() {
        bench.setPort("b", 0, info -> info.with(PortInfo.M_KEY, 42));
        controls.trap(farCable, Trap.LINK_INTEGRITY);
        Delivery trap = nextDelivery();

        bench.port.send(trap.from(), Mad.wrap(trap.mad()).response(MadStatus.OK).toBytes(), 0, 0);

        assertThat(Mad.wrap(nextDelivery().mad()).attribute(Notice.TYPE).get(Notice.PORT))
                .isEqualTo(2);
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.M_KEY);
    }

    @Test
    void aNewDescriptionAndANewManagerAreReportedWithTrap144() {
        controls.describe(bench.names.guid("far"), "renamed");
        assertThat(nextNotice().isSet(Notice.NODE_DESCRIPTION_CHANGED)).isTrue();
        assertThat(bench.get("far", NodeDescription.TYPE, 0).text()).isEqualTo("renamed");

        bench.sim.open(bench.end("far"), Role.MANAGER).announce();
        assertThat(nextNotice().get(Notice.CAPABILITY_MASK) & Capability.IS_SM.mask())
                .isNotZero();
    }

    @Test
    void aRebootLosesTablesAndLids() {
        controls.reboot(bench.names.guid("b"));
        assertThat(bench.info("a", 2).state()).isEqualTo(PortState.DOWN);
        bench.sim.runFor(HandBench.SECOND);

        assertThat(bench.get("b", SwitchInfo.TYPE, 0).get(SwitchInfo.LINEAR_FDB_TOP))
                .isZero();
        assertThat(bench.info("b", 0).lid()).isEqualTo(Lid.UNASSIGNED);
        assertThat(bench.info("far", 1).state()).isEqualTo(PortState.INIT);
    }

    @Test
    void aNodeThatIsOffKillsItsProcessesAndStaysDown() {
        controls.powerOff(bench.names.guid("sm"));
        bench.sim.runFor(HandBench.SECOND);

        assertThatThrownBy(() -> bench.port.receive(0)).isInstanceOf(PortException.class);
        assertThat(bench.info("a", 1).state()).isEqualTo(PortState.DOWN);
    }

    @Test
    void aSilentSwitchStillForwardsAndASilentPortDoesNot() {
        controls.silence(bench.names.guid("b"), true);
        assertThat(answers("b")).isFalse();
        assertThat(answers("far")).isTrue();

        controls.silence(farCable, true);
        assertThat(answers("far")).isFalse();
        assertThat(bench.info("b", 2).state()).isEqualTo(PortState.ACTIVE);
    }

    @Test
    void movesAndDegradesCablesAndDuplicatesGuids() {
        controls.move(farCable, bench.names.portId("a", 4));
        controls.degrade(bench.end("far"), LinkWidth.X1, LinkSpeed.DDR);
        controls.duplicateGuids(bench.names.guid("far"), bench.names.guid("sm"));
        bench.sim.runFor(HandBench.SECOND);

        NodeInfo moved =
                bench.ok(Smp.get(bench.path("a").then(4), NodeInfo.TYPE, 0)).attribute(NodeInfo.TYPE);
        assertThat(moved.portGuid()).isEqualTo(bench.names.portGuid("sm"));
        assertThat(bench.info("b", 2).state()).isEqualTo(PortState.DOWN);
        PortInfo slowed = bench.info("far", 1);
        assertThat(Rate.of(slowed.width(), slowed.speed(slowed))).isEqualTo(Rate.GBPS_5);
        assertThatThrownBy(() -> controls.cut(farCable)).hasMessageContaining("no cable");
        assertThatThrownBy(() -> controls.move(bench.end("far"), bench.names.portId("a", 1)))
                .hasMessageContaining("not free");
    }

    @Test
    void aSetIsAppliedEvenIfItsReplyIsLost() {
        List<AppliedSet> applied = new ArrayList<>();
        bench.sim.onSet(applied::add);
        controls.inject(Faults.NONE.withLoss(0, 1));

        assertThat(bench.ask(Address.DIRECTED, Smp.set(bench.path("b"), LftBlock.TYPE.zero(), 3)))
                .isEmpty();
        assertThat(applied).containsExactly(new AppliedSet(bench.names.guid("b"), LftBlock.TYPE.id(), 3));
    }

    @Test
    void trapsAreLostOrFloodedOnDemand() {
        controls.inject(Faults.NONE.withTraps(1, 0));
        controls.trap(farCable, Trap.LINK_STATE_CHANGED);
        assertThat(HandBench.drain(bench.port)).isEmpty();

        controls.inject(Faults.NONE.withTraps(0, 1));
        controls.trap(farCable, Trap.LINK_STATE_CHANGED);
        assertThat(HandBench.drain(bench.port)).hasSize(40);
    }

    @Test
    void aScheduledActionFiresWhileAClientWaits() {
        bench.sim.schedule(Duration.ofNanos(1000), () -> controls.cut(farCable));

        assertThat(answers("far")).isFalse();
        assertThat(bench.sim.tally().undeliverable()).isOne();
    }

    @Test
    void theSameSeedGivesTheSameFaults() {
        assertThat(stormyRun(5)).isEqualTo(stormyRun(5)).isNotEqualTo(stormyRun(6));
    }

    @Test
    void anAdapterThatIsNotActiveSendsNoTrap() {
        controls.cut(farCable);
        controls.restore(farCable);
        bench.sim.runFor(HandBench.SECOND);
        long traps = bench.sim.tally().traps();

        controls.describe(bench.names.guid("far"), "renamed");

        assertThat(bench.sim.tally().traps()).isEqualTo(traps);
    }

    private static List<String> stormyRun(long seed) {
        HandBench stormy = new HandBench(HandBench.line(), SimSettings.simulated(seed));
        stormy.sim.controls().inject(Faults.everything(0.2));
        List<String> log = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            stormy.send(Address.DIRECTED, Smp.get(stormy.path("far"), NodeInfo.TYPE, 0));
            Delivery delivery = stormy.port.receive(HandBench.SECOND.toNanos());
            log.add(stormy.sim.ticker().nanos() + HexFormat.of().formatHex(delivery.mad()));
        }
        return log;
    }

    private boolean answers(String name) {
        return bench.ask(Address.DIRECTED, Smp.get(bench.path(name), NodeInfo.TYPE, 0))
                .isPresent();
    }

    private Delivery nextDelivery() {
        return bench.port.receive(Duration.ofSeconds(2).toNanos());
    }

    private Notice nextNotice() {
        return Mad.wrap(nextDelivery().mad()).attribute(Notice.TYPE);
    }
}
