package dev.heddle.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * Brings the schema up to date once. Callers wait for as long as that takes, which on a slow machine is many seconds:
 * each statement has its own time limit, so a database that is locked or away ends the attempt by itself.
 */
final class Migration {
    /** Flyway tries once a second while the other manager of a pair migrates. */
    private static final int LOCK_RETRIES = 5;

    private final Runnable work;
    private @Nullable CompletableFuture<Boolean> attempt;

    Migration(Runnable work) {
        this.work = work;
    }

    static Migration of(DataSource source) {
        return new Migration(() -> flyway(source).load().migrate());
    }

    static FluentConfiguration flyway(DataSource source) {
        return Flyway.configure(Migration.class.getClassLoader())
                .dataSource(source)
                .failOnMissingLocations(true)
                .lockRetryCount(LOCK_RETRIES);
    }

    /** The number of the last migration that a database has had. */
    static int versionOf(Connection connection) throws SQLException {
        return new Sql(connection)
                .query(
                        "SELECT MAX(CAST(version AS INTEGER)) FROM " + StoredTable.MIGRATIONS + " WHERE success",
                        row -> row.getInt(1))
                .get(0);
    }

    /**
     * Those who wait for one attempt share its failure, so they do not each spend a time limit in turn.
     *
     * @throws FlywayException if the attempt fails; the next call makes another
     */
    void await() {
        try {
            var unused = currentAttempt().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    /** The database has been emptied or replaced, so the next caller migrates it again. */
    synchronized void forget() {
        if (attempt != null && attempt.isDone()) {
            attempt = null;
        }
    }

    private synchronized CompletableFuture<Boolean> currentAttempt() {
        if (attempt == null || attempt.isCompletedExceptionally()) {
            attempt = CompletableFuture.supplyAsync(
                    () -> {
                        work.run();
                        return true;
                    },
                    Migration::onOwnThread);
        }
        return attempt;
    }

    private static void onOwnThread(Runnable task) {
        Thread thread = new Thread(task, "migration");
        thread.setDaemon(true);
        thread.start();
    }
}
