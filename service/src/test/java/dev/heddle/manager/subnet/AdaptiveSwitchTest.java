package dev.heddle.manager.subnet;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.MlnxAdaptiveRoutingInfo;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.transport.Request;
import dev.heddle.ib.transport.Transport;
import dev.heddle.ib.transport.TransportCounters.Counter;
import dev.heddle.ib.transport.TransportSettings;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.Assessment;
import dev.heddle.manager.snapshot.DrainState;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.drain.Drain;
import dev.heddle.sim.SimRefusal;
import dev.heddle.sim.VendorRouting;
import dev.heddle.verify.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Switches that NVIDIA's manager has left forwarding otherwise than their LFTs say. */
class AdaptiveSwitchTest {
    private final Bench bench = new Bench("fattree2:12");
    private final QuirkyPort port = bench.quirkyPort();
    private final PortId uplink = bench.trunks().get(3).a();
    private final Guid sw = uplink.node();
    private final List<Integer> blocksWritten = new ArrayList<>();

    private void leave(VendorRouting routing) {
        bench.kill(bench.awaitUp(bench.start(bench.hosts().get(7), SubnetSettings.DEFAULT, SubnetStores.none())));
        bench.sim.controls().setVendorRouting(sw, routing);
        bench.sim.onSet(set -> {
            if (set.attributeId() == LftBlock.TYPE.id()) {
                assertThat(set.node()).isEqualTo(sw);
                blocksWritten.add(set.modifier());
            }
        });
    }

    @Test
    void aTakeoverWritesTheWholeTableAndFindsTheSwitchStatic() {
        leave(VendorRouting.ADAPTIVE_UNTIL_WRITTEN);

        Subnet subnet = bench.bringUp(port);

        assertThat(blocksWritten).containsExactly(0, 1);
        assertThat(bench.sim.vendorRouting(sw)).isEqualTo(VendorRouting.OFF);
        assertStatic(subnet);
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"ADAPTIVE", "PRIVATE_LFTS"})
    void oneThatStaysSoIsWrittenOnceAndListedUntilItIsTurnedOff(VendorRouting routing) {
        leave(routing);
        bench.sim.hosts().start();
        Subnet subnet = bench.bringUp(port);
        bench.sim.runFor(Duration.ofMinutes(1));
        bench.sweep(subnet, SweepKind.UPDATE);
        bench.sim.hosts().join(bench.hosts().get(3), Gid.parse("ff12:401b:ffff::77"), false);
        bench.settle();

        assertThat(blocksWritten).containsExactly(0, 1);
        assertAdaptive(subnet);
        assertThat(Bench.messages(subnet, EventType.FABRIC_PROBLEM)).hasSize(1);
        assertThat(bench.sim.refusals()).isEmpty();

        bench.sweep(subnet, SweepKind.HEAVY);
        assertThat(blocksWritten).containsExactly(0, 1, 0, 1);

        bench.sim.controls().setVendorRouting(sw, VendorRouting.OFF);
        bench.sweep(subnet, SweepKind.LIGHT);
        assertStatic(subnet);
    }

    @Test
    void noDrainIsCompleteWhileTrafficStaysOnTheLink() {
        Subnet subnet = bench.bringUp(port);
        bench.sim.controls().setVendorRouting(sw, VendorRouting.ADAPTIVE);
        bench.sweep(subnet, SweepKind.HEAVY);
        Topology topology = subnet.snapshot().topology();
        Drain drain = Drain.unnamed(uplink, false);
        subnet.drains().add(drain, topology, bench.sim.defaultPort(), APPLY);
        bench.sweep(subnet, SweepKind.UPDATE);
        Set<Link> avoided = subnet.drains().avoidedLinks(topology);
        Subnet observer = beside(TestSettings.observing(SubnetSettings.DEFAULT));

        assertThat(topology.endPorts())
                .anyMatch(end -> bench.sim.route(sw, end.port().lid()) == uplink.number());
        assertThat(DrainState.of(drain, avoided, subnet.snapshot())).isEqualTo(DrainState.DRAINING);
        assertThat(DrainState.of(drain, avoided, observer.snapshot())).isEqualTo(DrainState.DRAINING);

        bench.sim.controls().reboot(sw);
        bench.sim.runFor(Duration.ofSeconds(11));
        assertThat(DrainState.of(drain, avoided, subnet.snapshot())).isEqualTo(DrainState.DRAINED);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anObserverOrStandbyTellsOfItAndWritesNothing(boolean observing) {
        bench.bringUp(port);
        bench.sim.controls().setVendorRouting(sw, VendorRouting.ADAPTIVE_UNTIL_WRITTEN);

        Subnet other = beside(observing ? TestSettings.observing(SubnetSettings.DEFAULT) : SubnetSettings.DEFAULT);

        assertThat(other.state()).isEqualTo(observing ? ManagerState.OBSERVING : ManagerState.STANDBY);
        assertAdaptive(other);
        assertThat(bench.sim.vendorRouting(sw)).isEqualTo(VendorRouting.ADAPTIVE_UNTIL_WRITTEN);
    }

    /** The bytes are spelled out, since the simulator shares the manager's codecs. */
    @ParameterizedTest
    @CsvSource({
        "0xFF20, 3, 0x01, true",
        "0xFF20, 3, 0x10, true",
        "0xFF20, 22, 0x80, true",
        "0xFF10, 3, 0x02, true",
        "0xFF20, 3, 0x02, false"
    })
    void readsEachWayOfLeavingTheLft(int attribute, int offset, int bits, boolean adaptive) {
        port.alter(mad -> {
            byte[] bytes = mad.toBytes();
            if (mad.isDirected() && mad.attributeId() == 0xFF17) {
                bytes[64 + 3] = (byte) (attribute == 0xFF10 ? 0x01 : 0x02);
            } else if (mad.isDirected() && mad.attributeId() == attribute) {
                bytes[64 + offset] = (byte) bits;
            }
            return Mad.wrap(bytes);
        });

        assertThat(Bench.problems(bench.bringUp(port)).contains(Problem.Kind.ADAPTIVE_ROUTING))
                .isEqualTo(adaptive);
    }

    @Test
    void anotherVendorsSwitchesAreNotAsked() {
        port.alter(NodeInfo.TYPE, mad -> true, node -> node.with(NodeInfo.VENDOR_ID, 0x1175));

        assertStatic(bench.bringUp(port));
        assertThat(port.smps(Method.GET)).noneMatch(AdaptiveSwitchTest::isVendors);
    }

    @Test
    void aSwitchThatRefusesTheFirstQuestionIsAskedNoOther() {
        port.alter(AdaptiveSwitchTest::refusedIfVendors);

        assertStatic(bench.bringUp(port));
        assertThat(port.smps(Method.GET))
                .filteredOn(AdaptiveSwitchTest::isVendors)
                .hasSameSizeAs(bench.sim.topology().switches());
    }

    @Test
    void aModelThatIgnoresTheQuestionCostsAFewTimeoutsOnce() {
        port.loses = AdaptiveSwitchTest::isVendors;
        Subnet subnet = bench.bringUp(port);
        long timeouts = subnet.madCounters().get(Counter.TIMED_OUT);

        assertStatic(subnet);
        assertThat(timeouts).isBetween(1L, 8L);
        bench.sweep(subnet, SweepKind.HEAVY);
        bench.sim.runFor(Duration.ofSeconds(30));
        assertThat(subnet.madCounters().get(Counter.TIMED_OUT)).isEqualTo(timeouts);
    }

    /** So it is on ibsim, where the manager on a switch gets the question, and refuses it. */
    @Test
    void oneRefusalDoesNotShowThatAModelKnowsTheQuestion() {
        port.loses = mad -> isVendors(mad) && mad.get(Smp.HOP_COUNT) > 1;
        port.alter(AdaptiveSwitchTest::refusedIfVendors);
        Subnet subnet = bench.bringUp(port);
        assertStatic(subnet);

        bench.sim.controls().reboot(bench.trunks().get(0).b().node());
        bench.sweep(subnet, SweepKind.HEAVY);
        bench.sim.runFor(Duration.ofSeconds(11));
        assertStatic(subnet);
    }

    @Test
    void silenceWhereTheSameModelAnswersIsNotTakenForStatic() {
        port.loses = mad -> isVendors(mad) && mad.get(Smp.HOP_COUNT) == 1;
        Subnet subnet = bench.bringUp(port);

        bench.assertWorks(subnet);
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.ADAPTIVE_ROUTING);
        assertThat(subnet.snapshot().assessment().verdict().outcome()).isEqualTo(Verdict.Outcome.UNKNOWN);

        port.loses = mad -> false;
        bench.sweep(subnet, SweepKind.LIGHT);
        assertStatic(subnet);
    }

    @Test
    void aRepairAsksAgainAfterOneSilence() {
        Subnet subnet = bench.bringUp(port);
        port.loses = mad -> isVendors(mad) && mad.get(Smp.HOP_COUNT) == 1;
        bench.sweep(subnet, SweepKind.HEAVY);
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.ADAPTIVE_ROUTING);

        port.loses = mad -> false;
        bench.sim.controls().cut(uplink);
        bench.settle();

        assertStatic(subnet);
    }

    @Test
    void noRepairWaitsForASwitchThatWasSilentTwice() {
        port.loses = mad -> isVendors(mad) && mad.get(Smp.HOP_COUNT) == 1;
        Subnet subnet = bench.bringUp(port);
        bench.sweep(subnet, SweepKind.LIGHT);
        port.sent.clear();

        bench.sim.controls().cut(uplink);
        bench.settle();

        assertThat(port.smps(Method.GET)).isNotEmpty().noneMatch(AdaptiveSwitchTest::isVendors);
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.ADAPTIVE_ROUTING);
    }

    @Test
    void anOutageDuringTheFirstQuestionsHidesNoAdaptiveSwitch() {
        leave(VendorRouting.ADAPTIVE_UNTIL_WRITTEN);
        long[] end = {Long.MAX_VALUE};
        port.loses = mad -> {
            long now = bench.sim.ticker().nanos();
            if (isVendors(mad)) {
                end[0] = Math.min(end[0], now + Duration.ofSeconds(4).toNanos());
            }
            return end[0] != Long.MAX_VALUE && now < end[0];
        };
        Subnet subnet = bench.bringUp(port);
        bench.sim.runFor(Duration.ofSeconds(11));

        assertThat(bench.sim.vendorRouting(sw)).isEqualTo(VendorRouting.OFF);
        assertStatic(subnet);
    }

    @Test
    void theSimulatorFlagsAVendorSet() {
        try (Transport transport = new Transport(port, bench.sim.ticker(), TransportSettings.DEFAULT)) {
            transport.exchange(Request.set(DirectedPath.of(1), MlnxAdaptiveRoutingInfo.TYPE.zero(), 0));
        }

        assertThat(bench.sim.refusals()).extracting(SimRefusal::kind).containsExactly(SimRefusal.Kind.VENDOR_SET);
    }

    private static Mad refusedIfVendors(Mad mad) {
        return isVendors(mad)
                ? mad.with(Mad.STATUS, MadStatus.UNSUPPORTED_ATTRIBUTE.code()).with(Smp.RETURNING, true)
                : mad;
    }

    private static boolean isVendors(Mad mad) {
        return mad.isDirected() && mad.attributeId() >= 0xFF00;
    }

    private Subnet beside(SubnetSettings settings) {
        Subnet other = bench.start(bench.hosts().get(9), settings, SubnetStores.none());
        bench.await(other, () -> other.snapshot().assessment().verdict() != null);
        return other;
    }

    private void assertAdaptive(Subnet subnet) {
        Assessment assessment = subnet.snapshot().assessment();
        assertThat(Bench.problems(subnet)).containsExactly(Problem.Kind.ADAPTIVE_ROUTING);
        assertThat(assessment.problems().get(0).port()).isEqualTo(new PortId(sw, 0));
        assertThat(assessment.verdict().outcome()).isEqualTo(Verdict.Outcome.UNKNOWN);
        assertThat(assessment.verdict().summary()).startsWith("unknown: 1 switch may");
    }

    private void assertStatic(Subnet subnet) {
        bench.assertWorks(subnet);
        assertThat(Bench.problems(subnet)).isEmpty();
        assertThat(subnet.snapshot().assessment().verdict().isSound()).isTrue();
    }
}
