package dev.heddle.plan.keys;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.format.generate.FabricSpec;
import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.ib.mad.DirectedPath;
import dev.heddle.ib.mad.PKeyBlock;
import dev.heddle.ib.mad.PortInfo;
import dev.heddle.manager.event.EventType;
import dev.heddle.manager.snapshot.KeptSetting;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.QuirkyPort;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.manager.sweep.schedule.SweepKind;
import dev.heddle.manager.sweep.schedule.SweepReport;
import dev.heddle.model.Values;
import dev.heddle.model.fabric.Mirror;
import dev.heddle.model.topology.Link;
import dev.heddle.model.topology.PortId;
import dev.heddle.model.topology.Topology;
import dev.heddle.policy.partition.Partition;
import dev.heddle.policy.partition.PartitionFile;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partitions on the simulator's ports, through sweeps, restarts and a change of manager. */
class PartitionSweepTest {
    private static final PKey TENANT = new PKey(0x44);
    private static final List<PKey> TENANT_TABLE = List.of(TENANT.full(), Partition.DEFAULT_KEY);
    private static final Topology TREE = FabricSpec.parse("fattree2:4").topology();
    private static final Link MISSING_CABLE = new Bench(TREE).trunks().get(0);

    private final Bench bench = new Bench(TREE.without(Set.of(MISSING_CABLE), Set.of()));
    private final SubnetStores stores = SubnetStores.none();
    private final PortId host = bench.hosts().get(5);
    private final Guid hostGuid = bench.sim.topology().port(host).orElseThrow().guid();
    private final List<Partition> tenants = PartitionFile.parse("text", "T=0x44,ipoib,indx0 : " + hostGuid + "=full;")
            .partitions();
    private Subnet subnet;

    @BeforeEach
    void bringUpWithATenant() {
        subnet = start(stores);
        subnet.partitions().replaceAll(tenants, APPLY);
        bench.settle();
    }

    private Subnet start(SubnetStores with) {
        return bench.awaitUp(bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, with));
    }

    private List<PKey> keys(PortId port) {
        return Slots.normalized(bench.sim.keys(port));
    }

    private PartitionReport report() {
        return subnet.policyStatus()
                .partitionReport(subnet.snapshot(), subnet.partitions().policy());
    }

    @Test
    void theKeyReachesThePortAndItsSwitchPortAndThenNothingIsWritten() {
        assertThat(keys(host)).isEqualTo(TENANT_TABLE);
        assertThat(keys(bench.sim.topology().peerOf(host))).containsExactlyInAnyOrderElementsOf(TENANT_TABLE);
        assertThat(report().status(tenants.get(0), tenants.get(0).members().get(0))
                        .state())
                .isEqualTo(MemberStatus.State.APPLIED);
        assertThat(bench.sweep(subnet, SweepKind.HEAVY).sets()).isZero();
        assertThat(bench.sim.refusals()).isEmpty();
    }

    @Test
    void aDeletionThatACrashKeptFromThePortsIsAppliedAfterTheRestart() {
        subnet.partitions().delete(TENANT, APPLY);
        bench.kill(subnet);
        assertThat(keys(host)).isEqualTo(TENANT_TABLE);

        subnet = start(stores);

        assertThat(keys(host)).containsOnly(Partition.DEFAULT_KEY);
    }

    @Test
    void aManagerThatKnowsNoTenantsKeepsThemUntilTheyAreImported() {
        bench.kill(subnet);
        subnet = start(SubnetStores.none());

        assertThat(keys(host)).isEqualTo(TENANT_TABLE);
        assertThat(subnet.snapshot().assessment().kept())
                .extracting(KeptSetting::kind)
                .containsExactly(KeptSetting.Kind.PKEYS);

        subnet.partitions().replaceAll(tenants, APPLY);
        bench.settle();

        assertThat(keys(host)).isEqualTo(TENANT_TABLE);
        assertThat(subnet.snapshot().assessment().kept()).isEmpty();
    }

    @Test
    void aTenantsHostThatRestartsGetsItsKeptKeysBack() {
        bench.kill(subnet);
        subnet = start(SubnetStores.none());

        bench.sim.controls().powerOff(host.node());
        bench.settle();
        bench.sim.controls().powerOn(host.node());
        bench.settle();

        assertThat(keys(host)).isEqualTo(TENANT_TABLE);
        assertThat(keys(bench.sim.topology().peerOf(host))).containsExactlyInAnyOrderElementsOf(TENANT_TABLE);
        assertThat(report().plan().disputed()).contains(TENANT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void keptKeysFollowAHostToTheSwitchPortOfAnother(boolean restarts) {
        bench.kill(subnet);
        subnet = start(SubnetStores.none());
        PortId home = bench.sim.topology().peerOf(host);
        PortId other = bench.sim.topology().peerOf(bench.hosts().get(2));

        bench.sim.controls().move(other, MISSING_CABLE.a());
        bench.sim.controls().move(home, other);
        if (restarts) {
            bench.sim.controls().reboot(host.node());
        }
        bench.settle();

        assertThat(keys(host)).isEqualTo(TENANT_TABLE);
        assertThat(keys(other)).containsExactlyInAnyOrderElementsOf(TENANT_TABLE);
    }

    @Test
    void keptKeysAreAnnouncedOnceThoughHostsComeAndGo() {
        bench.kill(subnet);
        subnet = start(SubnetStores.none());

        bench.sim.controls().powerOff(host.node());
        bench.settle();
        bench.sim.controls().powerOn(host.node());
        bench.settle();

        assertThat(Bench.messages(subnet, EventType.SETTINGS_KEPT)).hasSize(1);
    }

    @Test
    void aStandbyThatTakesOverKnowsTheKeysOfAHostThatIsOff() {
        bench.kill(subnet);
        subnet = bench.awaitUp(bench.startForeign(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores));
        Subnet standby = bench.start(bench.hosts().get(2), SubnetSettings.DEFAULT, SubnetStores.none());
        bench.await(standby, () -> standby.snapshot().assessment().verdict() != null);
        bench.sim.controls().powerOff(host.node());
        bench.kill(subnet);
        bench.awaitUp(standby);

        bench.sim.controls().powerOn(host.node());
        bench.settle();

        assertThat(keys(host)).isEqualTo(TENANT_TABLE);
    }

    @Test
    void aHostWhoseKeysCannotBeReadStaysPoliced() {
        bench.kill(subnet);
        QuirkyPort port = bench.quirkyPort();
        subnet = bench.bringUp(port);
        PortId facing = bench.sim.topology().peerOf(host);
        DirectedPath toHost = new Mirror(subnet.snapshot().fabric()).pathTo(host);
        port.loses =
                mad -> mad.carries(PKeyBlock.TYPE) && Values.initialPath(mad).equals(toHost);

        assertThat(bench.sweep(subnet, SweepKind.HEAVY).state()).isEqualTo(SweepReport.State.INCOMPLETE);

        assertThat(bench.sim.portInfo(facing).isSet(PortInfo.PARTITION_ENFORCEMENT_INBOUND))
                .isTrue();
    }

    @Test
    void aKeyThatAHostGaveItselfIsNotGivenBack() {
        Mirror mirror = new Mirror(subnet.snapshot().fabric());
        mirror.updatePort(
                host, port -> port.withPKeys(List.of(TENANT.full(), new PKey(0x8055), Partition.DEFAULT_KEY)));
        LastKeys last = new LastKeys();
        last.note(mirror.freeze(), true);

        mirror.updatePort(host, port -> port.withInfo(port.info().with(PortInfo.MASTER_SM_LID, 0)));

        assertThat(last.history()
                        .restoredIn(mirror.freeze())
                        .apply(host)
                        .orElseThrow()
                        .table())
                .containsExactly(TENANT.full(), PKey.NONE, Partition.DEFAULT_KEY);
    }

    @Test
    void aHostThatWasOffDuringTheConfirmationDoesNotGetThemBack() {
        bench.kill(subnet);
        subnet = start(SubnetStores.none());
        Set<PKey> disputed = report().plan().disputed();
        bench.sim.controls().powerOff(host.node());
        bench.settle();

        subnet.partitions().confirm(disputed, APPLY);
        bench.sim.controls().powerOn(host.node());
        bench.settle();

        assertThat(keys(host)).containsOnly(PKey.DEFAULT);
    }

    @Test
    void confirmingErasesThem() {
        bench.kill(subnet);
        subnet = start(SubnetStores.none());
        assertThat(report().plan().disputed()).isEqualTo(Set.of(TENANT, Partition.DEFAULT_KEY));

        subnet.partitions().confirm(report().plan().disputed(), APPLY);
        bench.settle();

        assertThat(keys(host)).containsOnly(PKey.DEFAULT);
    }
}
