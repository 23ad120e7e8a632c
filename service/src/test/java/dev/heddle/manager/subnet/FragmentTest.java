package dev.heddle.manager.subnet;

import static dev.heddle.manager.subnet.Bench.withQos;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.NodeType;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.model.forwarding.VlAssignment;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.plan.Planners;
import dev.heddle.policy.qos.QosTables;
import dev.heddle.policy.qos.QosTablesByType;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A master whose own switch restarts sees only that, until the uplinks have trained and it meets the running rest. */
class FragmentTest {
    private static final long OTHER_PREFIX = 0xFE80_0000_0000_0007L;
    private static final Duration PAST_A_LIGHT_SWEEP = Duration.ofSeconds(11);

    private final Bench bench = new Bench("torus:5x4:1");
    private final SubnetStores stores = SubnetStores.none();
    private final PortId manager = bench.hosts().get(19);
    private final Guid own = bench.sim.topology().peerOf(manager).node();
    private final List<Link> uplinks = bench.trunks().stream()
            .filter(link -> link.a().node().equals(own) || link.b().node().equals(own))
            .toList();

    @ParameterizedTest
    @ValueSource(strings = {"auto", "updn", "lash", "dfsssp", "torus-2QoS"})
    void theRestKeepsItsServiceLevelsAndNearlyAllRoutes(String engine) {
        Subnet subnet = start(Bench.routed(SubnetSettings.DEFAULT, Planners.policy(engine)), stores);
        bench.sim.controls().cut(bench.trunks().get(7).a());
        bench.settle();
        List<String> entries = adapterEntriesOfTheRest();
        VlAssignment vls = subnet.snapshot().vls();

        restartOwnSwitch(subnet);

        assertThat(subnet.snapshot().assessment().verdict().isSound()).isTrue();
        // The lost table is made anew, and on a torus a few routes may have to make way for it.
        assertThat(adapterEntriesOfTheRest())
                .filteredOn(entry -> !entries.contains(entry))
                .hasSizeLessThan(entries.size() / 50);
        assertThat(subnet.snapshot().vls().serviceLevels()).isDeepEqualTo(vls.serviceLevels());
    }

    @Test
    void foreignRoutesAndSettingsStay() {
        SubnetSettings theirs = SubnetSettings.DEFAULT.withSweeps(
                TestSettings.withSubnetPrefix(withQos(3).sweeps(), OTHER_PREFIX));
        bench.kill(start(Bench.routed(theirs, Planners.policy("updn")), SubnetStores.none()));
        Subnet subnet = start(withQos(2), stores);

        restartOwnSwitch(subnet);

        bench.assertWorks(subnet);
        assertThat(subnet.snapshot().plan().orElseThrow().routes().engine()).isEqualTo("adopted");
        assertThat(bench.hosts())
                .extracting(host -> bench.sim.portInfo(host).get(PortInfo.GID_PREFIX))
                .containsOnly(OTHER_PREFIX);
        assertThat(kept(subnet)).containsExactly(KeptSetting.Kind.SUBNET_PREFIX, KeptSetting.Kind.QOS);
    }

    @Test
    void qosTablesWrittenInTheFragmentDoNotClaimThoseOfTheRest() {
        bench.kill(start(withQosOnSwitches(3), SubnetStores.none()));
        Subnet subnet = start(withQosOnSwitches(2), stores);

        restartOwnSwitch(subnet);

        assertThat(kept(subnet)).containsExactly(KeptSetting.Kind.QOS);
    }

    @Test
    void aFragmentThatLooksNewAfterAPowerCutDoesNotClaimTheRest() {
        bench.kill(start(withQos(3), SubnetStores.none()));

        Subnet subnet = startAfterAPowerCutInTheRack(withQos(2));

        bench.assertWorks(subnet);
        assertThat(kept(subnet)).containsExactly(KeptSetting.Kind.QOS);
    }

    @Test
    void whatWasOursBeforeStaysOurs() {
        bench.kill(start(withQos(3), stores));

        assertThat(kept(startAfterAPowerCutInTheRack(withQos(2)))).isEmpty();
    }

    @Test
    void lidsGivenOutInTheFragmentYieldToThoseOfTheRest() {
        Map<Guid, Lid> lids = new HashMap<>();
        for (PortId host : bench.hosts().subList(0, 19)) {
            lids.put(bench.sim.topology().port(host).orElseThrow().guid(), new Lid(lids.size() + 1));
        }
        SubnetStores theirs = SubnetStores.none();
        theirs.lids().save(lids);
        bench.kill(start(SubnetSettings.DEFAULT, theirs));

        Subnet subnet = startAfterAPowerCutInTheRack(SubnetSettings.DEFAULT);

        bench.assertWorks(subnet);
        assertThat(lids)
                .allSatisfy((port, lid) ->
                        assertThat(subnet.snapshot().lids().lidOf(port)).isEqualTo(lid));
    }

    private void restartOwnSwitch(Subnet subnet) {
        bench.sim.controls().powerOff(own);
        uplinks.forEach(link -> bench.sim.controls().cut(link.a()));
        bench.sim.runFor(PAST_A_LIGHT_SWEEP);
        bench.sim.controls().powerOn(own);
        meetTheRest(bench.awaitUp(subnet));
    }

    private Subnet startAfterAPowerCutInTheRack(SubnetSettings settings) {
        uplinks.forEach(link -> bench.sim.controls().cut(link.a()));
        bench.sim.controls().reboot(manager.node());
        bench.sim.controls().reboot(own);
        bench.settle();
        Subnet subnet = start(settings, stores);
        meetTheRest(subnet);
        return subnet;
    }

    private void meetTheRest(Subnet subnet) {
        assertThat(subnet.snapshot().topology().switches()).hasSize(1);
        uplinks.forEach(link -> bench.sim.controls().restore(link.a()));
        bench.sim.runFor(PAST_A_LIGHT_SWEEP);
        assertThat(subnet.snapshot().topology().switches()).hasSize(20);
        assertThat(subnet.snapshot().assessment().up()).isTrue();
    }

    private List<String> adapterEntriesOfTheRest() {
        return bench.sim.topology().switches().stream()
                .filter(sw -> !sw.guid().equals(own))
                .flatMap(sw -> bench.hosts().stream()
                        .map(host -> bench.sim.portInfo(host).lid())
                        .map(lid -> sw.guid() + " sends " + lid + " to " + bench.sim.route(sw.guid(), lid)))
                .toList();
    }

    private static List<KeptSetting.Kind> kept(Subnet subnet) {
        return subnet.snapshot().assessment().kept().stream()
                .map(KeptSetting::kind)
                .toList();
    }

    private static SubnetSettings withQosOnSwitches(int vls) {
        QosTablesByType policy = new QosTablesByType(Map.of(NodeType.SWITCH, QosTables.even(vls)));
        return SubnetSettings.DEFAULT.withSweeps(TestSettings.withQos(SubnetSettings.DEFAULT.sweeps(), policy));
    }

    private Subnet start(SubnetSettings settings, SubnetStores storage) {
        return bench.awaitUp(bench.start(manager, settings, storage));
    }
}
