package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.ib.Guid;
import dev.heddle.ib.PKey;
import dev.heddle.manager.election.StoreTag;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.model.topology.PortId;
import dev.heddle.policy.drain.Drain;
import dev.heddle.policy.groups.GroupStore;
import dev.heddle.policy.groups.JoinState;
import dev.heddle.rig.Rig;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path folder;

    private Path directory() {
        return folder.resolve("data dir?#%20");
    }

    @Override
    public Database open() {
        return Database.sqlite(directory());
    }

    @Override
    Connection lock() throws SQLException {
        Connection connection = DriverManager.getConnection(
                "jdbc:sqlite:" + directory().resolve("heddle.db").toUri());
        connection.setAutoCommit(false);
        new Sql(connection).update("DELETE FROM port_lid");
        return connection;
    }

    @Test
    void aFullDiskFailsTheChangeAndLosesNothing() {
        try (Database database = open()) {
            stores(database, "a").groups().save(GROUP, Map.of(), 7);
            database.read(sql -> sql.query("PRAGMA max_page_count = 1", row -> row.getInt(1)));
            Map<Guid, JoinState> many = LongStream.range(0, 2000)
                    .mapToObj(Guid::new)
                    .collect(Collectors.toMap(port -> port, port -> JoinState.FULL));
            assertThatThrownBy(() -> stores(database, "a").groups().save(GROUP, many, 7))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("full");
            assertThat(stores(database, "a").groups().load())
                    .containsExactly(new GroupStore.StoredGroup(GROUP, Map.of(), 7));
        }
    }

    @Test
    void aFileThatIsNoDatabaseIsNamedAndLeftAlone() throws IOException {
        try (Database database = open()) {
            Path file = Files.writeString(directory().resolve("heddle.db"), "notes ".repeat(100));
            assertThatThrownBy(() -> database.write(sql -> {}))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContainingAll(file.toString(), "not a database");
            assertThat(file).hasContent("notes ".repeat(100));
        }
    }

    @Test
    void aServerThatIsAwayIsNamedWithoutItsPassword() {
        int unused = Rig.freePort();
        try (Database database =
                Database.postgres("jdbc:postgresql://127.0.0.1:" + unused + "/heddle?password=hunter2")) {
            assertThatThrownBy(() -> database.write(sql -> {}))
                    .isInstanceOf(StoreException.class)
                    .hasMessageContaining("heddle on 127.0.0.1")
                    .extracting(e -> e + " " + e.getCause())
                    .asString()
                    .doesNotContain("hunter2");
        }
        for (String url : List.of(
                "postgres://x:hunter2@db",
                "jdbc:postgresql://x:hunter2@127.0.0.1:1/db",
                "jdbc:postgresql://127.0.0.1:1/db&password=hunter2",
                "jdbc:postgresql://127.0.0.1:1/db?user=x;password=hunter2",
                "jdbc:postgresql://127.0.0.1:1/db?user=x?password=hunter2")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Database.postgres(url))
                    .withMessageNotContaining("hunter2")
                    .withNoCause();
        }
    }

    @Override
    Map<String, String> restoreSchema8() throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + folder.resolve("heddle.db").toUri());
                Statement script = connection.createStatement()) {
            script.executeUpdate(schema8("sqlite.sql"));
        }
        return Map.of("heddle.data-dir", folder.toString());
    }

    @Test
    void noChangeIsAcknowledgedIntoAFileThatHasBeenDeleted() throws IOException {
        try (Database database = open()) {
            GroupStore groups = stores(database, "a").groups();
            groups.save(GROUP, Map.of(), 7);

            FileSystemUtils.deleteRecursively(directory());

            for (int attempt = 0; attempt < 2; attempt++) {
                assertThatThrownBy(() -> groups.save(GROUP, Map.of(), 8))
                        .isExactlyInstanceOf(StoreException.class)
                        .hasMessageContaining("its file is gone");
            }
        }
    }

    @Test
    void noChangeIsAcknowledgedIntoALogThatHasBeenDeleted() throws IOException {
        try (Database database = open()) {
            GroupStore groups = stores(database, "a").groups();
            groups.save(GROUP, Map.of(), 7);

            Files.delete(directory().resolve("heddle.db-wal"));

            assertThatThrownBy(() -> groups.save(GROUP, Map.of(), 8))
                    .hasMessageContaining("its write-ahead log is gone");
            assertThat(groups.load()).containsExactly(new GroupStore.StoredGroup(GROUP, Map.of(), 7));
        }
    }

    @Test
    void theLocalRecordOutlivesTheProcessAndItsDirectoryAndADamagedOneSaysNothing() throws IOException {
        LocalRecord record = new LocalRecord(
                5,
                6,
                4,
                true,
                Set.of(new Guid(-1)),
                Map.of(new Guid(2), new StoreTag(7, 8, 9, false, true)),
                Set.of(new Guid(2)),
                List.of(Drain.unnamed(new PortId(new Guid(3), 4), true)),
                "qos-ulps\n    default : 1\nend-qos-ulps\n",
                Map.of(new PKey(0x10), "blue"));
        LocalRecordFile file = new LocalRecordFile(directory(), "a");
        file.save(record);
        FileSystemUtils.deleteRecursively(directory());
        file.save(record);
        assertThat(new LocalRecordFile(directory(), "a").load()).hasValue(record);

        Path saved = directory().resolve("a.last-seen.json");
        Files.writeString(saved, Files.readString(saved).replaceFirst("(?s),\\s*\"qosPolicy\".*", "}"));
        assertThat(file.load()).as("the record of an earlier release").hasValueSatisfying(earlier -> {
            assertThat(earlier.drains()).isEqualTo(record.drains());
            assertThat(earlier.qosPolicy()).isEmpty();
        });

        for (String damaged : List.of("", "null", "{\"open\": true}", "{\"storeId\": 5,")) {
            Files.writeString(directory().resolve("a.last-seen.json"), damaged);
            assertThat(file.load()).isEmpty();
        }
    }
}
