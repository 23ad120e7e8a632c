package dev.heddle.store;

import com.google.common.collect.Lists;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A PostgreSQL schema, whose rows a restore replaces in one transaction. */
final class PostgresTarget implements RestoreTarget {
    /** An advisory lock for each schema, which every manager's connection shares. The first number spells "Hedd". */
    private static final String LOCK =
            "(1214604388, (SELECT oid::int FROM pg_namespace WHERE nspname = current_schema()))";

    private static final int ANSWER_WAIT_MILLIS = 10 * 60 * 1000;
    private static final int ROWS_IN_A_BATCH = 500;

    private final Database database;
    private final Connection connection;

    PostgresTarget(Database database) throws SQLException {
        this.database = database;
        connection = database.source().getConnection();
    }

    /** Keeps a restore out until the connection ends. It fails while one is running. */
    static void markInUse(Connection manager) throws SQLException {
        if (new Sql(manager)
                .query("SELECT NOT pg_try_advisory_lock_shared" + LOCK, row -> row.getBoolean(1))
                .get(0)) {
            throw new SQLException("a backup is being restored into it");
        }
    }

    @Override
    public String claim() throws SQLException {
        connection.setNetworkTimeout(Runnable::run, ANSWER_WAIT_MILLIS);
        Sql sql = new Sql(connection);
        sql.update("SET idle_in_transaction_session_timeout = " + ANSWER_WAIT_MILLIS);
        if (sql.query("SELECT NOT pg_try_advisory_lock" + LOCK, row -> row.getBoolean(1))
                .get(0)) {
            throw new StoreException("the database " + database
                    + " is in use: stop every manager that has it, standbys and observers too");
        }
        return RestoreTarget.contentOf(connection);
    }

    @Override
    public Path scratch() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    @Override
    public void replaceWith(Database staged) throws SQLException, IOException {
        database.migrate();
        try (Connection from = staged.connectForLongReading()) {
            if (Migration.versionOf(connection) > Migration.versionOf(from)) {
                throw new StoreException(
                        "the database " + database + " has the schema of a later Heddle: restore into an empty one");
            }
            List<StoredTable> tables = StoredTable.allIn(from);
            connection.setAutoCommit(false);
            for (StoredTable table : Lists.reverse(tables)) {
                table.clear(connection);
            }
            for (StoredTable table : tables) {
                copy(table, from);
            }
            connection.commit();
        }
    }

    private void copy(StoredTable table, Connection from) throws SQLException, IOException {
        try (PreparedStatement insert = connection.prepareStatement(table.insertion())) {
            AtomicInteger rows = new AtomicInteger();
            table.read(from, row -> {
                // SQLite's text may hold a NUL, and PostgreSQL's may not.
                row.replaceAll(value -> value instanceof String text ? text.replace('\0', '\uFFFD') : value);
                Sql.bind(insert, row);
                insert.addBatch();
                if (rows.incrementAndGet() % ROWS_IN_A_BATCH == 0) {
                    insert.executeBatch();
                }
            });
            insert.executeBatch();
        }
    }

    /** Closing rolls back whatever was begun. */
    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
