package dev.heddle.manager.subnet;

import static dev.heddle.app.server.TypedPorts.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.counters.Symptom;
import dev.heddle.manager.event.Event;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.snapshot.PortStanding.Kind;
import dev.heddle.manager.sweep.schedule.PortCommand;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.Port;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Forced rates, the limit on VLs, the manager's SL and the timers, on a running fabric. */
class PortPolicyTest {
    private final TestFabric names = new TestFabric()
            .rate(LinkWidth.X4, LinkSpeed.EDR)
            .switches("a", "b")
            .host("sm", "a")
            .link("a", "b")
            .host("far", "b");
    private final PortId own = names.portId("sm", 1);
    private final PortId trunk = names.portId("a", 2);
    private final PortId far = names.portId("far", 1);
    private final PortId beforeFar = names.portId("b", 2);
    private Bench bench = new Bench(names.build());

    @Test
    void timersChangeOnAReloadAndNoLinkRestarts() {
        Subnet subnet = bench.bringUp();

        reload(
                subnet,
                "packet-life-time=0x14",
                "head-of-queue-lifetime=17",
                "leaf-head-of-queue-lifetime=13",
                "vl-stall-count=5",
                "leaf-vl-stall-count=3",
                "subnet-timeout=20",
                "local-phy-errors-threshold=4",
                "overrun-errors-threshold=6");

        assertThat(Stream.of(trunk, beforeFar)
                        .map(bench.sim::portInfo)
                        .flatMap(info -> Stream.of(PortInfo.HOQ_LIFE, PortInfo.VL_STALL_COUNT)
                                .map(info::get)))
                .containsExactly(17, 5, 13, 3);
        assertThat(Stream.of(PortInfo.SUBNET_TIMEOUT, PortInfo.LOCAL_PHY_ERRORS, PortInfo.OVERRUN_ERRORS)
                        .map(bench.sim.portInfo(far)::get))
                .containsExactly(20, 4, 6);
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();
        assertThat(subnet.snapshot()
                        .fabric()
                        .node(trunk.node())
                        .orElseThrow()
                        .asSwitch()
                        .info()
                        .get(SwitchInfo.LIFE_TIME_VALUE))
                .isEqualTo(20);
        assertUndisturbed(subnet);
    }

    @Test
    void aForcedRateWaitsForTheNextTrainingAndIsThenNoFault() {
        Subnet subnet = bench.bringUp();

        reload(subnet, "force-link-speed-ext=1", "force-link-width=1");
        assertUndisturbed(subnet);
        assertThat(standings(subnet)).containsOnly(entry(Kind.AWAITS_TRAINING, 2), entry(Kind.RATE_WITHHELD, 1));

        Stream.of(trunk, beforeFar, names.portId("a", 1)).forEach(port -> retrain(subnet, port));

        assertThat(Stream.of(trunk, far, own).map(port -> rate(subnet, port)))
                .containsExactly("1 FDR", "1 FDR", "4 EDR");
        assertThat(standings(subnet)).containsOnlyKeys(Kind.RATE_WITHHELD);
        assertThat(subnet.links().unhealthy(subnet.snapshot())).isEmpty();
        assertThat(subnet.events().after(0, 10_000))
                .filteredOn(event -> event.type() == EventType.LINK_RATE_CHANGED)
                .hasSize(2)
                .extracting(Event::severity)
                .containsOnly(EventType.Severity.INFO);
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();
        bench.assertWorks(subnet);
    }

    @Test
    void aLinkThatFallsBelowItsForcedRateIsStillAFault() {
        Subnet subnet = bench.bringUp(settings("force-link-speed-ext=1"));

        bench.sim.controls().degrade(far, LinkWidth.X1, LinkSpeed.EDR);
        bench.settle();

        assertThat(subnet.links().unhealthy(subnet.snapshot())).hasSize(1);
    }

    @Test
    void theEndsOfALinkHaveARateInCommonAfterEverySet() {
        Subnet subnet = bench.bringUp(settings("force-link-width=2"));
        bench.sim.onSet(set ->
                assertThat(bench.sim.topology().links()).allMatch(link -> (widths(link.a()) & widths(link.b())) != 0));

        reload(subnet, "force-link-width=1");
        assertThat(widths(far)).isOne();
        retrain(subnet, beforeFar);

        // The cable has yet to show again that it carries 4x.
        reload(subnet, "force-link-width=2");
        assertThat(widths(far)).isEqualTo(3);
        retrain(subnet, beforeFar);
        assertThat(Stream.of(far, beforeFar).map(this::widths)).containsOnly(2);
        assertThat(rate(subnet, far)).isEqualTo("4 EDR");
    }

    @Test
    void noValueKeepsALinkFromComingUp() {
        bench.sim.controls().degrade(far, LinkWidth.X1, LinkSpeed.DDR);
        Subnet subnet = bench.bringUp();

        for (String forced :
                new String[] {"force-link-width=2", "force-link-width=8", "force-link-speed=4", "force-link-speed=8"}) {
            reload(subnet, forced, "force-link-speed-ext=4");
            assertThat(standings(subnet)).containsKey(Kind.RATE_WITHHELD);
            bench.sim.topology().links().stream().map(Link::a).forEach(port -> retrain(subnet, port));
            assertThat(subnet.snapshot().topology().links()).as(forced).hasSize(3);
        }
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void allSupportedBringsBackALinkThatCouldNotTrain() {
        Subnet subnet = bench.bringUp(settings("force-link-width=2"));
        bench.sim.controls().degrade(far, LinkWidth.X1, LinkSpeed.EDR);
        bench.sim.controls().reboot(far.node());
        bench.settle();
        assertThat(subnet.snapshot().topology().links()).hasSize(2);

        reload(subnet, "force-link-width=255");
        bench.finish(subnet, subnet.command(new PortCommand(beforeFar, PortCommand.Action.ENABLE), "a test"));
        bench.settle();

        assertThat(rate(subnet, far)).isEqualTo("1 EDR");
    }

    @Test
    void aPortThatDoesNotTakeARateStaysInUseAndIsToldOnce() {
        QuirkyPort port = bench.quirkyPort();
        port.alter(PortInfo.TYPE, mad -> true, info -> info.with(PortInfo.LINK_WIDTH_ENABLED, 3));
        Subnet subnet = bench.awaitUp(bench.start(port, settings("force-link-width=1")));

        assertThat(bench.sweep(subnet, SweepKind.HEAVY))
                .returns(0, SweepReport::sets)
                .returns(SweepReport.State.SUCCEEDED, SweepReport::state);
        assertThat(standings(subnet)).containsEntry(Kind.RATE_REFUSED, 4);
    }

    @Test
    void ratesThatAnotherManagerForcedStayWithoutASetting() {
        bench.kill(bench.bringUp(settings("force-link-speed-ext=30")));
        Subnet subnet = bench.bringUp();

        retrain(subnet, trunk);

        assertThat(bench.sim.portInfo(trunk).get(PortInfo.LINK_SPEED_EXT_ACTIVE))
                .isZero();
        assertThat(subnet.links().unhealthy(subnet.snapshot()))
                .as("no setting asks for this rate")
                .anyMatch(health -> health.link().a().equals(trunk) && health.shows(Symptom.Kind.DEGRADED));
    }

    @Test
    void fdr10GoesAndComesWithTheNextTraining() {
        bench = new Bench(
                names.rate(LinkWidth.X4, LinkSpeed.FDR10).host("old", "b").build());
        PortId old = names.portId("b", 3);
        Subnet subnet = bench.bringUp(settings("fdr10=2"));
        assertThat(standings(subnet)).containsOnly(entry(Kind.AWAITS_TRAINING, 1));

        retrain(subnet, old);
        assertThat(rate(subnet, old)).isEqualTo("4 QDR");
        assertThat(Bench.messages(subnet, EventType.LINK_RATE_CHANGED))
                .singleElement()
                .asString()
                .endsWith("as its ports are set");

        reload(subnet, "fdr10=1");
        retrain(subnet, old);
        assertThat(rate(subnet, old)).isEqualTo("4 FDR10");
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void aLimitOnVlsBindsRoutesAtOnceAndLinksWhenTheyComeUp() {
        bench = new Bench("torus:5x5:1");
        Subnet subnet = bench.bringUp(settings("engine=lash"));
        int vls = subnet.snapshot().vls().count();
        assertThat(vls).isGreaterThan(1);
        var routes = Bench.lfts(subnet);

        reload(subnet, "engine=lash", "max-op-vls=4");
        assertThat(Bench.lfts(subnet)).isEqualTo(routes);

        reload(subnet, "engine=lash", "max-op-vls=1");
        assertThat(subnet.snapshot().vls().count()).isOne();
        assertThat(Bench.messages(subnet, EventType.LINK_DOWN)).isEmpty();
        int links = bench.sim.topology().links().size();
        assertThat(standings(subnet)).containsOnly(entry(Kind.AWAITS_TRAINING, links));

        Link link = bench.trunks().get(3);
        retrain(subnet, link.a());
        assertThat(Stream.of(link.a(), link.b()).map(bench.sim::portInfo).map(PortInfo::operationalVls))
                .containsOnly(1);
        assertThat(standings(subnet)).containsOnly(entry(Kind.AWAITS_TRAINING, links - 1));
        bench.assertWorks(subnet);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void qosTablesFitTheLimitedLinks() {
        Subnet subnet = bench.bringUp(settings("max-op-vls=2", "qos.all.sl2vl=0,1,2,3,4,5,6,7"));

        assertThat(bench.sim.portInfo(far).operationalVls()).isEqualTo(2);
        assertThat(subnet.snapshot()
                        .fabric()
                        .port(far)
                        .orElseThrow()
                        .qos()
                        .slToVl()
                        .get(0)
                        .vl(7))
                .isOne();
        assertThat(standings(subnet)).isEmpty();
        bench.assertWorks(subnet);
    }

    @Test
    void hostsAndTheManagerUseItsSl() {
        QuirkyPort port = bench.quirkyPort();
        bench.awaitUp(bench.start(port, settings("sm-sl=3", "qos.all.sl2vl=0,1,2,3")));
        bench.sim.hosts().start();
        bench.sim.runFor(Duration.ofSeconds(4));

        assertThat(bench.sim.hosts().unsettled()).isEmpty();
        assertThat(port.sent)
                .filteredOn(sent -> !sent.mad().managementClass().isSmp())
                .anyMatch(sent -> sent.mad().managementClass() == ManagementClass.PERFORMANCE)
                .anyMatch(sent -> sent.mad().method() == Method.GET_RESPONSE)
                .allMatch(sent -> sent.to().sl() == 3);
    }

    @Test
    void anSlThatAnotherManagersTablesDiscardGivesWayToSl0() {
        bench.kill(bench.bringUp(settings("qos.switches.sl2vl=0,15")));

        Subnet subnet = bench.bringUp(settings("sm-sl=1"));
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.SM_SL_DISCARDED);
        assertThat(bench.sim.portInfo(far).get(PortInfo.MASTER_SM_SL)).isZero();
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();

        reload(subnet, "sm-sl=1", "qos.switches.sl2vl=0,1");
        bench.settle();
        assertThat(Bench.problems(subnet)).isEmpty();
        assertThat(bench.sim.portInfo(far).get(PortInfo.MASTER_SM_SL)).isOne();
        bench.assertWorks(subnet);
    }

    private void reload(Subnet subnet, String... typed) {
        bench.finish(subnet, subnet.reconfigure(settings(typed), "a test").orElseThrow());
    }

    private void retrain(Subnet subnet, PortId port) {
        bench.sim.controls().cut(port);
        bench.sim.controls().restore(port);
        bench.sim.runFor(Duration.ofSeconds(11));
        bench.awaitUp(subnet);
    }

    private void assertUndisturbed(Subnet subnet) {
        bench.settle();
        assertThat(Bench.messages(subnet, EventType.LINK_DOWN)).isEmpty();
        assertThat(bench.sim.refusals()).isEmpty();
        bench.assertWorks(subnet);
    }

    private int widths(PortId port) {
        return bench.sim.portInfo(port).get(PortInfo.LINK_WIDTH_ENABLED);
    }

    private static String rate(Subnet subnet, PortId id) {
        Port port = subnet.snapshot().topology().port(id).orElseThrow();
        return port.width().lanes() + " " + port.speed();
    }

    private static Map<Kind, Integer> standings(Subnet subnet) {
        return subnet.links().standings().stream().collect(Collectors.toMap(PortStanding::kind, PortStanding::count));
    }
}
