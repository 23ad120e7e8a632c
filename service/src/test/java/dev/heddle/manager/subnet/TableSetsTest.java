package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.LftBlock;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.MftBlock;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.ib.mad.VlArbitrationBlock;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.Values;
import dev.heddle.plan.RoutingPolicy;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which tables are written to which ports, under which modifiers, and when. */
class TableSetsTest {
    private static final List<VlArbitrationBlock.Entry> TURNS = IntStream.range(0, 40)
            .mapToObj(turn -> new VlArbitrationBlock.Entry(turn % 8, 1))
            .toList();
    private static final QosTables TABLES =
            new QosTables(List.of(0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 15), TURNS, TURNS, 0);
    private static final SubnetSettings WITH_QOS = SubnetSettings.DEFAULT.withSweeps(TestSettings.withQos(
            SubnetSettings.DEFAULT.sweeps(),
            new QosTablesByType(Map.of(NodeType.SWITCH, TABLES, NodeType.ADAPTER, TABLES))));
    private static final DirectedPath SWITCH = DirectedPath.of(1);
    private static final DirectedPath TWO_VLS = SWITCH.then(2);
    private static final DirectedPath ONE_VL = SWITCH.then(3);

    private final Bench bench = new Bench(new TestFabric()
            .switches("s")
            .host("sm", "s")
            .virtualLanes(2)
            .host("two", "s")
            .virtualLanes(1)
            .host("one", "s")
            .build());
    private final QuirkyPort port = bench.quirkyPort();

    @Test
    void noQosTableIsWrittenUnasked() {
        bench.bringUp(port);

        assertThat(port.smps(Method.SET))
                .isNotEmpty()
                .noneMatch(set -> set.carries(SlToVlTable.TYPE) || set.carries(VlArbitrationBlock.TYPE));
    }

    @Test
    void vlsStayWithinThoseThatALinkRunsAndVl15StillDrops() {
        bench.awaitUp(bench.start(port, WITH_QOS));

        assertThat(setsAt(TWO_VLS, SlToVlTable.TYPE))
                .singleElement()
                .returns(0, Mad::modifier)
                .returns(
                        0x0101_0101_0101_010FL,
                        set -> set.attribute(SlToVlTable.TYPE).get(SlToVlTable.ALL_VLS));
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void arbitrationIsWrittenWithinItsCapsAndNotToAPortWithOneVl() {
        bench.awaitUp(bench.start(port, WITH_QOS));

        assertThat(setsAt(TWO_VLS, VlArbitrationBlock.TYPE)).map(Mad::modifier).containsExactly(0x1_0000, 0x3_0000);
        assertThat(setsAt(SWITCH, VlArbitrationBlock.TYPE))
                .map(Mad::modifier)
                .containsExactly(0x1_0001, 0x3_0001, 0x1_0002, 0x3_0002);
        assertThat(setsAt(ONE_VL, VlArbitrationBlock.TYPE)).isEmpty();
    }

    @Test
    void aLargeArbitrationTableTakesTwoBlocks() {
        port.alter(PortInfo.TYPE, mad -> true, info -> info.with(PortInfo.VL_ARBITRATION_LOW_CAP, 64));
        // The simulator's tables are smaller, and refuse these.
        bench.sweep(bench.start(port, WITH_QOS), SweepKind.HEAVY);

        assertThat(setsAt(TWO_VLS, VlArbitrationBlock.TYPE))
                .map(Mad::modifier)
                .containsOnly(0x1_0000, 0x2_0000, 0x3_0000);
    }

    @Test
    void anAdapterWithoutSlMappingGetsNoMap() {
        port.alter(
                PortInfo.TYPE,
                mad -> Values.initialPath(mad).equals(TWO_VLS),
                info -> info.with(PortInfo.CAPABILITY_MASK, info.get(PortInfo.CAPABILITY_MASK) & ~0x40));
        bench.awaitUp(bench.start(port, WITH_QOS));

        assertThat(setsAt(TWO_VLS, SlToVlTable.TYPE)).isEmpty();
        assertThat(setsAt(DirectedPath.LOCAL, SlToVlTable.TYPE)).hasSize(1);
    }

    @Test
    void optimizedMappingSetsAllInputsOfAnOutputAtOnce() {
        bench.awaitUp(bench.start(port, WITH_QOS));

        assertThat(setsAt(SWITCH, SlToVlTable.TYPE)).map(Mad::modifier).containsExactly(0x2_0001, 0x2_0002);
    }

    @Test
    void otherSwitchesGetAMapForEachPairOfPorts() {
        port.alter(SwitchInfo.TYPE, mad -> true, info -> info.with(SwitchInfo.OPTIMIZED_SL_TO_VL_MAPPING, false));
        bench.awaitUp(bench.start(port, WITH_QOS));

        assertThat(setsAt(SWITCH, SlToVlTable.TYPE))
                .map(Mad::modifier)
                .containsExactly(0x001, 0x101, 0x201, 0x301, 0x002, 0x102, 0x202, 0x302);
    }

    @Test
    void keysAreInPlaceBeforeAnyPortIsAddressedOrEnforcesThemAndVlsBeforeAnyIsArmed() {
        startWithoutKeys();
        bench.awaitUp(bench.start(port, WITH_QOS));
        List<Mad> sets = port.smps(Method.SET);
        int firstPortInfo = sets.indexOf(port.smps(Method.SET, PortInfo.TYPE).get(0));

        assertThat(sets.get(0).attribute(SwitchInfo.TYPE).portStateChanged()).isTrue();
        assertThat(port.smps(Method.SET, PKeyBlock.TYPE)).isNotEmpty().isSubsetOf(sets.subList(0, firstPortInfo));
        assertThat(sets.stream()
                        .dropWhile(set -> !set.carries(PortInfo.TYPE)
                                || !set.attribute(PortInfo.TYPE).isSet(PortInfo.PORT_STATE)))
                .isNotEmpty()
                .allMatch(set -> set.carries(PortInfo.TYPE));
    }

    static Stream<AttributeType<?>> tables() {
        return Stream.of(LftBlock.TYPE, MftBlock.TYPE, PKeyBlock.TYPE, SlToVlTable.TYPE, VlArbitrationBlock.TYPE);
    }

    @ParameterizedTest
    @MethodSource("tables")
    void aBlockOfAWorkingFabricWhoseSetFailedIsSentAgain(AttributeType<?> table) {
        SubnetStores stores = SubnetStores.none();
        bench.kill(bench.awaitUp(bench.start(bench.hosts().get(1), SubnetSettings.DEFAULT, stores)));
        // Further LIDs, joins, keys and QoS give the next manager something to write to every table.
        bench.sim.hosts().start();
        startWithoutKeys();
        port.loses = mad -> mad.isDirected() && mad.method() == Method.SET && mad.carries(table);
        Subnet subnet = bench.start(
                bench.sim.defaultPort(),
                role -> port,
                Bench.routed(WITH_QOS, RoutingPolicy.DEFAULT.withLmc(1)),
                stores,
                Computation.DIRECT);
        bench.sim.runFor(Duration.ofSeconds(20));
        List<String> lost = blocks(table);
        port.loses = mad -> false;
        port.sent.clear();

        bench.sim.runFor(Duration.ofSeconds(20));

        assertThat(blocks(table)).isNotEmpty().containsAll(lost);
        assertThat(subnet.snapshot().assessment().up()).isTrue();
    }

    private List<String> blocks(AttributeType<?> table) {
        return port.smps(Method.SET, table).stream()
                .map(set -> Values.initialPath(set) + " " + set.modifier())
                .toList();
    }

    /** Simulated ports start with the key that they are to have, so none would be written. */
    /** Ports show no keys, until they are Armed and read back. */
    private void startWithoutKeys() {

        port.alter(
                PKeyBlock.TYPE,
                answer -> port.smps(Method.SET, PortInfo.TYPE).stream()
                                .noneMatch(set -> set.attribute(PortInfo.TYPE).isSet(PortInfo.PORT_STATE))
                        && port.smps(Method.GET, PKeyBlock.TYPE).stream()
                                .anyMatch(get -> get.agrees(answer, Mad.TRANSACTION_ID_LOW)),
                keys -> PKeyBlock.TYPE.zero());
    }

    private List<Mad> setsAt(DirectedPath node, AttributeType<?> type) {
        return port.smps(Method.SET, type).stream()
                .filter(set -> Values.initialPath(set).equals(node))
                .toList();
    }
}
