package dev.heddle.store;

import dev.heddle.format.backup.BackupReader;
import dev.heddle.format.backup.Backups;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Backs databases up and restores them, in memory. */
final class Copies {
    private Copies() {}

    static byte[] backUp(Database database) throws IOException {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        DatabaseBackup.write(database, "test", Instant.EPOCH, false, file);
        return file.toByteArray();
    }

    /** Closes the database. */
    static DatabaseRestore.Result restore(byte[] file, Database into, Optional<Path> records, boolean overwrite)
            throws IOException {
        try (into;
                BackupReader backup = BackupReader.open("backup", new ByteArrayInputStream(file))) {
            return DatabaseRestore.run(backup, into, records, overwrite);
        }
    }

    /** The lines of a backup. Closes the database. */
    static List<String> contentOf(Database database) throws IOException {
        try (database) {
            return Backups.text(backUp(database)).lines().toList();
        }
    }
}
