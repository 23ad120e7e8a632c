package dev.heddle.store;

import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import org.sqlite.SQLiteException;

/** A SQLite file, which a restore replaces by renaming another. So it also mends one that is corrupt, or of a later release. */
record SqliteTarget(Database database, Path file) implements RestoreTarget {

    /** Closing the last connection also moves the write-ahead log into the file. */
    @Override
    public String claim() throws SQLException {
        if (Files.notExists(file)) {
            return "";
        }
        try (Connection connection = database.source().getConnection();
                Statement statement = connection.createStatement()) {
            // Every other connection holds a shared lock for as long as it is open.
            statement.execute("PRAGMA locking_mode = EXCLUSIVE");
            statement.execute("BEGIN EXCLUSIVE");
            statement.execute("COMMIT");
            return RestoreTarget.contentOf(connection);
        } catch (SQLiteException e) {
            String code = e.getResultCode().name();
            if (code.startsWith("SQLITE_BUSY")) {
                throw new StoreException(file + " is in use: stop the manager, or whatever else has it open");
            } else if (code.startsWith("SQLITE_CORRUPT") || code.equals("SQLITE_NOTADB")) {
                return "is damaged";
            }
            throw e;
        }
    }

    @Override
    public Path scratch() {
        return Objects.requireNonNull(file.getParent());
    }

    @Override
    public void replaceWith(Database staged) throws IOException {
        staged.close();
        Path draft = staged.file().orElseThrow();
        if (Files.exists(beside(draft, "-wal"))) {
            throw new StoreException(
                    "the restored database could not be written to " + scratch() + ": is the disk full?");
        }
        if (Files.exists(file)) {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file));
        }
        LocalRecordFile.force(draft);
        // SQLite would apply a log that is left over to the new file.
        Files.deleteIfExists(beside(file, "-wal"));
        Files.deleteIfExists(beside(file, "-shm"));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        LocalRecordFile.force(scratch());
    }

    @Override
    public void close() {}

    private static Path beside(Path file, String suffix) {
        return file.resolveSibling(file.getFileName() + suffix);
    }
}
