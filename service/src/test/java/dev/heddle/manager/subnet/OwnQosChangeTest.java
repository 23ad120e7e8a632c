package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Gid;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.ib.mad.SlToVlTable;
import dev.heddle.ib.mad.Smp;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.sweep.Computation;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The operator's own change of QoS or of the subnet prefix applies at a restart, and another manager's choice stays. */
class OwnQosChangeTest {
    private static final long OTHER_PREFIX = 0xFE80_0000_0000_0007L;

    private final Bench bench = new Bench("fattree2:4");
    private final SubnetStores stores = SubnetStores.none();

    @Test
    void qosThatIsSetAfterATakeoverApplies() {
        runAnotherManager(SubnetSettings.DEFAULT);
        bench.kill(start(SubnetSettings.DEFAULT));

        Subnet subnet = start(Bench.withQos(2));

        assertThat(kept(subnet)).isEmpty();
        assertThat(subnet.snapshot()
                        .fabric()
                        .port(bench.hosts().get(5))
                        .orElseThrow()
                        .qos()
                        .slToVl()
                        .get(0)
                        .get(SlToVlTable.ALL_VLS))
                .isEqualTo(0x0101_0101_0101_0101L);
    }

    @Test
    void tablesOfAManagerThatWasMasterInBetweenAreKept() {
        runAnotherManager(SubnetSettings.DEFAULT);
        bench.kill(start(SubnetSettings.DEFAULT));
        runAnotherManager(Bench.withQos(3));

        assertThat(kept(start(Bench.withQos(2)))).containsExactly(KeptSetting.Kind.QOS);
    }

    @Test
    void tablesThatAreKeptStayThroughAChangeThatDiffersToo() {
        runAnotherManager(Bench.withQos(3));
        bench.kill(start(Bench.withQos(2)));

        assertThat(kept(start(Bench.withQos(4)))).containsExactly(KeptSetting.Kind.QOS);
    }

    @Test
    void settingsThatAgreedWithTheFabricAreOwnedAlthoughNoSweepWasCompleted() {
        runAnotherManager(Bench.withQos(3));
        runWithoutCompleting(Bench.withQos(3));

        assertThat(kept(start(withPrefix(Bench.withQos(2), OTHER_PREFIX)))).isEmpty();
        assertThat(prefixes()).containsOnly(OTHER_PREFIX);
    }

    @Test
    void aPrefixThatAnIncompleteSweepWroteCanBeChangedBack() {
        bench.kill(start(SubnetSettings.DEFAULT));
        runWithoutCompleting(withPrefix(SubnetSettings.DEFAULT, OTHER_PREFIX));
        assertThat(prefixes()).contains(OTHER_PREFIX);

        assertThat(kept(start(SubnetSettings.DEFAULT))).isEmpty();
        assertThat(prefixes()).containsOnly(Gid.DEFAULT_PREFIX);
    }

    private void runAnotherManager(SubnetSettings settings) {
        Subnet other = bench.awaitUp(bench.startForeign(bench.hosts().get(3), settings, SubnetStores.none()));
        bench.finish(other, other.policyStatus().confirmTakeover("a test"));
        bench.kill(other);
    }

    /** One adapter takes no Set of PortInfo. */
    private void runWithoutCompleting(SubnetSettings settings) {
        QuirkyPort port = bench.quirkyPort();
        AtomicReference<List<Integer>> stubborn = new AtomicReference<>();
        port.loses = mad -> mad.carries(PortInfo.TYPE)
                && mad.method() == Method.SET
                && mad.get(Smp.HOP_COUNT) == 4
                && pathOf(mad).equals(stubborn.updateAndGet(first -> first == null ? pathOf(mad) : first));
        Subnet subnet = bench.start(bench.sim.defaultPort(), role -> port, settings, stores, Computation.DIRECT);
        bench.await(subnet, () -> subnet.snapshot().plan().isPresent());
        bench.settle();
        assertThat(subnet.snapshot().assessment().up()).isFalse();
        bench.kill(subnet);
    }

    private static List<Integer> pathOf(Mad smp) {
        return IntStream.rangeClosed(1, smp.get(Smp.HOP_COUNT))
                .mapToObj(hop -> smp.get(Smp.INITIAL_PATH.element(hop)))
                .toList();
    }

    private Subnet start(SubnetSettings settings) {
        return bench.awaitUp(bench.start(bench.sim.defaultPort(), settings, stores));
    }

    private List<Long> prefixes() {
        return bench.hosts().stream()
                .map(host -> bench.sim.portInfo(host).get(PortInfo.GID_PREFIX))
                .toList();
    }

    private static List<KeptSetting.Kind> kept(Subnet subnet) {
        return subnet.snapshot().assessment().kept().stream()
                .map(KeptSetting::kind)
                .toList();
    }

    private static SubnetSettings withPrefix(SubnetSettings base, long prefix) {
        return base.withSweeps(TestSettings.withSubnetPrefix(base.sweeps(), prefix));
    }
}
