package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.change.StoreException;
import dev.heddle.ib.Guid;
import dev.heddle.membership.GroupStore;
import dev.heddle.membership.JoinState;
import dev.heddle.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteStoreTest extends StoreContract {
    @TempDir
    Path folder;

    private Path directory() {
        return folder.resolve("data dir?#%20");
    }

    @Override
    Database open() {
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
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Database.postgres("postgres://x:hunter2@db"))
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }
}
