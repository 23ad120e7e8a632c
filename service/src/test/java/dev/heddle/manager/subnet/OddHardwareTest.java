package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.MadStatus;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OddHardwareTest {
    /** The hosts of the other leaves are this many hops from the manager, on the first four ports of their leaf. */
    private static final int TO_FAR_HOSTS = 4;

    private static final int FAR_HOSTS = 28;

    private final Bench bench = new Bench("fattree2:8");
    private final QuirkyPort port = bench.quirkyPort();

    @Test
    void aSwitchThatStartsWithATopBeyondTheUnicastLidsIsProgrammed() {
        port.alter(
                SwitchInfo.TYPE,
                mad -> true,
                info -> info.linearTop() == 0 ? info.with(SwitchInfo.LINEAR_FDB_TOP, 0xC000) : info);

        bench.assertWorks(bench.awaitUp(start()));
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void hostsThatIgnoreEverySetHoldUpNeitherBringUpNorRepair() {
        port.loses = mad -> mad.method() == Method.SET && isOfFarHost(mad);
        Subnet subnet = start();
        bench.await(subnet, () -> stateOf(bench.trunks().get(0).a()) == PortState.ACTIVE);
        bench.sim.runFor(Duration.ofSeconds(10));

        assertThat(bench.trunks()).allMatch(link -> stateOf(link.a()) == PortState.ACTIVE);
        assertThat(bench.hosts())
                .filteredOn(host -> stateOf(host) == PortState.INIT)
                .hasSize(FAR_HOSTS);
        assertThat(Bench.problems(subnet)).hasSize(FAR_HOSTS).containsOnly(Problem.Kind.REQUEST_FAILED);

        port.sent.clear();
        bench.sweep(subnet, SweepKind.UPDATE);
        assertThat(port.sent.stream()
                        .map(QuirkyPort.Sent::mad)
                        .filter(port.loses)
                        .map(Values::initialPath)
                        .distinct())
                .hasSizeLessThan(FAR_HOSTS / 2);

        port.loses = mad -> false;
        bench.assertWorks(bench.awaitUp(subnet));
    }

    @Test
    void anyNumberOfPortsThatBeginToAnswerAreFoundByOneLightSweep() {
        port.loses = OddHardwareTest::isOfFarHost;
        Subnet subnet = bench.awaitUp(start());
        assertThat(Bench.problems(subnet)).hasSize(FAR_HOSTS);

        port.loses = mad -> false;
        bench.sweep(subnet, SweepKind.LIGHT);
        assertThat(Bench.problems(subnet)).isEmpty();
        bench.assertWorks(subnet);
    }

    static Stream<UnaryOperator<NodeInfo>> lies() {
        return Stream.of(
                node -> node.with(NodeInfo.NODE_GUID, 0),
                node -> node.with(NodeInfo.PORT_GUID, 0),
                node -> node.with(NodeInfo.NODE_TYPE, 9),
                node -> node.with(NodeInfo.LOCAL_PORT_NUM, 0),
                node -> node.with(NodeInfo.LOCAL_PORT_NUM, node.numPorts() + 1));
    }

    @ParameterizedTest
    @MethodSource("lies")
    void aNodeWhoseAnswerCannotBeTrueIsLeftOut(UnaryOperator<NodeInfo> lie) {
        port.alter(NodeInfo.TYPE, OddHardwareTest::isOfFarHost, lie);

        assertThat(Bench.problems(bench.awaitUp(start()))).hasSize(FAR_HOSTS).containsOnly(Problem.Kind.INVALID_NODE);
    }

    @Test
    void aPortThatStartsWithThePermissiveLidAndNoCapsGetsALidAndTheLeastOfAll() {
        port.alter(
                PortInfo.TYPE,
                OddHardwareTest::isOfFarHost,
                info -> info.with(PortInfo.MTU_CAP, 0)
                        .with(PortInfo.VL_CAP, 0)
                        .with(PortInfo.LID, (info.lid().isUnicast() ? info.lid() : Lid.PERMISSIVE).value()));
        bench.awaitUp(start());

        PortInfo last = bench.sim.portInfo(bench.hosts().get(bench.hosts().size() - 1));
        assertThat(last.state()).isEqualTo(PortState.ACTIVE);
        assertThat(last.lid().isUnicast()).isTrue();
        assertThat(last.neighborMtu().bytes()).isEqualTo(256);
        assertThat(last.operationalVls()).isOne();
    }

    @Test
    void aChangeOfStateThatIsRefusedAlthoughItWorkedIsNoFailure() {
        port.alter(mad -> mad.isDirected() && mad.carries(PortInfo.TYPE) && askedForAState(mad)
                ? mad.with(Mad.STATUS, MadStatus.INVALID_VALUE.code()).with(Smp.RETURNING, true)
                : mad);
        Subnet subnet = start();

        assertThat(bench.sweep(subnet, SweepKind.HEAVY).state()).isEqualTo(SweepReport.State.SUCCEEDED);
        bench.assertWorks(subnet);
    }

    @Test
    void aSwitchThatRefusesToTellOfOnePortKeepsItsOthers() {
        port.alter(mad -> mad.isDirected()
                        && mad.carries(PortInfo.TYPE)
                        && PortInfo.portOf(mad.modifier()) == 2
                        && mad.get(Smp.HOP_COUNT) == 1
                ? mad.with(Mad.STATUS, MadStatus.INVALID_VALUE.code()).with(Smp.RETURNING, true)
                : mad);
        Subnet subnet = start();
        bench.await(
                subnet,
                () -> subnet.snapshot().assessment().up()
                        && subnet.snapshot().graph().switchCount() > 0);

        assertThat(bench.hosts())
                .filteredOn(host -> stateOf(host) != PortState.ACTIVE)
                .hasSize(1);
    }

    @Test
    void aMasterWhoseAdapterIsGoneStepsDown() {
        Subnet subnet = bench.awaitUp(start());
        port.removed = true;
        bench.sim.runFor(Duration.ofSeconds(11));

        assertThat(subnet.state()).isEqualTo(ManagerState.DISCOVERING);
        assertThat(subnet.snapshot().assessment().up()).isFalse();

        port.removed = false;
        bench.assertWorks(bench.awaitUp(subnet));
    }

    @Test
    void aSweepThatRunsOutOfMemoryFailsAndIsTriedAgain() {
        AtomicBoolean exhausted = new AtomicBoolean(true);
        Subnet subnet = start(new Computation() {
            @Override
            public <T> T run(Supplier<T> work) {
                if (exhausted.getAndSet(false)) {
                    throw new OutOfMemoryError("a test");
                }
                return work.get();
            }
        });

        bench.assertWorks(bench.awaitUp(subnet));
        assertThat(Bench.messages(subnet, EventType.SWEEP_FAILED))
                .singleElement()
                .asString()
                .contains("OutOfMemory");
    }

    private boolean askedForAState(Mad answer) {
        return port.sent.stream()
                .map(QuirkyPort.Sent::mad)
                .anyMatch(request -> request.agrees(answer, Mad.TRANSACTION_ID_LOW)
                        && request.carries(PortInfo.TYPE)
                        && request.attribute(PortInfo.TYPE).isSet(PortInfo.PORT_STATE));
    }

    private static boolean isOfFarHost(Mad mad) {
        return mad.isDirected()
                && mad.get(Smp.HOP_COUNT) == TO_FAR_HOSTS
                && Values.initialPath(mad).port(TO_FAR_HOSTS) <= 4;
    }

    private PortState stateOf(PortId id) {
        return bench.sim.portInfo(id).state();
    }

    private Subnet start() {
        return start(Computation.DIRECT);
    }

    private Subnet start(Computation planning) {
        return bench.start(
                bench.sim.defaultPort(), role -> port, SubnetSettings.DEFAULT, SubnetStores.none(), planning);
    }
}
