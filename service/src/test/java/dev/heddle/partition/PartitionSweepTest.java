package dev.heddle.partition;

import static dev.heddle.change.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.snapshot.KeptSetting;
import dev.heddle.subnet.Bench;
import dev.heddle.subnet.Subnet;
import dev.heddle.subnet.SubnetSettings;
import dev.heddle.subnet.SubnetStores;
import dev.heddle.sweep.schedule.SweepKind;
import dev.heddle.topology.PortId;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Partitions on the simulator's ports, through sweeps, restarts and a change of manager. */
class PartitionSweepTest {
    private static final PKey TENANT = new PKey(0x44);
    private static final List<PKey> TENANT_TABLE = List.of(TENANT.full(), Partition.DEFAULT_KEY);

    private final Bench bench = new Bench("fattree2:4");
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
        Partitions owner = subnet.partitions();
        return owner.report(subnet.snapshot().fabric(), subnet.snapshot().topology(), owner.policy());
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
