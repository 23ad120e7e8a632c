package dev.heddle.manager.state;

import static dev.heddle.app.server.TypedPorts.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Lid;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.model.topology.PortId;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A takeover keeps the LMC and the limit on VLs that it finds. */
class KeptPortSettingsTest {
    private final Bench bench = new Bench("fattree2:4");
    private final FaultyDatabase database = new FaultyDatabase();
    private final PortId first = bench.hosts().get(0);
    private final PortId host = bench.hosts().get(5);

    @Test
    void everyLidAndRouteStaysThroughRestartFailoverAndRebootUntilTheConfirmation() {
        runAnotherManager("lmc=2", "max-op-vls=2");
        List<Lid> lids = lids();
        List<Integer> routes = routesToHost();

        bench.kill(start(first));
        Subnet master = start(first, "priority=5");
        Subnet standby = bench.start(
                bench.hosts().get(2),
                settings(),
                database.storesOf(bench.hosts().get(2)));
        settle();
        bench.kill(master);
        bench.awaitUp(standby);
        assertThat(routesToHost()).isEqualTo(routes);
        rebootHost();

        assertThat(kept(standby)).containsExactly(KeptSetting.Kind.LMC, KeptSetting.Kind.OPERATIONAL_VLS);
        assertThat(lmcs()).containsOnly(2);
        assertThat(lids()).isEqualTo(lids);
        assertThat(bench.sim.portInfo(host).operationalVls()).isEqualTo(2);
        bench.assertWorks(standby);

        bench.finish(standby, standby.policyStatus().confirmTakeover("a test"));
        assertThat(lmcs()).containsOnly(0);
        assertThat(lids()).isEqualTo(lids);
        bench.assertWorks(standby);

        settle();
        bench.kill(standby);
        assertThat(kept(start(first))).isEmpty();
        rebootHost();
        assertThat(bench.sim.portInfo(host).operationalVls()).isGreaterThan(2);
    }

    @Test
    void aHigherLmcWouldMoveLidsAndWaitsToo() {
        runAnotherManager();
        List<Lid> lids = lids();

        Subnet subnet = start(first, "lmc=2");
        assertThat(kept(subnet)).containsExactly(KeptSetting.Kind.LMC);
        assertThat(lids()).isEqualTo(lids);

        bench.finish(subnet, subnet.policyStatus().confirmTakeover("a test"));
        settle();
        assertThat(lmcs()).containsOnly(2);
        bench.assertWorks(subnet);
    }

    @Test
    void settingsThatAgreeKeepNothingAndMayThenChange() {
        runAnotherManager("lmc=1", "max-op-vls=1");
        Subnet subnet = start(first, "lmc=1");
        assertThat(kept(subnet)).containsExactly(KeptSetting.Kind.OPERATIONAL_VLS);
        bench.finish(
                subnet,
                subnet.reconfigure(settings("lmc=1", "max-op-vls=1"), "a test").orElseThrow());
        assertThat(kept(subnet)).isEmpty();
        settle();
        bench.kill(subnet);

        assertThat(kept(start(first))).isEmpty();
        assertThat(lmcs()).containsOnly(0);
    }

    @Test
    void ourOwnChangeWaitsForTheDatabase() {
        bench.kill(start(first, "lmc=1"));
        database.away = true;

        Subnet subnet = start(first);
        assertThat(kept(subnet)).contains(KeptSetting.Kind.LMC);
        assertThat(lmcs()).containsOnly(1);

        database.away = false;
        settle();
        assertThat(kept(subnet)).isEmpty();
        assertThat(lmcs()).containsOnly(0);
        bench.assertWorks(subnet);
    }

    @Test
    void whatAManagerInBetweenHasSetIsKept() {
        bench.kill(start(first));
        bench.sim.topology().nodes().forEach(node -> bench.sim.controls().reboot(node.guid()));
        runAnotherManager("lmc=1", "max-op-vls=1");

        assertThat(kept(start(first))).containsExactly(KeptSetting.Kind.LMC, KeptSetting.Kind.OPERATIONAL_VLS);
    }

    private void runAnotherManager(String... typed) {
        Subnet other = bench.awaitUp(bench.startForeign(bench.hosts().get(3), settings(typed), SubnetStores.none()));
        settle();
        bench.kill(other);
    }

    private Subnet start(PortId at, String... typed) {
        Subnet subnet = bench.awaitUp(bench.start(at, settings(typed), database.storesOf(at)));
        settle();
        return subnet;
    }

    private void rebootHost() {
        bench.sim.controls().reboot(host.node());
        settle();
    }

    private void settle() {
        bench.sim.runFor(Duration.ofSeconds(8));
    }

    private List<Integer> routesToHost() {
        int base = bench.sim.portInfo(host).lid().value();
        return bench.sim.topology().switches().stream()
                .flatMap(
                        sw -> IntStream.range(base, base + 4).mapToObj(lid -> bench.sim.route(sw.guid(), new Lid(lid))))
                .toList();
    }

    private List<Lid> lids() {
        return bench.hosts().stream()
                .map(bench.sim::portInfo)
                .map(PortInfo::lid)
                .toList();
    }

    private List<Integer> lmcs() {
        return bench.hosts().stream()
                .map(bench.sim::portInfo)
                .map(PortInfo::lmc)
                .toList();
    }

    private static List<KeptSetting.Kind> kept(Subnet subnet) {
        return subnet.snapshot().assessment().kept().stream()
                .map(KeptSetting::kind)
                .toList();
    }
}
