package dev.heddle.store;

import static dev.heddle.store.StoreContract.HIGH;
import static dev.heddle.store.StoreContract.LOW;
import static dev.heddle.store.StoreContract.NOW;
import static dev.heddle.store.StoreContract.stores;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.manager.subnet.Bench;
import dev.heddle.manager.subnet.Subnet;
import dev.heddle.manager.subnet.SubnetSettings;
import dev.heddle.model.traffic.Collective;
import dev.heddle.model.traffic.FlowList;
import dev.heddle.model.traffic.Traffic;
import dev.heddle.policy.audit.ChangeOptions;
import dev.heddle.policy.job.Job;
import dev.heddle.policy.job.JobStore;
import dev.heddle.policy.job.Jobs;
import dev.heddle.policy.job.SampleJobs;
import dev.heddle.policy.partition.PartitionFile;
import dev.heddle.util.change.Replicas;
import dev.heddle.util.change.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the store of jobs does on any database. */
interface JobStoreContract {
    /** The same database at each call within one test. */
    Database open();

    @Test
    default void jobsKeepAllTheirFields() {
        Traffic rails = new Collective(Collective.Pattern.TREE, List.of(List.of(HIGH, LOW), List.of(new Guid(3))));
        Traffic flows = new FlowList(List.of(new FlowList.Flow(HIGH, LOW, 0.1), new FlowList.Flow(LOW, HIGH, 1e300)));
        Job tree = new Job("1", List.of("o'host", "é 1"), rails, List.of("a, b", "c"), "ops", NOW, NOW, 7, 7);
        Job listed = new Job("2", List.of(), flows, List.of(), "", NOW, NOW, 9, 9);
        Job renewed = tree.withLease(NOW.plusMillis(1), 10);
        try (Database database = open()) {
            JobStore store = stores(database, "a").jobs();
            store.save(tree);
            store.save(new Job("2", List.of(), rails, List.of(), "", NOW, NOW, 8, 8));
            store.save(listed);
            store.saveLease(renewed);
            stores(database, "b").jobs().save(tree);
            stores(database, "b").jobs().delete(List.of("1", "2"));
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").jobs().load(List.of())).containsExactlyInAnyOrder(renewed, listed);
            assertThat(stores(database, "b").jobs().load(List.of(tree))).isEmpty();
        }
    }

    @Test
    default void aStandbyReadsOnlyTheLeaseOfAJobThatItKnows() {
        try (Database database = open()) {
            SubnetStores stores = stores(database, "a");
            Jobs master = new Jobs(stores.jobs(), Replicas.on(stores.head()), () -> NOW);
            Jobs standby = new Jobs(stores.jobs(), Replicas.on(stores.head()), () -> NOW);
            Consumer<String> create =
                    id -> master.add(SampleJobs.ring(id, List.of(HIGH, LOW), NOW.plusSeconds(1)), ChangeOptions.APPLY);
            List.of("kept", "ended").forEach(create);
            standby.known();
            // Reading these rows whole would fail.
            database.write(sql -> sql.update("UPDATE job SET traffic = '?'"));

            create.accept("new");
            master.renew("kept", NOW.plusSeconds(2), ChangeOptions.APPLY);
            master.remove("ended", ChangeOptions.APPLY);

            assertThat(standby.known()).isEqualTo(master.running()).map(Job::id).containsExactly("kept", "new");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "traffic = '0x5 0x5'",
                "traffic = 'junk'",
                "pattern = 'FLOWS'",
                "pattern = 'STAR'",
                "id = 'a/b'",
                "expire_millis = 9000000000000000"
            })
    default void aDamagedJobIsNamedAndStopsNeitherRepairsNorPartitions(String damage) {
        Bench bench = new Bench("fattree2:4");
        try (Database database = open()) {
            SubnetStores stores = stores(database, "a");
            Instant end = bench.sim.clock().instant().plusSeconds(3600);
            Traffic ring = new Collective(Collective.Pattern.RING, List.of(List.of(HIGH, LOW)));
            stores.jobs().save(new Job("1", List.of(), ring, List.of(), "", NOW, end, 7, 7));
            database.write(sql -> sql.update("UPDATE job SET " + damage));

            Subnet master = bench.awaitUp(bench.start(bench.sim.defaultPort(), SubnetSettings.DEFAULT, stores));
            master.partitions()
                    .replaceAll(PartitionFile.parse("text", "A=1 : 0x5;").partitions(), ChangeOptions.APPLY);
            bench.sim.controls().cut(bench.trunks().get(0).a());
            bench.settle();

            bench.assertWorks(master);
            assertThat(master.policyStatus().problems())
                    .map(problem -> problem.kind() + " " + problem.detail())
                    .singleElement()
                    .asString()
                    .contains("POLICY_DAMAGED", "table job");
            assertThatThrownBy(master.jobs()::known).isInstanceOf(StoreException.class);
            database.write(sql -> sql.update("DELETE FROM job"));
            bench.sim.runFor(Duration.ofSeconds(11));
            assertThat(master.jobs().known()).isEmpty();
        }
    }
}
