package dev.heddle.manager.congestion;

import static dev.heddle.app.server.TypedPorts.CONGESTION;
import static dev.heddle.app.server.TypedPorts.and;
import static dev.heddle.app.server.TypedPorts.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.heddle.ib.Guid;
import dev.heddle.ib.congestion.CaCongestionSetting;
import dev.heddle.ib.congestion.CongestionControlTable;
import dev.heddle.ib.congestion.SwitchCongestionSetting;
import dev.heddle.ib.mad.Mad;
import dev.heddle.ib.mad.ManagementClass;
import dev.heddle.ib.mad.Method;
import dev.heddle.manager.snapshot.PortStanding;
import dev.heddle.manager.snapshot.PortStanding.Kind;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.model.topology.EndPort;
import dev.heddle.model.topology.PortId;
import dev.heddle.sim.CongestionState;
import dev.heddle.sim.CongestionSupport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class CongestionWriterTest {
    private static final int SWITCHES = 6;
    private static final int HOSTS = 8;

    private final Bench bench = new Bench("fattree2:4");
    private final PortId host = bench.hosts().get(5);
    private final Guid spine = bench.sim.topology().switches().get(5).guid();
    private QuirkyPort port;

    @Test
    void nothingIsSentByDefault() {
        start("congestion-control.sw-cong-setting-control-map=0x1f");

        assertThat(sent(null)).isEmpty();
    }

    @Test
    void everyNodeGetsItsSettingsOnceAlsoAcrossARestartOfTheManager() {
        Subnet subnet = start(CONGESTION);

        assertThat(unset()).isEmpty();
        assertThat(sent(Method.SET)).hasSize(SWITCHES + 3 * HOSTS);
        assertThat(standings(subnet)).containsOnly(entry(Kind.CONGESTION_CONTROL_SET, SWITCHES + HOSTS));

        port.sent.clear();
        bench.sweep(subnet, SweepKind.HEAVY);
        bench.sim.runFor(Duration.ofSeconds(30));
        assertThat(sent(null)).isEmpty();

        bench.kill(subnet);
        assertThat(standings(start(CONGESTION))).containsOnlyKeys(Kind.CONGESTION_CONTROL_SET);
        assertThat(sent(Method.SET)).isEmpty();
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void nodesThatRestartGetThemAgain() {
        start(CONGESTION);
        port.sent.clear();

        bench.sim.controls().reboot(host.node());
        bench.sim.controls().reboot(spine);
        assertThat(unset()).hasSize(2);
        bench.sim.runFor(Duration.ofSeconds(2));

        assertThat(unset()).isEmpty();
        assertThat(sent(Method.SET)).hasSize(1 + 3);
    }

    @Test
    void aReloadWritesWhatHasChanged() {
        Subnet subnet = start(CONGESTION);
        port.sent.clear();

        var unused = subnet.reconfigure(
                settings(and(CONGESTION, "congestion-control.sw-cong-setting-threshold=0")), "a test");
        bench.sim.runFor(Duration.ofSeconds(2));

        assertThat(sent(Method.SET)).hasSize(SWITCHES);
        assertThat(bench.sim.congestion(new PortId(spine, 0)).ofSwitch().get(SwitchCongestionSetting.THRESHOLD))
                .isZero();
    }

    @Test
    void nodesThatCannotTakeThemAreLeftAloneAndListed() {
        bench.sim.controls().setCongestionSupport(spine, CongestionSupport.NONE);
        bench.sim.controls().setCongestionSupport(host.node(), new CongestionSupport(1, 0));
        bench.sim.controls().setCongestionSupport(bench.hosts().get(6).node(), new CongestionSupport(2, 0xBAD));
        bench.sim.controls().setCongestionSupport(bench.hosts().get(7).node(), new CongestionSupport(2, 0xCC));
        Subnet subnet = start(and(CONGESTION, "congestion-control.key=0xcc"));
        bench.sim.runFor(Duration.ofSeconds(30));

        assertThat(standings(subnet))
                .containsOnly(
                        entry(Kind.CONGESTION_CONTROL_SET, SWITCHES + HOSTS - 3),
                        entry(Kind.CONGESTION_CONTROL_UNSUPPORTED, 1),
                        entry(Kind.CONGESTION_CONTROL_REFUSED, 1),
                        entry(Kind.CONGESTION_CONTROL_SILENT, 1));
        assertThat(bench.sim.congestion(host)).isEqualTo(CongestionState.FACTORY);
        port.sent.clear();
        bench.sim.runFor(Duration.ofMinutes(2));
        assertThat(sent(null)).isEmpty();
        bench.assertWorks(subnet);
    }

    @Test
    void aRepairTakesAsLongWhileNoNodeAnswers() {
        Bench plain = new Bench("fattree2:4");
        Subnet reference = plain.bringUp();
        plain.sim.runFor(Duration.ofSeconds(2));
        bench.sim
                .topology()
                .nodes()
                .forEach(node -> bench.sim.controls().setCongestionSupport(node.guid(), new CongestionSupport(2, 1)));
        Subnet subnet = start(CONGESTION);
        assertThat(standings(subnet)).containsOnlyKeys(Kind.CONGESTION_CONTROL_PENDING);

        assertThat(simulatedRepair(bench, subnet)).isEqualTo(simulatedRepair(plain, reference));
    }

    @Test
    void onlyTheMasterWritesAndItsSuccessorGoesOn() {
        Subnet first = bench.awaitUp(bench.start(bench.hosts().get(2), settings("priority=5"), SubnetStores.none()));
        port = bench.quirkyPort();
        Subnet second = bench.start(port, settings(CONGESTION));
        bench.sim.runFor(Duration.ofSeconds(5));
        assertThat(sent(null)).isEmpty();
        assertThat(second.links().standings()).isEmpty();

        bench.kill(first);
        bench.awaitUp(second);
        bench.sim.runFor(Duration.ofSeconds(2));

        assertThat(unset()).isEmpty();
    }

    private static Duration simulatedRepair(Bench on, Subnet subnet) {
        on.sim.controls().cut(on.trunks().get(0).a());
        Duration[] took = {null};
        subnet.onSweep(report -> took[0] = report.changes().inCabling() ? report.duration() : took[0]);
        on.await(subnet, () -> took[0] != null);
        return took[0];
    }

    private Subnet start(String... typed) {
        port = bench.quirkyPort();
        Subnet subnet = bench.awaitUp(bench.start(port, settings(typed)));
        bench.sim.runFor(Duration.ofSeconds(2));
        return subnet;
    }

    private List<Mad> sent(Method method) {
        return port.sent.stream()
                .map(QuirkyPort.Sent::mad)
                .filter(mad -> mad.managementClass() == ManagementClass.CONGESTION_CONTROL
                        && (method == null || mad.method() == method))
                .toList();
    }

    private List<EndPort> unset() {
        return bench.sim.topology().endPorts().stream()
                .filter(end -> {
                    CongestionState state = bench.sim.congestion(end.id());
                    return end.node().isSwitch()
                            ? state.ofSwitch().get(SwitchCongestionSetting.MARKING_RATE) != 522
                            : state.ofAdapter().get(CaCongestionSetting.timer(15)) != 75
                                    || state.tableLimit() != 69
                                    || state.block(1).get(CongestionControlTable.ENTRY.element(5)) != (1 << 14 | 621);
                })
                .toList();
    }

    private static Map<Kind, Integer> standings(Subnet subnet) {
        return subnet.links().standings().stream().collect(Collectors.toMap(PortStanding::kind, PortStanding::count));
    }
}
