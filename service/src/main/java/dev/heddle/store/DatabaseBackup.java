package dev.heddle.store;

import dev.heddle.format.backup.BackupHeader;
import dev.heddle.format.backup.BackupWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;

/** Copies a database that is in use. It reads in one transaction on a connection of its own, for which nobody waits. */
public final class DatabaseBackup {
    private DatabaseBackup() {}

    /** @throws StoreException if the database fails, and what has been written is then no backup */
    public static void write(Database database, String release, Instant now, boolean simulated, OutputStream out)
            throws IOException {
        try (Connection connection = database.connectForLongReading()) {
            BackupWriter file =
                    new BackupWriter(out, new BackupHeader(Migration.versionOf(connection), release, now, simulated));
            for (StoredTable table : StoredTable.allIn(connection)) {
                file.table(table.name(), table.columns());
                table.read(connection, file::row);
            }
            file.finish();
        } catch (SQLException e) {
            throw database.unusable(e);
        }
    }
}
