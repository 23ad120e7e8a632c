package dev.heddle.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.Lid;
import dev.heddle.ib.LinkSpeed;
import dev.heddle.ib.LinkWidth;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.mad.Field;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.MlnxExtendedPortInfo;
import dev.heddle.ib.mad.PhysicalState;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.port.Address;
import dev.heddle.model.Values;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class PortAgentTest {
    private static final int ARMED = PortState.ARMED.code();
    private static final int ACTIVE = PortState.ACTIVE.code();

    private final HandBench bench = HandBench.onLine();

    static Stream<Map.Entry<Field<PortInfo>, Integer>> invalidFields() {
        return Stream.of(
                Map.entry(PortInfo.LID, 0),
                Map.entry(PortInfo.LID, 0xC000),
                Map.entry(PortInfo.MASTER_SM_LID, 0),
                Map.entry(PortInfo.NEIGHBOR_MTU, 0),
                Map.entry(PortInfo.NEIGHBOR_MTU, 6),
                Map.entry(PortInfo.OPERATIONAL_VLS, 5),
                Map.entry(PortInfo.PORT_STATE, PortState.INIT.code()),
                Map.entry(PortInfo.PHYSICAL_STATE, PhysicalState.LINK_UP.code()),
                Map.entry(PortInfo.LINK_DOWN_DEFAULT_STATE, 3),
                Map.entry(PortInfo.LINK_WIDTH_ENABLED, LinkWidth.X12.code()),
                Map.entry(PortInfo.LINK_SPEED_ENABLED, 8));
    }

    @ParameterizedTest
    @MethodSource("invalidFields")
    void refusesAnInvalidFieldAndAppliesNothing(Map.Entry<Field<PortInfo>, Integer> field) {
        PortInfo before = bench.info("far", 1);

        assertThat(bench.setPort("far", 1, info -> info.with(field.getKey(), field.getValue())))
                .isEqualTo(MadStatus.INVALID_VALUE);
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.INVALID_VALUE);
        assertThat(bench.info("far", 1)).isEqualTo(before);
    }

    @Test
    void aQibLikePortAppliesTheValidFieldsOfARefusedSet() {
        HandBench qibLike = HandBench.mixed(HandBench.line(), "far", Firmware::qibLike);

        assertThat(qibLike.setPort("far", 1, info -> info.with(PortInfo.NEIGHBOR_MTU, 0)))
                .isEqualTo(MadStatus.INVALID_VALUE);
        assertThat(qibLike.info("far", 1).lid()).isEqualTo(qibLike.lid("far"));
    }

    @Test
    void storesWhatIsWrittenAndTakesZeroAsNoChange() {
        bench.ok(bench.portSet(
                "a",
                2,
                info -> info.edit()
                        .set(PortInfo.OPERATIONAL_VLS, 0)
                        .set(PortInfo.LINK_WIDTH_ENABLED, 0)
                        .set(PortInfo.NEIGHBOR_MTU, 5)
                        .set(PortInfo.VL_STALL_COUNT, 7)
                        .set(PortInfo.HOQ_LIFE, 18)
                        .set(PortInfo.OVERRUN_ERRORS, 8)
                        .build()));

        PortInfo info = bench.get("a", PortInfo.TYPE, 2);
        assertThat(info.operationalVls()).isEqualTo(8);
        assertThat(info.get(PortInfo.LINK_WIDTH_ENABLED)).isEqualTo(3);
        assertThat(info.neighborMtu()).isEqualTo(Mtu.BYTES_4096);
        assertThat(List.of(PortInfo.VL_STALL_COUNT, PortInfo.HOQ_LIFE, PortInfo.OVERRUN_ERRORS, PortInfo.LID))
                .map(info::get)
                .containsExactly(7, 18, 8, 0);
    }

    @Test
    void goesThroughArmedToActiveWithItsPeerAndNeverBack() {
        assertThat(state("far", 1, ACTIVE)).as("from Init").isFalse();
        assertThat(state("far", 1, ARMED)).isTrue();
        assertThat(state("far", 1, ARMED)).as("again").isFalse();
        assertThat(state("far", 1, ACTIVE)).as("with the peer at Init").isFalse();
        assertThat(state("b", 2, ARMED)).isTrue();
        assertThat(state("far", 1, ACTIVE)).isTrue();
        assertThat(state("far", 1, ACTIVE)).as("again").isFalse();
        assertThat(state("far", 1, ARMED)).as("back").isFalse();
        assertThat(state("b", 4, ARMED)).as("with no link").isFalse();
        assertThat(bench.refused()).hasSize(6).containsOnly(SimRefusal.Kind.PORT_STATE);
    }

    @Test
    void armsOnlyWhenBothEndsAgreeOnMtuAndVls() {
        bench.setPort("a", 2, info -> info.with(PortInfo.NEIGHBOR_MTU, 4));
        assertThat(state("a", 2, ARMED)).isFalse();
        bench.setPort("b", 1, info -> info.with(PortInfo.NEIGHBOR_MTU, 4).with(PortInfo.OPERATIONAL_VLS, 1));
        assertThat(state("a", 2, ARMED)).isFalse();
        bench.setPort("a", 2, info -> info.with(PortInfo.OPERATIONAL_VLS, 1));
        assertThat(state("a", 2, ARMED)).isTrue();
    }

    @Test
    void aNewMtuTakesAnActiveLinkDown() {
        bench.bringUp().setPort("b", 2, info -> info.with(PortInfo.NEIGHBOR_MTU, 5));

        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.ILL_ADVISED);
        assertThat(bench.info("far", 1).state()).isEqualTo(PortState.DOWN);
        bench.sim.runFor(HandBench.SECOND);
        assertThat(bench.info("far", 1).state()).isEqualTo(PortState.INIT);
    }

    @Test
    void aDisabledPortStaysDownAndEnabledRatesCountFromTheNextTraining() {
        bench.setPort("b", 2, info -> info.with(PortInfo.LINK_WIDTH_ENABLED, LinkWidth.X1.code()));
        assertThat(bench.info("far", 1).width()).isEqualTo(LinkWidth.X4);

        bench.setPort("b", 2, info -> info.with(PortInfo.PHYSICAL_STATE, PhysicalState.DISABLED.code()));
        bench.sim.runFor(HandBench.SECOND);
        assertThat(bench.info("far", 1).state()).isEqualTo(PortState.DOWN);

        bench.setPort("b", 2, info -> info.with(PortInfo.PHYSICAL_STATE, PhysicalState.POLLING.code()));
        bench.sim.runFor(HandBench.SECOND);
        assertThat(bench.info("far", 1).state()).isEqualTo(PortState.INIT);
        assertThat(bench.info("far", 1).width()).isEqualTo(LinkWidth.X1);
    }

    @Test
    void aSetForAnAdaptersOtherPortIsRefusedOrIgnored() {
        for (boolean qibLike : new boolean[] {false, true}) {
            HandBench dual = HandBench.mixed(
                    HandBench.line().link("far", "b"), "far", firmware -> firmware.qibLike() == qibLike);

            assertThat(dual.setPort("far", 2, UnaryOperator.identity()).isOk()).isEqualTo(qibLike);
            assertThat(dual.info("far", 2).lid()).isEqualTo(Lid.UNASSIGNED);
            assertThat(dual.refused()).hasSize(1);
        }
    }

    @ParameterizedTest
    @EnumSource(LinkSpeed.class)
    void showsEverySpeedAndTakesBit31OnlyWithExtendedOnes(LinkSpeed speed) {
        HandBench fast = new HandBench(
                new TestFabric().rate(LinkWidth.X2, speed).switches("a").host("sm", "a"), SimSettings.simulated(1));

        PortInfo link = fast.get("a", PortInfo.TYPE, 1);
        LinkSpeed shown = link.speed(fast.get("a", PortInfo.TYPE, 0));
        assertThat(shown).isEqualTo(speed == LinkSpeed.FDR10 ? LinkSpeed.QDR : speed);
        assertThat(fast.get("a", MlnxExtendedPortInfo.TYPE, 1).isSet(MlnxExtendedPortInfo.FDR10_ACTIVE))
                .isEqualTo(speed == LinkSpeed.FDR10);
        assertThat(link.width()).isEqualTo(LinkWidth.X2);
        assertThat(fast.status(Smp.get(fast.path("a"), PortInfo.TYPE, PortInfo.modifier(1, true)))
                        .isOk())
                .isEqualTo(speed.compareTo(LinkSpeed.FDR) >= 0);
    }

    @Test
    void echoesClientReregisterWithoutKeepingIt() {
        Mad response = bench.ok(bench.portSet("far", 1, info -> info.with(PortInfo.CLIENT_REREGISTER, true)));

        assertThat(response.attribute(PortInfo.TYPE).isSet(PortInfo.CLIENT_REREGISTER))
                .isTrue();
        assertThat(bench.get("far", PortInfo.TYPE, 1).isSet(PortInfo.CLIENT_REREGISTER))
                .isFalse();
        assertThat(bench.refused()).isEmpty();
        bench.setPort("a", 0, info -> info.with(PortInfo.CLIENT_REREGISTER, true));
        assertThat(bench.refused()).containsExactly(SimRefusal.Kind.ILL_ADVISED);
    }

    @ParameterizedTest
    @CsvSource({"0, 42", "1, 0", "2, -1"})
    void aWrongMKeyGetsNoReply(int protection, long keyShown) {
        bench.setPort("b", 0, info -> info.with(PortInfo.M_KEY, 42).with(PortInfo.M_KEY_PROTECT_BITS, protection));
        Mad set = Smp.set(bench.path("b"), LftBlock.of(new byte[0], 0), 0);

        assertThat(bench.ask(Address.DIRECTED, Smp.get(bench.path("b"), PortInfo.TYPE, 0))
                        .map(response -> response.attribute(PortInfo.TYPE).get(PortInfo.M_KEY))
                        .orElse(-1L))
                .isEqualTo(keyShown);
        assertThat(bench.ask(Address.DIRECTED, set)).isEmpty();
        assertThat(bench.refused()).containsOnly(SimRefusal.Kind.M_KEY);
        assertThat(bench.info("b", 0).get(PortInfo.M_KEY_VIOLATIONS)).isPositive();
        bench.ok(set.with(Smp.M_KEY, 42));
    }

    @Test
    void protectionEndsWithTheLease() {
        bench.setPort(
                "far",
                1,
                info -> info.with(PortInfo.M_KEY, 42)
                        .with(PortInfo.M_KEY_PROTECT_BITS, 2)
                        .with(PortInfo.M_KEY_LEASE_PERIOD, 5));
        assertThat(bench.ask(Address.DIRECTED, Smp.get(bench.path("far"), PortInfo.TYPE, 1)))
                .isEmpty();

        bench.sim.runFor(Duration.ofSeconds(5));

        assertThat(bench.get("far", PortInfo.TYPE, 1).get(PortInfo.M_KEY)).isEqualTo(42);
    }

    @Test
    void portsKeepTheLidsOfTheTopologyIfAsked() {
        Topology topology = Topology.of(HandBench.line().build().nodes().stream()
                .map(node -> node.withPorts(node.ports().stream()
                        .map(port -> Values.withLid(port, new Lid(8), 2))
                        .toList()))
                .toList());
        PortId far = bench.end("far");

        assertThat(new Simulator(topology, SimSettings.REAL_TIME).portInfo(far).lid())
                .isEqualTo(new Lid(8));
        assertThat(new Simulator(topology, SimSettings.REAL_TIME.withoutLids())
                        .portInfo(far)
                        .lid())
                .isEqualTo(Lid.UNASSIGNED);
    }

    @Test
    void enablesAllThatIsSupportedOrNoExtendedSpeedOnRequest() {
        int extended = PortInfo.modifier(1, true);
        UnaryOperator<PortInfo> least = info -> info.with(PortInfo.LINK_WIDTH_ENABLED, 1)
                .with(PortInfo.LINK_SPEED_ENABLED, 1)
                .with(PortInfo.LINK_SPEED_EXT_ENABLED, 30);
        UnaryOperator<PortInfo> all = info -> info.with(PortInfo.LINK_WIDTH_ENABLED, 255)
                .with(PortInfo.LINK_SPEED_ENABLED, 15)
                .with(PortInfo.LINK_SPEED_EXT_ENABLED, 31);

        assertThat(Stream.of(least, all)
                        .map(change -> bench.ok(bench.portSet("far", 1, change).with(Mad.MODIFIER, extended))
                                .attribute(PortInfo.TYPE)))
                .extracting(
                        info -> info.get(PortInfo.LINK_WIDTH_ENABLED),
                        info -> info.get(PortInfo.LINK_SPEED_ENABLED),
                        info -> info.get(PortInfo.LINK_SPEED_EXT_ENABLED))
                .containsExactly(tuple(1, 1, 0), tuple(3, 7, 3));
    }

    @Test
    void zeroClearsACountOfViolations() {
        bench.setPort("far", 1, info -> info.with(PortInfo.M_KEY, 42));
        Mad echo = bench.portSet("far", 1, info -> info.with(PortInfo.M_KEY_VIOLATIONS, 9));
        bench.ask(Address.DIRECTED, echo);

        bench.ok(echo.with(Smp.M_KEY, 42));
        assertThat(bench.info("far", 1).get(PortInfo.M_KEY_VIOLATIONS)).isOne();
        bench.ok(bench.portSet("far", 1, info -> info.with(PortInfo.M_KEY_VIOLATIONS, 0))
                .with(Smp.M_KEY, 42));
        assertThat(bench.info("far", 1).get(PortInfo.M_KEY_VIOLATIONS)).isZero();
    }

    private boolean state(String name, int port, int state) {
        return bench.setPort(name, port, info -> info.with(PortInfo.PORT_STATE, state))
                .isOk();
    }
}
