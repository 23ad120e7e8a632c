package dev.heddle.store;

import dev.heddle.manager.state.LocalRecord;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.util.change.ConflictException;
import dev.heddle.util.change.StoreException;
import dev.heddle.util.change.UnknownOutcomeException;
import dev.heddle.util.change.WriteTurn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * One connection to the database. It is opened and migrated at first use and again after any failure, so a database
 * that is away delays nothing but the calls that need it. Every failure is a {@link StoreException}.
 */
public final class Database implements AutoCloseable {
    static final String SQLITE_FILE = "heddle.db";
    static final int LOCK_WAIT_MILLIS = 1000;
    static final int CONNECT_WAIT_SECONDS = 2;

    /** A reading locks no row, and building the largest policy between two of its queries takes many seconds. */
    private static final String ALLOW_LONG_READING =
            "SELECT set_config('idle_in_transaction_session_timeout', '5min', true)";

    /** PostgreSQL's class of states for a missing table or column, among other faults of a statement. */
    private static final String UNDEFINED = "42";

    /** PostgreSQL's class of states for a transaction that it has rolled back in favour of another. */
    private static final String ROLLED_BACK = "40";

    /** The work of one transaction. */
    @FunctionalInterface
    interface Query<T> {
        T run(Sql sql) throws SQLException;
    }

    /** The work of one transaction that returns nothing. */
    @FunctionalInterface
    interface Update {
        void run(Sql sql) throws SQLException;
    }

    private final DataSource source;
    private final Migration migration;
    private final String name;
    private final WriteTurn turn = new WriteTurn();
    private final @Nullable Path file;
    private @Nullable Connection connection;
    private @Nullable Object openedFile;
    private @Nullable Object openedLog;
    private volatile @Nullable Thread inTransaction;
    private volatile boolean closed;

    /** @param file absent unless the database is one */
    Database(DataSource source, Migration migration, String name, @Nullable Path file) {
        this.source = source;
        this.migration = migration;
        this.name = name;
        this.file = file;
    }

    /** A file in a directory, which is made if it is missing. */
    public static Database sqlite(Path directory) {
        try {
            Files.createDirectories(directory);
        } catch (IOException e) {
            throw new StoreException(
                    "cannot make the data directory " + directory + ": choose a writable one with --data-dir", e);
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(LOCK_WAIT_MILLIS);
        config.enforceForeignKeys(true);
        SQLiteDataSource source = new SQLiteDataSource(config);
        Path file = directory.resolve(SQLITE_FILE).toAbsolutePath();
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return new Database(source, Migration.of(source), file.toString(), file);
    }

    /** @throws IllegalArgumentException as {@link PostgresUrl#source} does */
    public static Database postgres(String jdbcUrl) {
        PGSimpleDataSource source = PostgresUrl.source(jdbcUrl);
        String name = source.getDatabaseName() + " on " + String.join(", ", source.getServerNames());
        return new Database(source, Migration.of(source), name, null);
    }

    /** @param local where the manager keeps what it must know while the database is away */
    public SubnetStores subnet(String subnet, LocalRecord.Store local) {
        return new SubnetStores(
                new JdbcHeadStore(this, subnet),
                new JdbcLidStore(this, subnet),
                new JdbcOwnedSettingsStore(this, subnet),
                new JdbcRouteNoteStore(this, subnet),
                new JdbcInheritedStore(this, subnet),
                new JdbcGroupStore(this, subnet),
                new JdbcServiceStore(this, subnet),
                new JdbcDrainStore(this, subnet),
                new JdbcQosRuleStore(this, subnet),
                new JdbcAcknowledgementStore(this, subnet),
                new JdbcPartitionStore(this, subnet),
                new JdbcCablingStore(this, subnet),
                new JdbcJobStore(this, subnet),
                new JdbcHistoryStore(this, subnet),
                local);
    }

    DataSource source() {
        return source;
    }

    /** Absent unless the database is one. */
    Optional<Path> file() {
        return Optional.ofNullable(file);
    }

    /** A further connection, which sees one state until the caller closes it. */
    Connection connectForLongReading() throws SQLException {
        // SQLite would make an empty file in place of one that is gone.
        var unused = read(sql -> true);
        Connection opened = source.getConnection();
        try {
            opened.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            opened.setAutoCommit(false);
            if (source instanceof PGSimpleDataSource) {
                new Sql(opened).query(ALLOW_LONG_READING, row -> true);
            }
            return opened;
        } catch (SQLException e) {
            opened.close();
            throw e;
        }
    }

    <T> T read(Query<T> query) {
        return transact(query, false);
    }

    /** A call from within another is part of that one's transaction. */
    private <T> T transact(Query<T> work, boolean writes) {
        if (Thread.currentThread().equals(inTransaction)) {
            return run(work, Objects.requireNonNull(connection));
        }
        migrate();
        return turn.take(() -> {
            inTransaction = Thread.currentThread();
            try {
                Connection open = connect();
                if (!writes && source instanceof PGSimpleDataSource) {
                    run(sql -> sql.query(ALLOW_LONG_READING, row -> true), open);
                }
                T result = run(work, open);
                commit(open, writes);
                return result;
            } catch (RuntimeException | Error e) {
                disconnect();
                throw e;
            } finally {
                inTransaction = null;
            }
        });
    }

    private <T> T run(Query<T> work, Connection open) {
        try {
            return work.run(new Sql(open));
        } catch (SQLException e) {
            if (lacksSchema(e)) {
                migration.forget();
            }
            throw wasRolledBack(e) ? new ConflictException() : unusable(e);
        }
    }

    private void commit(Connection open, boolean writes) {
        try {
            open.commit();
            requireSameFile();
        } catch (SQLException | IOException e) {
            StoreException failure = unusable(e);
            throw !writes || (e instanceof SQLException refusal && isRefusal(refusal))
                    ? failure
                    : new UnknownOutcomeException(failure.getMessage(), e);
        }
    }

    private static boolean lacksSchema(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith(UNDEFINED)
                || (failure instanceof SQLiteException sqlite
                        && sqlite.getResultCode() == SQLiteErrorCode.SQLITE_ERROR);
    }

    private static boolean wasRolledBack(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith(ROLLED_BACK);
    }

    /** Whether a commit that failed has certainly not happened. A timeout or a lost connection does not tell. */
    private static boolean isRefusal(SQLException failure) {
        return wasRolledBack(failure)
                || (failure instanceof SQLiteException sqlite
                        && Set.of(SQLiteErrorCode.SQLITE_FULL, SQLiteErrorCode.SQLITE_BUSY)
                                .contains(sqlite.getResultCode()));
    }

    void write(Update update) {
        transact(
                sql -> {
                    update.run(sql);
                    return true;
                },
                true);
    }

    @Override
    public void close() {

        closed = true;
        turn.take(() -> {
            disconnect();
            return true;
        });
    }

    @Override
    public String toString() {
        return name;
    }

    /** Outside the turn, whose short wait is meant for changes. */
    void migrate() {
        requireOpen();
        try {
            migration.await();
        } catch (FlywayException e) {
            throw unusable(e);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new StoreException("the database " + name + " is closed");
        }
    }

    StoreException unusable(Exception failure) {
        return new StoreException("the database " + name + " cannot be used: " + cause(failure), failure);
    }

    private Connection connect() {
        requireOpen();
        try {
            if (connection != null && connection.isValid(probeSeconds())) {
                requireSameFile();
                return connection;
            }
            disconnect();
            openedFile = fileKey();
            openedLog = null;
            Connection opened = source.getConnection();
            connection = opened;
            // The several queries of one reading must see one state.
            opened.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
            if (source instanceof PGSimpleDataSource) {
                PostgresTarget.markInUse(opened);
            }
            opened.setAutoCommit(false);
            return opened;
        } catch (SQLException | IOException e) {
            throw unusable(e);
        }
    }

    /** A site that allows its database longer to connect has one that is slow to answer. */
    private int probeSeconds() {
        return source instanceof PGSimpleDataSource postgres
                ? Math.max(CONNECT_WAIT_SECONDS, postgres.getConnectTimeout())
                : CONNECT_WAIT_SECONDS;
    }

    /** SQLite goes on writing to a file that has been deleted, and no later process would find those changes. */
    private void requireSameFile() throws IOException {
        if (!Objects.equals(openedFile, fileKey())) {
            throw new IOException("its file has been replaced");
        }
        // The write-ahead log appears with a connection's first statement, and stays until the last one closes.
        Path log = file == null ? null : file.resolveSibling(SQLITE_FILE + "-wal");
        Object logKey = log == null || Files.notExists(log)
                ? null
                : Files.readAttributes(log, BasicFileAttributes.class).fileKey();
        if (openedLog != null && !openedLog.equals(logKey)) {
            throw new IOException("its write-ahead log is gone");
        }
        openedLog = logKey;
    }

    private @Nullable Object fileKey() throws IOException {
        if (file != null && Files.notExists(file)) {
            throw new IOException("its file is gone");
        }
        return file == null
                ? null
                : Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    /** Closing rolls back whatever was begun. */
    private void disconnect() {
        Connection open = connection;
        connection = null;
        if (open != null) {
            try {
                open.close();
            } catch (SQLException e) {
                LoggerFactory.getLogger(Database.class).debug("Closing the connection to {} failed", name, e);
            }
        }
    }

    /** The driver's own first line, without Flyway's banner or the statement's arguments. */
    static String cause(Exception failure) {
        Throwable cause = failure;
        while (!(cause instanceof SQLException) && cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof BatchUpdateException batch && batch.getNextException() != null) {
            cause = batch.getNextException();
        }
        return String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    }
}
