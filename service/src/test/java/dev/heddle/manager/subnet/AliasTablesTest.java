package dev.heddle.manager.subnet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.mad.GuidInfo;
import dev.heddle.ib.mad.Method;
import dev.heddle.ib.mad.NodeInfo;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.fabric.Alias;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AliasTablesTest {
    private static final Guid VF = new Guid(0xAA01);

    private final Bench bench = new Bench("fattree2:4");
    private final Simulator sim = bench.sim;
    private final PortId host = bench.hosts().get(3);
    private final PortId other = bench.hosts().get(6);
    private final QuirkyPort port = bench.quirkyPort();

    @BeforeEach
    void startHosts() {
        bench.hosts().forEach(each -> sim.controls().setGuidCapacity(each, each.equals(host) ? 128 : 8));
        sim.hosts().start();
    }

    private void awaitFunctions(Subnet subnet, PortId at, int count) {
        bench.await(subnet, () -> sim.hosts().virtualFunctions(at).size() == count);
    }

    private Subnet runFunctions() {
        Subnet subnet = bench.bringUp(port);
        sim.hosts().addVirtualFunction(host, 1, VF);
        sim.hosts().addVirtualFunction(host, 100, Guid.ZERO);
        awaitFunctions(subnet, host, 2);
        return subnet;
    }

    private static List<Guid> known(Subnet subnet) {
        return subnet.aliases().view().all().stream().map(Alias::guid).toList();
    }

    @Test
    void aRegistrationIsOneSetAndNoSweep() {
        Subnet subnet = bench.bringUp(port);
        bench.settle();
        List<SweepReport> sweeps = new ArrayList<>();
        subnet.onSweep(sweeps::add);

        sim.hosts().addVirtualFunction(host, 100, VF);
        awaitFunctions(subnet, host, 1);

        assertThat(sim.aliases(host)).isEqualTo(Map.of(100, VF));
        assertThat(port.smps(Method.SET, GuidInfo.TYPE)).hasSize(1);
        assertThat(port.smps(Method.GET, GuidInfo.TYPE)).isEmpty();
        assertThat(sweeps).isEmpty();

        sim.hosts().removeVirtualFunction(host, 100);
        bench.await(subnet, () -> sim.aliases(host).isEmpty());
        assertThat(sim.refusals()).isEmpty();
    }

    @Test
    void aSetThatIsLostIsRepeatedAndReportedOnce() {
        Subnet subnet = bench.bringUp(port);
        port.loses = mad -> mad.carries(GuidInfo.TYPE);
        sim.hosts().addVirtualFunction(host, 1, VF);
        sim.runFor(Duration.ofSeconds(60));

        assertThat(subnet.aliases().pendingPorts()).isOne();
        assertThat(Bench.messages(subnet, EventType.ALIAS_REFUSED))
                .singleElement()
                .asString()
                .contains("writing GUIDInfo");
        bench.assertWorks(subnet);

        port.loses = mad -> false;
        awaitFunctions(subnet, host, 1);
        assertThat(subnet.aliases().pendingPorts()).isZero();
    }

    @Test
    void aPortWhoseRouteSeemsToLeadElsewhereIsNotWrittenAndCausesNoSweep() {
        Subnet subnet = bench.bringUp(port);
        bench.settle();
        List<SweepReport> sweeps = new ArrayList<>();
        subnet.onSweep(sweeps::add);
        port.loses = mad -> mad.carries(GuidInfo.TYPE);
        sim.hosts().addVirtualFunction(host, 1, VF);
        sim.hosts().addVirtualFunction(host, 9, Guid.ZERO);
        bench.await(subnet, () -> !port.smps(Method.SET, GuidInfo.TYPE).isEmpty());
        port.alter(
                NodeInfo.TYPE,
                mad -> true,
                info -> info.with(NodeInfo.NODE_GUID, 7L).with(NodeInfo.PORT_GUID, 8L));
        port.loses = mad -> false;
        port.sent.clear();

        sim.runFor(Duration.ofSeconds(5));

        assertThat(port.smps(Method.SET, GuidInfo.TYPE)).isEmpty();
        assertThat(port.smps(Method.GET, NodeInfo.TYPE)).hasSizeBetween(2, 10);
        assertThat(sweeps).isEmpty();
    }

    @Test
    void theGuidOfAPortThatIsOffIsRefusedAndOneThatArrivesEndsTheAlias() {
        PortId unseen = bench.hosts().get(7);
        Guid ofUnseen = sim.topology().port(unseen).orElseThrow().guid();
        sim.controls().cut(unseen);
        Subnet subnet = bench.bringUp(port);
        sim.controls().cut(other);
        bench.settle();

        sim.hosts()
                .addVirtualFunction(
                        host, 1, sim.topology().port(other).orElseThrow().guid());
        sim.hosts().addVirtualFunction(host, 2, ofUnseen);
        sim.runFor(Duration.ofSeconds(5));
        assertThat(sim.aliases(host)).isEqualTo(Map.of(2, ofUnseen));

        sim.controls().restore(unseen);
        bench.settle();
        assertThat(sim.aliases(host)).isEmpty();
        assertThat(known(subnet)).isEmpty();
    }

    @Test
    void aliasesEndWithTheLinkAndAHostThatReturnsRegistersItsOwn() {
        Subnet subnet = runFunctions();
        Guid chosen = sim.aliases(host).get(100);
        sim.controls().cut(host);
        bench.settle();
        assertThat(known(subnet)).isEmpty();

        sim.hosts().removeVirtualFunction(host, 1);
        sim.hosts().addVirtualFunction(other, 2, VF);
        awaitFunctions(subnet, other, 1);
        sim.controls().restore(host);
        awaitFunctions(subnet, host, 1);
        bench.settle();

        assertThat(sim.aliases(host)).isEqualTo(Map.of(100, chosen));
        assertThat(known(subnet)).containsExactlyInAnyOrder(VF, chosen);
    }

    @Test
    void anAdapterThatRestartsBetweenTwoSweepsIsWrittenAgain() {
        Subnet subnet = runFunctions();
        Map<Integer, Guid> before = sim.aliases(host);

        sim.controls().reboot(host.node());
        assertThat(sim.aliases(host)).isEmpty();
        awaitFunctions(subnet, host, 2);

        assertThat(sim.aliases(host)).isEqualTo(before);
    }

    @Test
    void aNewMasterReadsTheTablesAndWritesNone() {
        bench.kill(runFunctions());
        Map<Integer, Guid> before = sim.aliases(host);
        QuirkyPort next = bench.quirkyPort();

        Subnet subnet = bench.bringUp(next);
        bench.settle();
        awaitFunctions(subnet, host, 2);

        assertThat(known(subnet)).containsExactlyInAnyOrderElementsOf(before.values());
        assertThat(next.smps(Method.SET, GuidInfo.TYPE)).isEmpty();
        assertThat(next.smps(Method.GET, GuidInfo.TYPE))
                .hasSize(16 + bench.hosts().size() - 1);
    }

    @Test
    void aHostThatCannotBeAskedToRegisterAgainKeepsItsAliases() {
        bench.kill(runFunctions());
        QuirkyPort next = bench.quirkyPort();
        next.alter(
                PortInfo.TYPE,
                mad -> true,
                info -> info.with(PortInfo.CAPABILITY_MASK, info.get(PortInfo.CAPABILITY_MASK) & ~(1 << 25)));
        Subnet subnet = bench.bringUp(next);
        sim.runFor(Duration.ofMinutes(2));
        assertThat(next.smps(Method.GET, GuidInfo.TYPE))
                .as("before anyone asks")
                .isEmpty();

        sim.hosts().addVirtualFunction(other, 1, VF);
        sim.runFor(Duration.ofMinutes(2));

        assertThat(sim.aliases(other)).isEmpty();
        assertThat(known(subnet))
                .containsExactlyInAnyOrderElementsOf(sim.aliases(host).values())
                .hasSize(2);
    }

    @Test
    void portsThatDoNotTellTheirTablesHoldNobodyUpForGood() {
        bench.kill(runFunctions());
        QuirkyPort next = bench.quirkyPort();
        next.loses = mad -> mad.carries(GuidInfo.TYPE) && mad.method() == Method.GET;

        Subnet subnet = bench.bringUp(next);
        bench.settle();
        awaitFunctions(subnet, host, 2);

        assertThat(Bench.messages(subnet, EventType.ALIAS_REFUSED))
                .isNotEmpty()
                .allMatch(text -> text.contains("does not tell"));
    }
}
