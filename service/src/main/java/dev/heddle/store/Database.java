package dev.heddle.store;

import dev.heddle.cabling.CablingStore;
import dev.heddle.change.StoreException;
import dev.heddle.change.WriteTurn;
import dev.heddle.directory.ServiceStore;
import dev.heddle.drain.DrainStore;
import dev.heddle.lid.LidStore;
import dev.heddle.membership.GroupStore;
import dev.heddle.partition.PartitionStore;
import dev.heddle.subnet.SubnetStores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/**
 * One connection to the database. It is opened and migrated at first use and again after any failure, so a database
 * that is away delays nothing but the calls that need it. Every failure is a {@link StoreException}.
 */
public final class Database implements AutoCloseable {
    private static final String SQLITE_FILE = "heddle.db";
    private static final int LOCK_WAIT_MILLIS = 1000;
    private static final int CONNECT_WAIT_SECONDS = 2;
    private static final int ANSWER_WAIT_SECONDS = 5;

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
    private final Map<String, JdbcLidStore> lidStores = new ConcurrentHashMap<>();
    private @Nullable Connection connection;
    private volatile boolean closed;

    private Database(DataSource source, String name) {
        this(source, Migration.of(source), name);
    }

    Database(DataSource source, Migration migration, String name) {
        this.source = source;
        this.migration = migration;
        this.name = name;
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
        return new Database(source, file.toString());
    }

    /** The URL may carry {@code user} and {@code password}, so no message repeats it. */
    public static Database postgres(String jdbcUrl) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setConnectTimeout(CONNECT_WAIT_SECONDS);
        source.setSocketTimeout(ANSWER_WAIT_SECONDS);
        source.setOptions("-c lock_timeout=" + LOCK_WAIT_MILLIS);
        try {
            source.setUrl(jdbcUrl);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "the database URL must look like jdbc:postgresql://HOST/DATABASE?user=NAME");
        }
        return new Database(source, source.getDatabaseName() + " on " + String.join(", ", source.getServerNames()));
    }

    /** Saves return at once and are written in the background, so that a sweep never waits for the database. */
    public LidStore lids(String subnet) {
        return lidStores.computeIfAbsent(subnet, key -> new JdbcLidStore(this, key));
    }

    public GroupStore groups(String subnet) {
        return new JdbcGroupStore(this, subnet);
    }

    public ServiceStore services(String subnet) {
        return new JdbcServiceStore(this, subnet);
    }

    public DrainStore drains(String subnet) {
        return new JdbcDrainStore(this, subnet);
    }

    public PartitionStore partitions(String subnet) {
        return new JdbcPartitionStore(this, subnet);
    }

    public CablingStore cabling(String subnet) {
        return new JdbcCablingStore(this, subnet);
    }

    public SubnetStores subnet(String subnet) {
        return new SubnetStores(
                lids(subnet),
                new JdbcClaimStore(this, subnet),
                new JdbcRouteNoteStore(this, subnet),
                groups(subnet),
                services(subnet),
                drains(subnet),
                partitions(subnet),
                cabling(subnet));
    }

    <T> T read(Query<T> query) {
        migrate();
        return turn.take(() -> {
            try {
                Connection open = connect();
                T result = query.run(new Sql(open));
                open.commit();
                return result;
            } catch (SQLException e) {
                disconnect();
                throw unusable(e);
            } catch (RuntimeException e) {
                disconnect();
                throw e;
            }
        });
    }

    void write(Update update) {
        read(sql -> {
            update.run(sql);
            return true;
        });
    }

    /** Writes the LIDs that are still waiting, if the database lets it. */
    @Override
    public void close() {
        lidStores.values().forEach(JdbcLidStore::close);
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
    private void migrate() {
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

    private StoreException unusable(Exception failure) {
        return new StoreException("the database " + name + " cannot be used: " + cause(failure), failure);
    }

    private Connection connect() throws SQLException {
        requireOpen();
        if (connection != null && connection.isValid(CONNECT_WAIT_SECONDS)) {
            return connection;
        }
        disconnect();
        Connection opened = source.getConnection();
        connection = opened;
        opened.setAutoCommit(false);
        return opened;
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
    private static String cause(Exception failure) {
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
