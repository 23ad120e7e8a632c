package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Trap;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sweep.schedule.Sweep;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.forwarding.LinearTable;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Audit;
import dev.heddle.sim.Defect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepairTest {
    @Test
    void aTrapLeadsStraightToTheCutLink() {
        Bench bench = new Bench("fattree3:6");
        Subnet subnet = bench.bringUp();
        Link cut = bench.trunks().get(20);

        bench.sim.controls().cut(cut.a());
        bench.settle();

        bench.assertWorks(subnet);
        SweepReport repair = lastBusySweep(subnet);
        assertThat(repair.kind()).isEqualTo(SweepKind.REPAIR);
        assertThat(repair.changes().linksRemoved().first()).containsExactly(cut);
        assertThat(repair.gets()).isLessThan(subnet.snapshot().graph().switchCount());
        assertThat(Bench.messages(subnet, EventType.SUBNET_UP)).hasSize(2);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"fattree3:4", "torus:4x3:1", "random:10:4:1"})
    void everyLinkCanBeCutAndRestoredWithoutALoopOrALostPathOnItsReturn(String spec) {
        Bench bench = new Bench(spec);
        Subnet subnet = bench.bringUp();
        for (Link link : bench.trunks()) {
            bench.sim.controls().cut(link.a());
            bench.sim.runFor(Duration.ofSeconds(3));
            bench.assertWorks(subnet);

            List<Defect> outages = new ArrayList<>();
            Runnable unhook =
                    bench.sim.onSet(set -> outages.addAll(Audit.of(bench.sim).brokenHostPaths()));
            bench.sim.controls().restore(link.a());
            bench.settle();
            unhook.run();
            bench.assertWorks(subnet);
            assertThat(outages).isEmpty();
        }
    }

    @Test
    void theLightSweepCatchesWhatNoTrapReported() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp();
        Link cut = bench.trunks().get(3);
        List.of(cut.a(), cut.b()).forEach(end -> bench.sim.controls().silence(end.node(), true));
        bench.sim.controls().cut(cut.a());
        bench.settle();
        List.of(cut.a(), cut.b()).forEach(end -> bench.sim.controls().silence(end.node(), false));

        bench.sim.runFor(Duration.ofSeconds(11));

        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().topology().links()).doesNotContain(cut);
    }

    @Test
    void aHostThatRebootsGetsItsLidBackAndMovesNoRoute() {
        Bench bench = new Bench("fattree3:4");
        Subnet subnet = bench.bringUp();
        Map<Guid, LinearTable> before = Bench.lfts(subnet);
        PortId host = bench.hosts().get(7);
        Lid lid = bench.sim.portInfo(host).lid();

        bench.sim.controls().powerOff(host.node());
        bench.settle();
        before.forEach((sw, table) ->
                assertThat(table.differenceCount(Bench.lfts(subnet).get(sw))).isEqualTo(1));
        bench.sim.controls().powerOn(host.node());
        bench.settle();

        bench.assertWorks(subnet);
        assertThat(bench.sim.portInfo(host).lid()).isEqualTo(lid);
        assertThat(Bench.lfts(subnet)).isEqualTo(before);
    }

    @Test
    void theSubnetStaysUpWhileAHostComesBack() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp();
        List<Boolean> up = new ArrayList<>();
        subnet.onSnapshot(snapshot -> up.add(snapshot.assessment().up()));

        bench.sim.controls().reboot(bench.hosts().get(3).node());
        bench.settle();

        assertThat(up).containsOnly(true);
    }

    @Test
    void everySwitchThatRebootsIsRefilled() {
        Bench bench = new Bench("fattree3:4");
        Subnet subnet = bench.bringUp();
        bench.sim.topology().switches().forEach(sw -> {
            bench.sim.controls().reboot(sw.guid());
            bench.sim.runFor(Duration.ofMinutes(6));
            bench.assertWorks(subnet);
        });
    }

    @Test
    void aMovedCableIsNoDuplicate() {
        TestFabric fabric = new TestFabric().switchPorts(8).switches("a", "b", "c");
        fabric.host("manager", "a")
                .host("roamer", "b")
                .link("a", "b")
                .link("a", "c")
                .link("b", 6, "c", 7);
        Bench bench = new Bench(fabric.build());
        Subnet subnet = bench.bringUp();

        bench.sim.controls().move(fabric.portId("b", 1), fabric.portId("c", 5));
        bench.sim.controls().move(fabric.portId("c", 7), fabric.portId("a", 8));
        bench.settle();

        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().topology().peerOf(fabric.portId("roamer", 1)))
                .isEqualTo(fabric.portId("c", 5));
        assertThat(subnet.snapshot().topology().peerOf(fabric.portId("b", 6))).isEqualTo(fabric.portId("a", 8));
        assertThat(subnet.snapshot().assessment().problems()).isEmpty();
    }

    @Test
    void aNodeThatStaysSilentIsReportedOnce() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp();
        Guid host = bench.hosts().get(5).node();
        bench.sim.controls().describe(host, "its last words");
        bench.sim.controls().silence(host, true);

        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(Bench.messages(subnet, EventType.FABRIC_PROBLEM)).hasSize(1);
    }

    @Test
    void aSilentSwitchIsShutOutAndHoldsUpNoRepair() {
        Bench bench = new Bench("fattree2:16");
        Subnet subnet = bench.bringUp();
        Guid spine = bench.trunks().get(0).b().node();
        bench.sim.controls().silence(spine, true);

        SweepReport noticed = bench.sweep(subnet, SweepKind.LIGHT);
        assertThat(noticed.changes().nodesRemoved().first()).containsExactly(spine);
        assertThat(noticed.duration()).isLessThan(Duration.ofSeconds(5));
        bench.settle();
        assertThat(bench.sim.portInfo(bench.trunks().get(0).a()).state()).isEqualTo(PortState.INIT);
        assertThat(Audit.of(bench.sim).brokenHostPaths()).isEmpty();
        assertThat(subnet.snapshot().assessment().problems())
                .extracting(Problem::kind)
                .containsOnly(Problem.Kind.SILENT_NEIGHBOUR);

        bench.sim.runFor(Duration.ofSeconds(4));
        bench.sim.controls().cut(bench.trunks().get(1).a());
        bench.settle();
        assertThat(Audit.of(bench.sim).brokenHostPaths()).isEmpty();

        bench.sim.controls().silence(spine, false);
        bench.sim.runFor(Duration.ofSeconds(11));
        bench.assertWorks(subnet);
    }

    @Test
    void aFlappingLinkIsHeldOutForAGrowingTime() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp();
        Link link = bench.trunks().get(2);

        flap(bench, link, 3);
        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().assessment().heldLinks()).containsExactly(link);
        assertThat(isRouted(subnet, link)).isFalse();
        bench.sim.runFor(Duration.ofSeconds(30));
        assertThat(isRouted(subnet, link)).isTrue();

        flap(bench, link, 1);
        bench.sim.runFor(Duration.ofSeconds(50));
        assertThat(isRouted(subnet, link)).isFalse();
        bench.sim.runFor(Duration.ofSeconds(10));
        assertThat(isRouted(subnet, link)).isTrue();
        assertThat(Bench.messages(subnet, EventType.LINK_HELD))
                .hasSize(2)
                .last()
                .asString()
                // The hold of a minute began when the link went down.
                .contains("for 59 s");
        assertThat(Bench.messages(subnet, EventType.LINK_RELEASED)).hasSize(2);
    }

    @Test
    void aFlappingLinkThatIsTheOnlyWayStaysInUse() {
        Bench bench = new Bench(new TestFabric()
                .switches("a", "b")
                .hosts("a", 1)
                .hosts("b", 1)
                .link("a", "b")
                .build());
        Subnet subnet = bench.bringUp();

        flap(bench, bench.trunks().get(0), 4);

        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().assessment().heldLinks()).isEmpty();
    }

    @Test
    void aNewDescriptionIsReadAfterItsTrap() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp();
        Guid host = bench.hosts().get(4).node();

        bench.sim.controls().describe(host, "renamed mlx5_0");
        bench.settle();

        assertThat(subnet.snapshot().topology().node(host).orElseThrow().description())
                .isEqualTo("renamed mlx5_0");
        assertThat(Bench.messages(subnet, EventType.SUBNET_UP)).hasSize(1);
    }

    @Test
    void aFloodOfTrapsCostsFewSweepsAndFewEvents() {
        Bench bench = new Bench("fattree2:4");
        Subnet subnet = bench.bringUp();
        PortId port = bench.trunks().get(0).a();
        for (int i = 0; i < 1000; i++) {
            bench.sim.controls().trap(port, i % 2 == 0 ? Trap.LINK_STATE_CHANGED : Trap.BAD_P_KEY_AT_SWITCH);
            bench.sim.runFor(Duration.ofMillis(5));
        }

        assertThat(subnet.sweeps().newestFirst()).hasSizeBetween(2, 20);
        assertThat(Bench.messages(subnet, EventType.TRAP)).hasSize(20);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    private static void flap(Bench bench, Link link, int times) {
        for (int i = 0; i < times; i++) {
            bench.sim.controls().cut(link.a());
            bench.settle();
            bench.sim.controls().restore(link.a());
            bench.settle();
        }
    }

    private static boolean isRouted(Subnet subnet, Link link) {
        LinearTable table = subnet.snapshot().fabric().lft(link.a().node());
        return subnet.snapshot().lids().ranges().values().stream()
                .anyMatch(lids -> table.port(lids.base().value()) == link.a().number());
    }

    private static SweepReport lastBusySweep(Subnet subnet) {
        return subnet.sweeps().newestFirst().stream()
                .map(Sweep::report)
                .filter(report -> report.changes().inCabling())
                .findFirst()
                .orElseThrow();
    }
}
