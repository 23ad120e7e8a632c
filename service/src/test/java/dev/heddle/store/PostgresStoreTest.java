package dev.heddle.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heddle.policy.groups.GroupStore;
import dev.heddle.rig.Prerequisites;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each test works in a schema of its own, in the database that HEDDLE_TEST_POSTGRES_URL names. */
class PostgresStoreTest extends StoreContract {
    private final String schema = "heddle_test_" + UUID.randomUUID().toString().replace("-", "");
    private String url;

    @BeforeEach
    void createSchema() throws SQLException {
        String server = Prerequisites.postgresUrl();
        url = server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema;
        execute("CREATE SCHEMA " + schema);
    }

    @AfterEach
    void dropSchema() throws SQLException {
        if (url != null) {
            execute("DROP SCHEMA " + schema + " CASCADE");
        }
    }

    private void execute(String statement) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement plain = connection.createStatement()) {
            plain.execute(statement);
        }
    }

    @Override
    public Database open() {
        return Database.postgres(url);
    }

    @Override
    Connection lock() throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        connection.setAutoCommit(false);
        new Sql(connection).update("LOCK TABLE port_lid, multicast_group IN EXCLUSIVE MODE");
        return connection;
    }

    @Test
    void aLostConnectionIsReplacedBeforeTheNextChange() throws SQLException {
        try (Database database = open()) {
            int backend = database.read(sql -> sql.query("SELECT pg_backend_pid()", row -> row.getInt(1)))
                    .get(0);
            execute("SELECT pg_terminate_backend(" + backend + ", 10000)");
            stores(database, "a").groups().save(GROUP, Map.of(), 7);
            assertThat(stores(database, "a").groups().load()).hasSize(1);
        }
    }

    @Override
    Map<String, String> restoreSchema8() throws IOException, SQLException {
        execute(schema8("postgresql.sql"));
        return Map.of("heddle.database-url", url);
    }

    @Test
    void anEmptiedDatabaseIsMigratedAgain() throws SQLException {
        try (Database database = open()) {
            GroupStore groups = stores(database, "a").groups();
            groups.save(GROUP, Map.of(), 7);
            dropSchema();
            execute("CREATE SCHEMA " + schema);

            assertThatThrownBy(groups::load).isInstanceOf(StoreException.class);
            assertThat(groups.load()).isEmpty();
        }
    }

    @Test
    void theUrlsOptionsReachTheServerBesideHeddlesOwn() {
        try (Database database =
                Database.postgres(url + "&socketTimeout=40&options=-c%20lock_timeout=3s%20-c%20work_mem=9MB")) {
            database.write(sql -> assertThat(sql.query(
                            "SELECT current_setting('lock_timeout') || ' ' || current_setting('work_mem') || ' '"
                                    + " || current_setting('idle_in_transaction_session_timeout')",
                            row -> row.getString(1) + " "
                                    + row.getStatement().getConnection().getNetworkTimeout()))
                    .containsExactly("3s 9MB 5s 40000"));
        }
    }

    @Test
    void aReadingMayPauseForLongerThanAChange() {
        try (Database database = open()) {
            Database.Query<List<String>> limit =
                    sql -> sql.query("SHOW idle_in_transaction_session_timeout", row -> row.getString(1));
            assertThat(database.read(limit)).containsExactly("5min");
            database.write(sql -> assertThat(limit.run(sql)).containsExactly("5s"));
        }
    }
}
