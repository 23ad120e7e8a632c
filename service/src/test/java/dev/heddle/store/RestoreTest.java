package dev.heddle.store;

import static dev.heddle.policy.audit.ChangeOptions.APPLY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heddle.ib.PKey;
import dev.heddle.manager.state.PolicyProblem;
import dev.heddle.manager.state.RestoredSubnet.Standing;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.partition.PartitionFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Managers that start on a restored database, after a power cut has wiped the fabric's keys. */
class RestoreTest {
    private static final PKey TENANT = new PKey(0x8044);

    private final Bench bench = new Bench("fattree2:4");
    private final PortId member = bench.hosts().get(5);
    private final PortId spine =
            new PortId(bench.sim.topology().switches().get(5).guid(), 0);

    @TempDir
    Path folder;

    private Database database;
    private Subnet manager;
    private byte[] backup;

    @BeforeEach
    void backUpATenant() throws IOException {
        start("first");
        importPartitions(
                "T=0x44 : " + bench.sim.topology().port(member).orElseThrow().guid() + "=full;");
        backup = Copies.backUp(database);
    }

    @AfterEach
    void close() {
        database.close();
    }

    @Test
    void aFreshMachineTakesTheBackupAsItIs() throws IOException {
        assertThat(restoreAndStart("fresh").standing()).isEqualTo(Standing.UNKNOWN);

        assertTenantRuns();
    }

    @Test
    void soDoesOneThatHasRunOnAnEmptyDatabase() throws IOException {
        stop();
        start("fresh");

        assertThat(restoreAndStart("fresh").standing()).isEqualTo(Standing.CURRENT);

        assertTenantRuns();
    }

    @Test
    void aLaterDrainRaisesNoDoubtAndStays() throws IOException {
        manager.drains()
                .add(Drain.unnamed(spine, false), manager.snapshot().topology(), bench.sim.defaultPort(), APPLY);
        settle();

        assertThat(restoreAndStart("first")).isEqualTo(new DatabaseRestore.OfSubnet("default", Standing.CURRENT, 1));

        assertTenantRuns();
        assertThat(manager.drains().all()).extracting(Drain::place).containsExactly(spine);
    }

    @ParameterizedTest
    @ValueSource(strings = {"T=0x44 : ;", "Default=0x7fff, ipoib : ALL=full;"})
    void aRevokedKeyComesBackOnlyOnceTheOperatorConfirms(String later) throws IOException {
        importPartitions(later);

        assertThat(restoreAndStart("first").standing()).isEqualTo(Standing.OUTDATED);

        assertThat(manager.policyStatus().problems())
                .extracting(PolicyProblem::kind)
                .contains(PolicyProblem.Kind.STORE_REPLACED);
        assertThat(bench.sim.keys(member)).doesNotContain(TENANT);

        bench.finish(manager, manager.policyStatus().confirmTakeover("a test"));
        settle();
        assertTenantRuns();
    }

    private void assertTenantRuns() {
        assertThat(manager.policyStatus().problems()).isEmpty();
        assertThat(bench.sim.keys(member)).contains(TENANT);
    }

    private DatabaseRestore.OfSubnet restoreAndStart(String machine) throws IOException {
        stop();
        bench.sim.topology().nodes().forEach(node -> bench.sim.controls().reboot(node.guid()));
        Path data = folder.resolve(machine);
        DatabaseRestore.Result result = Copies.restore(backup, Database.sqlite(data), Optional.of(data), true);
        start(machine);
        return result.subnets().get(0);
    }

    private void start(String machine) {
        Path data = folder.resolve(machine);
        database = Database.sqlite(data);
        manager = bench.start(
                bench.sim.defaultPort(),
                SubnetSettings.DEFAULT,
                database.subnet("default", new LocalRecordFile(data, "default")));
        settle();
    }

    private void stop() {
        bench.kill(manager);
        database.close();
    }

    private void importPartitions(String text) {
        manager.partitions().replaceAll(PartitionFile.parse("text", text).partitions(), APPLY);
        settle();
    }

    private void settle() {
        bench.sim.runFor(Duration.ofSeconds(6));
    }
}
