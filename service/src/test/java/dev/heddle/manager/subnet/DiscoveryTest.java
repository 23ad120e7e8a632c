package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.TestFabric;
import dev.heddle.ib.mad.AttributeType;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.PortState;
import dev.heddle.ib.mad.Smp;
import dev.heddle.ib.mad.SwitchInfo;
import dev.heddle.manager.election.ManagerState;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.Problem;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Faults;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which SMPs a look at the fabric takes, and what it makes of changes while it runs. */
class DiscoveryTest {
    private static final SubnetSettings NO_TIMER =
            TestSettings.withIntervals(SubnetSettings.DEFAULT, Duration.ZERO, Duration.ZERO);

    private final TestFabric names = new TestFabric()
            .switchPorts(4)
            .switches("a", "b")
            .host("sm", "a")
            .link("a", "b")
            .host("far", "b");
    private final Bench bench = new Bench(names.build());
    private final QuirkyPort port = bench.quirkyPort();

    @Test
    void aSwitchIsReadPortByPortAndLeftOnlyByLinksThatLeadOn() {
        bench.bringUp(port);

        assertThat(port.smps(Method.GET, NodeInfo.TYPE))
                .map(get -> Values.initialPath(get).toString())
                .containsExactly("0", "0,1", "0,1,2", "0,1,2,2");
        assertThat(stepsAtSwitchB())
                .startsWith(
                        "GET NodeInfo",
                        "GET SwitchInfo",
                        "GET PortInfo 0",
                        "GET PortInfo 1",
                        "GET PortInfo 2",
                        "GET PortInfo 3",
                        "GET PortInfo 4");
    }

    @Test
    void portStateChangeIsClearedBeforeThePortsAreReadAgain() {
        bench.bringUp(port);
        port.sent.clear();

        bench.sim.controls().cut(names.portId("far", 1));
        bench.settle();

        assertThat(stepsAtSwitchB()).containsSequence("GET SwitchInfo", "SET SwitchInfo", "GET PortInfo 0");
        assertThat(port.smps(Method.SET, SwitchInfo.TYPE)
                        .get(0)
                        .attribute(SwitchInfo.TYPE)
                        .portStateChanged())
                .isTrue();
    }

    @Test
    void aLinkThatRisesAfterItsPortWasReadIsFoundWithoutATrapOrTheTimer() {
        PortId far = names.portId("far", 1);
        bench.sim.controls().inject(Faults.NONE.withTraps(1, 0));
        AtomicBoolean first = new AtomicBoolean(true);
        port.alter(
                PortInfo.TYPE,
                mad -> mad.get(Smp.HOP_COUNT) == 2 && PortInfo.portOf(mad.modifier()) == 2 && first.getAndSet(false),
                info -> info.with(PortInfo.PORT_STATE, PortState.DOWN.code()));

        Subnet subnet = bench.start(port, NO_TIMER);
        bench.settle();

        assertThat(first).isFalse();
        assertThat(bench.sim.portInfo(far).state()).isEqualTo(PortState.ACTIVE);
        bench.assertWorks(subnet);
    }

    @Test
    void aManagerWhoseOwnLinkIsDownForgetsTheFabricAndIsNoMaster() {
        Subnet subnet = bench.bringUp(port);

        bench.sim.controls().cut(bench.sim.defaultPort());
        bench.sim.runFor(Duration.ofSeconds(15));

        assertThat(subnet.state()).isEqualTo(ManagerState.DISCOVERING);
        assertThat(subnet.snapshot().topology().nodes()).hasSize(1);
    }

    @Test
    void aTwinAtTheOtherEndOfTheManagersCableIsNoLinkToItself() {
        TestFabric pair = new TestFabric().adapter("one").adapter("other").link("one", 1, "other", 1);
        Bench twins = new Bench(pair.build());
        twins.sim.controls().duplicateGuids(pair.guid("other"), pair.guid("one"));
        twins.settle();

        Subnet subnet = twins.start(twins.sim.defaultPort(), SubnetSettings.DEFAULT, SubnetStores.none());
        twins.settle();

        assertThat(subnet.snapshot().topology().links()).isEmpty();
        assertThat(subnet.snapshot().assessment().problems())
                .extracting(Problem::kind)
                .containsExactly(Problem.Kind.DUPLICATE_GUID);
    }

    private List<String> stepsAtSwitchB() {
        return port.sent.stream()
                .map(QuirkyPort.Sent::mad)
                .filter(mad -> mad.isDirected() && mad.get(Smp.HOP_COUNT) == 2)
                .flatMap(mad -> Stream.<AttributeType<?>>of(NodeInfo.TYPE, SwitchInfo.TYPE, PortInfo.TYPE)
                        .filter(mad::carries)
                        .map(type -> mad.method() + " " + type
                                + (mad.carries(PortInfo.TYPE) ? " " + PortInfo.portOf(mad.modifier()) : "")))
                .toList();
    }
}
