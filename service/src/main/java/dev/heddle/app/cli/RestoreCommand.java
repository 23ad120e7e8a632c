package dev.heddle.app.cli;

import com.google.common.base.Strings;
import dev.heddle.format.Place;
import dev.heddle.format.backup.BackupHeader;
import dev.heddle.format.backup.BackupReader;
import dev.heddle.store.DataDirectory;
import dev.heddle.store.Database;
import dev.heddle.store.DatabaseRestore;
import dev.heddle.util.text.Counted;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heddle restore}. */
@Command(
        name = "restore",
        sortOptions = false,
        description = "Put a backup into SQLite or PostgreSQL, all or nothing, while no manager uses that database.",
        footer = "%nGive it the --data-dir and --database-url that heddle serve will have.")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RestoreCommand extends OfflineCommand {
    @Parameters(paramLabel = "FILE", description = "What heddle backup wrote.")
    private Path file;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            defaultValue = "${env:HEDDLE_DATA_DIR}",
            description =
                    "The folder of the SQLite database and of the local record. Default: HEDDLE_DATA_DIR, or heddle-data, or"
                            + " heddle-data/simulated for a backup of a simulation.")
    private @Nullable String dataDir;

    @Option(
            names = "--database-url",
            paramLabel = "URL",
            defaultValue = "${env:HEDDLE_DATABASE_URL}",
            description = "A PostgreSQL database, in place of SQLite. Default: HEDDLE_DATABASE_URL.")
    private @Nullable String databaseUrl;

    @Option(names = "--dry-run", description = "Check that the file can be restored, and touch no database.")
    private boolean dryRun;

    @Option(names = "--force", description = "Replace a database that holds data.")
    private boolean force;

    @Override
    int run(PrintWriter out) throws IOException {
        try (BackupReader backup = BackupReader.open(file)) {
            BackupHeader header = backup.header();
            String time = header.time().truncatedTo(ChronoUnit.SECONDS).toString();
            if (dryRun) {
                out.println("The backup of " + time + " is whole, with "
                        + Counted.of(DatabaseRestore.rehearse(backup), "row") + ". Nothing was written.");
                return ExitCode.OK;
            }
            Path usual = DataDirectory.usual(header.simulated());
            Path folder = Strings.isNullOrEmpty(dataDir) ? usual : Path.of(dataDir);
            boolean postgres = !Strings.isNullOrEmpty(databaseUrl);
            // PostgreSQL may be restored from a machine on which no manager runs.
            boolean hasRecords = !postgres || !Strings.isNullOrEmpty(dataDir) || Files.isDirectory(folder);
            try (Database database =
                    postgres ? Database.postgres(Objects.requireNonNull(databaseUrl)) : Database.sqlite(folder)) {
                DatabaseRestore.Result result = DatabaseRestore.run(
                        backup, database, Optional.of(folder).filter(place -> hasRecords), force);
                out.println("Restored " + Counted.of(result.rows(), "row") + " of " + time + " into " + database + ".");
                result.subnets().forEach(subnet -> out.println(subnet.name() + ": " + describe(subnet)));
                result.foreignTables()
                        .forEach(table ->
                                warn("passed over the table " + Place.quote(table) + ", which is not Heddle's"));
            }
            if (!postgres && isSame(folder, DataDirectory.usual(!header.simulated()))) {
                warn("the backup is of " + (header.simulated() ? "a simulation" : "hardware")
                        + ", for which heddle serve looks in " + usual + " unless it is given --data-dir " + folder);
            }
        }
        return ExitCode.OK;
    }

    private static String describe(DatabaseRestore.OfSubnet subnet) {
        return switch (subnet.standing()) {
            case CURRENT ->
                "this machine has seen no later partitions."
                        + (subnet.keptDrains() == 0
                                ? ""
                                : " Kept " + Counted.of(subnet.keptDrains(), "drain") + " that the backup lacks.");
            case UNKNOWN ->
                "this machine has no record of it. Keys that were revoked since the backup are granted again,"
                        + " except by a manager whose own record shows later partitions.";
            case OUTDATED ->
                "this machine has seen later or other partitions, so the manager will report STORE_REPLACED and grant no"
                        + " key. Import the partitions, or accept those of the backup with heddle confirm.";
        };
    }

    private static boolean isSame(Path one, Path other) {
        return one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
    }
}
