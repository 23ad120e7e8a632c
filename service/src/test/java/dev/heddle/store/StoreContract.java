package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.change.ChangeOptions;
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

    @Test
    void lidsOutliveTheProcessAndHaveOneOwnerInEachSubnet() {
        try (Database database = open()) {
            database.lids("a").save(Map.of(HIGH, new Lid(1), LOW, new Lid(2), new Guid(3), new Lid(3)));
            database.lids("b").save(Map.of(HIGH, new Lid(3)));
        }
        Map<Guid, Lid> expected = Map.of(HIGH, new Lid(2), LOW, new Lid(1), new Guid(4), new Lid(3));
        try (Database database = open()) {
            database.lids("a").save(expected);
            assertThat(database.lids("a").load()).isEqualTo(expected);
        }
        try (Database database = open()) {
            assertThat(database.lids("a").load()).isEqualTo(expected);
            assertThat(database.lids("b").load()).isEqualTo(Map.of(HIGH, new Lid(3)));
        }
    }

    @Test
    void drainsKeepAllTheirFields() {
        Drain ofSwitch = new Drain(new PortId(HIGH, 0), true, "o'clock", "ops", NOW);
        Drain ofLink = new Drain(new PortId(HIGH, 7), false, "", "ops", NOW);
        try (Database database = open()) {
            database.drains("a").save(ofSwitch);
            database.drains("a").save(ofLink);
            database.drains("b").save(ofLink);
            database.drains("a").delete(ofLink.place());
        }
        try (Database database = open()) {
            assertThat(database.drains("a").load()).hasValue(List.of(ofSwitch));
            assertThat(database.drains("b").load()).hasValue(List.of(ofLink));
        }
    }

    @Test
    void theLatestRouteNotesOutliveTheProcess() {
        RouteNotes notes = new RouteNotes("nue", 0xFFFF_FFFFL, new byte[] {-1, 0, 7}, 4, new byte[] {3});
        try (Database database = open()) {
            database.subnet("a").routeNotes().save(new RouteNotes("updn", 1, new byte[9], 1, new byte[0]));
            database.subnet("a").routeNotes().save(notes);
        }
        try (Database database = open()) {
            assertThat(database.subnet("a").routeNotes().load()).isEqualTo(notes);
            assertThat(database.subnet("b").routeNotes().load()).isEqualTo(RouteNotes.NONE);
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
            database.partitions("a").save(PartitionPolicy.INITIAL, first);
            assertThat(database.partitions("a").load()).isEqualTo(first);
            database.partitions("a").save(first, second);
            database.cabling("a").save("old");
            database.cabling("a").save("new");
        }
        try (Database database = open()) {
            assertThat(database.partitions("a").load()).isEqualTo(second);
            assertThat(database.partitions("b").load()).isEqualTo(PartitionPolicy.INITIAL);
            assertThat(database.cabling("a").load()).isEqualTo("new");
            assertThat(database.cabling("b").load()).isEmpty();
        }
    }

    @Test
    void groupsKeepEveryParameterAndTheMembersThatAreNotNamed() {
        try (Database database = open()) {
            database.groups("a").save(GROUP, Map.of(HIGH, JoinState.FULL, LOW, JoinState.FULL));
            database.groups("a").save(GROUP, Map.of(LOW, JoinState.NONE, new Guid(3), JoinState.SEND_ONLY_FULL));
            database.groups("b").save(GROUP, Map.of(LOW, JoinState.FULL));
            database.groups("b").delete(GROUP.mgid());
            database.groups("b").save(GROUP, Map.of());
        }
        try (Database database = open()) {
            assertThat(database.groups("a").load())
                    .containsExactly(new GroupStore.StoredGroup(
                            GROUP, Map.of(HIGH, JoinState.FULL, new Guid(3), JoinState.SEND_ONLY_FULL)));
            assertThat(database.groups("b").load()).containsExactly(new GroupStore.StoredGroup(GROUP, Map.of()));
        }
    }

    @Test
    void servicesComeBackUntilTheirLeaseEnds() {
        List<Service> kept;
        try (Database database = open()) {
            Directory directory = new Directory(database.services("a"), () -> NOW);
            directory.register(HIGH, new ServiceId(-1), PKey.DEFAULT, "né'; --", "x", null, false);
            directory.register(HIGH, new ServiceId(-1), PKey.DEFAULT, "", "x", null, false);
            directory.register(LOW, new ServiceId(1), PKey.NONE, "", "x", Duration.ofSeconds(61), false);
            kept = List.copyOf(directory.services().all());
            directory.register(LOW, new ServiceId(2), PKey.NONE, "", "x", Duration.ofSeconds(60), false);
            directory.register(LOW, new ServiceId(3), PKey.NONE, "", "x", null, false);
            directory.unregister(LOW, new ServiceId(3), "x", ChangeOptions.APPLY);
        }
        try (Database database = open()) {
            Directory directory = new Directory(database.services("a"), () -> NOW.plusSeconds(60));
            directory.reload();
            assertThat(directory.services().all()).containsExactlyElementsOf(kept);
            directory.renew(LOW, new ServiceId(1), "x", null, ChangeOptions.APPLY);
            assertThat(database.services("a").load()).hasSize(2);
            assertThat(database.services("b").load()).isEmpty();
        }
    }

    @Test
    void aFailedTransactionLeavesNothingBehind() {
        try (Database database = open()) {
            assertThatThrownBy(() -> database.write(
                            sql -> sql.batch("INSERT INTO port_lid VALUES ('a', ?, 1)", List.of(1, 2), List::of)))
                    .isInstanceOf(StoreException.class);
            assertThat(database.lids("a").load()).isEmpty();
        }
    }

    @Test
    void aLockFailsChangesButOnlyDelaysLids() throws SQLException {
        try (Database database = open()) {
            database.write(sql -> {});
            try (Connection holder = lock()) {
                database.lids("a").save(Map.of(LOW, new Lid(1)));
                assertThatThrownBy(() -> database.groups("a").save(GROUP, Map.of()))
                        .isInstanceOf(StoreException.class)
                        .hasMessageContaining("lock")
                        .hasMessageNotContaining("\n");
                holder.rollback();
            }
            database.groups("a").save(GROUP, Map.of());
        }
        try (Database database = open()) {
            assertThat(database.lids("a").load()).containsKey(LOW);
        }
    }
}
