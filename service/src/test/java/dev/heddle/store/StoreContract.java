package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.change.ChangeOptions;
import dev.heddle.change.Replicas;
import dev.heddle.change.StoreException;
import dev.heddle.directory.Directory;
import dev.heddle.directory.Service;
import dev.heddle.directory.ServiceId;
import dev.heddle.drain.Drain;
import dev.heddle.ib.Gid;
import dev.heddle.ib.Guid;
import dev.heddle.ib.Lid;
import dev.heddle.ib.Mtu;
import dev.heddle.ib.PKey;
import dev.heddle.ib.Rate;
import dev.heddle.membership.GroupDefinition;
import dev.heddle.membership.GroupParameters;
import dev.heddle.membership.GroupStore;
import dev.heddle.membership.JoinState;
import dev.heddle.partition.Access;
import dev.heddle.partition.Member;
import dev.heddle.partition.Partition;
import dev.heddle.partition.PartitionFile;
import dev.heddle.partition.PartitionPolicy;
import dev.heddle.partition.Selector;
import dev.heddle.routing.repair.RouteNotes;
import dev.heddle.state.LocalRecord;
import dev.heddle.state.SubnetStores;
import dev.heddle.topology.PortId;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the stores do on any database. */
abstract class StoreContract {
    private static final Guid HIGH = new Guid(0xF452_1403_0000_0001L);
    private static final Guid LOW = new Guid(2);
    private static final Instant NOW = Instant.parse("2025-01-01T00:00:00Z");
    static final GroupDefinition GROUP = new GroupDefinition(
            Gid.parse("ff12::1"),
            new Lid(0xC001),
            new GroupParameters(new PKey(0x8001), 0x8001_0000, Mtu.BYTES_4096, Rate.GBPS_400, 1, 2, 3, 4, 5),
            GroupDefinition.Origin.OPERATOR);

    /** The same database at each call within one test. */
    abstract Database open();

    /** Keeps all others from writing, until it is closed. */
    abstract Connection lock() throws SQLException;

    static SubnetStores stores(Database database, String subnet) {
        return database.subnet(subnet, LocalRecord.Store.inMemory());
    }

    @Test
    void lidsOutliveTheProcessAndHaveOneOwnerInEachSubnet() {
        try (Database database = open()) {
            stores(database, "a").lids().save(Map.of(HIGH, new Lid(1), LOW, new Lid(2), new Guid(3), new Lid(3)));
            stores(database, "b").lids().save(Map.of(HIGH, new Lid(3)));
        }
        Map<Guid, Lid> expected = Map.of(HIGH, new Lid(2), LOW, new Lid(1), new Guid(4), new Lid(3));
        try (Database database = open()) {
            stores(database, "a").lids().save(expected);
            assertThat(stores(database, "a").lids().load()).isEqualTo(expected);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").lids().load()).isEqualTo(expected);
            assertThat(stores(database, "b").lids().load()).isEqualTo(Map.of(HIGH, new Lid(3)));
        }
    }

    @Test
    void drainsKeepAllTheirFields() {
        Drain ofSwitch = new Drain(new PortId(HIGH, 0), true, "o'clock", "ops", NOW, 7);
        Drain ofLink = new Drain(new PortId(HIGH, 7), false, "", "ops", NOW, 7);
        try (Database database = open()) {
            stores(database, "a").drains().save(ofSwitch);
            stores(database, "a").drains().save(ofLink);
            stores(database, "b").drains().save(ofLink);
            stores(database, "a").drains().delete(ofLink.place());
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").drains().load()).isEqualTo(List.of(ofSwitch));
            assertThat(stores(database, "b").drains().load()).isEqualTo(List.of(ofLink));
        }
    }

    @Test
    void theLatestRouteNotesOutliveTheProcess() {
        RouteNotes notes = new RouteNotes("nue", 0xFFFF_FFFFL, new byte[] {-1, 0, 7}, 4, new byte[] {3});
        try (Database database = open()) {
            stores(database, "a").routeNotes().save(new RouteNotes("updn", 1, new byte[9], 1, new byte[0]));
            stores(database, "a").routeNotes().save(notes);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").routeNotes().load()).isEqualTo(notes);
            assertThat(stores(database, "b").routeNotes().load()).isEqualTo(RouteNotes.NONE);
        }
    }

    @Test
    void partitionsKeepTheirMembersGroupsAndClaims() {
        PartitionFile file = PartitionFile.parse(
                "text", "A=1,ipoib,mtu=5,sl=2 : mgid=ff12::7,Q_Key=0x80010000\n ALL, 0x5=both; B=2 : 0x5;");
        PartitionPolicy first = PartitionPolicy.of(file.partitions(), Set.of());
        Partition changed = file.partitions()
                .get(0)
                .minus(Set.of(Selector.Keyword.ALL))
                .plus(List.of(
                        new Member(new Selector.Port(HIGH), Access.FULL, true, "o'host"),
                        Member.of(new Guid(5), Access.LIMITED)));
        PartitionPolicy second =
                PartitionPolicy.of(List.of(changed, file.partitions().get(2)), first.claimed());
        try (Database database = open()) {
            stores(database, "a").partitions().save(PartitionPolicy.INITIAL, first);
            assertThat(stores(database, "a").partitions().load(PartitionPolicy.INITIAL))
                    .isEqualTo(first);
            stores(database, "a").partitions().save(first, second);
            stores(database, "a").cabling().save("old");
            stores(database, "a").cabling().save("new");
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").partitions().load(PartitionPolicy.INITIAL))
                    .isEqualTo(second);
            assertThat(stores(database, "b").partitions().load(PartitionPolicy.INITIAL))
                    .isEqualTo(PartitionPolicy.INITIAL);
            assertThat(stores(database, "a").cabling().load()).isEqualTo("new");
            assertThat(stores(database, "b").cabling().load()).isEmpty();
        }
    }

    @Test
    void groupsKeepEveryParameterAndTheMembersThatAreNotNamed() {
        try (Database database = open()) {
            stores(database, "a").groups().save(GROUP, Map.of(HIGH, JoinState.FULL, LOW, JoinState.FULL), 7);
            stores(database, "a")
                    .groups()
                    .save(GROUP, Map.of(LOW, JoinState.NONE, new Guid(3), JoinState.SEND_ONLY_FULL), 7);
            stores(database, "b").groups().save(GROUP, Map.of(LOW, JoinState.FULL), 7);
            stores(database, "b").groups().delete(GROUP.mgid());
            stores(database, "b").groups().save(GROUP, Map.of(), 7);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").groups().load())
                    .containsExactly(new GroupStore.StoredGroup(
                            GROUP, Map.of(HIGH, JoinState.FULL, new Guid(3), JoinState.SEND_ONLY_FULL), 7));
            assertThat(stores(database, "b").groups().load())
                    .containsExactly(new GroupStore.StoredGroup(GROUP, Map.of(), 7));
        }
    }

    @Test
    void servicesComeBackUntilTheirLeaseEnds() {
        List<Service> kept;
        try (Database database = open()) {
            Directory directory = new Directory(
                    stores(database, "a").services(),
                    Replicas.on(stores(database, "a").head()),
                    () -> NOW);
            directory.register(HIGH, new ServiceId(-1), PKey.DEFAULT, "né'; --", "x", null, false);
            directory.register(HIGH, new ServiceId(-1), PKey.DEFAULT, "", "x", null, false);
            directory.register(LOW, new ServiceId(1), PKey.NONE, "", "x", Duration.ofSeconds(61), false);
            kept = List.copyOf(directory.services().all());
            directory.register(LOW, new ServiceId(2), PKey.NONE, "", "x", Duration.ofSeconds(60), false);
            directory.register(LOW, new ServiceId(3), PKey.NONE, "", "x", null, false);
            directory.unregister(LOW, new ServiceId(3), "x", ChangeOptions.APPLY);
        }
        try (Database database = open()) {
            Directory directory = new Directory(
                    stores(database, "a").services(),
                    Replicas.on(stores(database, "a").head()),
                    () -> NOW.plusSeconds(60));
            assertThat(directory.knownServices().all()).containsExactlyElementsOf(kept);
            directory.renew(LOW, new ServiceId(1), "x", null, ChangeOptions.APPLY);
            assertThat(stores(database, "a").services().load()).hasSize(2);
            assertThat(stores(database, "b").services().load()).isEmpty();
        }
    }

    @Test
    void aFailedTransactionLeavesNothingBehind() {
        try (Database database = open()) {
            assertThatThrownBy(() -> database.write(
                            sql -> sql.batch("INSERT INTO port_lid VALUES ('a', ?, 1)", List.of(1, 2), List::of)))
                    .isInstanceOf(StoreException.class);
            assertThat(stores(database, "a").lids().load()).isEmpty();
        }
    }

    @Test
    void aLockFailsAChangeAndNotTheNext() throws SQLException {
        try (Database database = open()) {
            database.write(sql -> {});
            try (Connection holder = lock()) {
                assertThatThrownBy(() -> stores(database, "a").groups().save(GROUP, Map.of(), 7))
                        .isInstanceOf(StoreException.class)
                        .hasMessageContaining("lock")
                        .hasMessageNotContaining("\n");
                holder.rollback();
            }
            stores(database, "a").groups().save(GROUP, Map.of(), 7);
        }
        try (Database database = open()) {
            assertThat(stores(database, "a").groups().load()).hasSize(1);
        }
    }
}
