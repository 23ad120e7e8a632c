package dev.heddle.store;

import dev.heddle.format.backup.BackupReader;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.manager.state.RestoredSubnet;
import dev.heddle.util.change.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Replaces a database that no manager is using with a backup, all or nothing. */
public final class DatabaseRestore {
    /**
     * @param foreignTables those of the backup that are not Heddle's, and were passed over
     */
    public record Result(long rows, List<OfSubnet> subnets, List<String> foreignTables) {}

    /** @param keptDrains how many drains of the local record the backup lacked */
    public record OfSubnet(String name, RestoredSubnet.Standing standing, int keptDrains) {}

    private DatabaseRestore() {}

    /**
     * @param folder that of the local records; absent if this machine has none
     * @throws FormatException if the backup cannot be used
     * @throws StoreException if the database cannot, or has data and {@code overwrite} is not given
     */
    public static Result run(BackupReader backup, Database database, Optional<Path> folder, boolean overwrite)
            throws IOException {
        try (DataDirectory directory = folder.isPresent() ? DataDirectory.forRestore(folder.get()) : null;
                RestoreTarget target = targetOf(database)) {
            String content = target.claim();
            if (!content.isEmpty() && !overwrite) {
                throw new StoreException("the database " + database + " " + content + ": use --force to replace it");
            }
            try (StagedBackup staged = new StagedBackup(target.scratch())) {
                staged.load(backup);
                List<Path> written = new ArrayList<>(database.file().stream().toList());
                Result result = install(
                        staged,
                        target,
                        name -> folder.<LocalRecord.Store>map(place -> {
                                    LocalRecordFile record = new LocalRecordFile(place, name);
                                    written.add(record.file());
                                    return record;
                                })
                                .orElseGet(LocalRecord.Store::inMemory));
                if (directory != null) {
                    directory.handToOwner(written.stream());
                }
                return result;
            }
        } catch (SQLException e) {
            throw database.unusable(e);
        }
    }

    /** Loads a backup into a scratch database, which shows whether it can be restored. Returns the number of rows. */
    public static long rehearse(BackupReader backup) throws IOException {
        try (StagedBackup staged = new StagedBackup(Path.of(System.getProperty("java.io.tmpdir")))) {
            staged.load(backup);
            return staged.rows();
        }
    }

    private static RestoreTarget targetOf(Database database) throws SQLException {
        Optional<Path> file = database.file();
        return file.isPresent() ? new SqliteTarget(database, file.get()) : new PostgresTarget(database);
    }

    private static Result install(
            StagedBackup staged, RestoreTarget target, Function<String, LocalRecord.Store> records)
            throws SQLException, IOException {
        List<RestoredSubnet> subnets = new ArrayList<>();
        List<OfSubnet> outcomes = new ArrayList<>();
        for (String name : staged.subnets()) {
            RestoredSubnet subnet = new RestoredSubnet(staged.database().subnet(name, records.apply(name)));
            subnets.add(subnet);
            outcomes.add(new OfSubnet(name, subnet.standing(), subnet.prepare()));
        }
        target.replaceWith(staged.database());
        try {
            subnets.forEach(RestoredSubnet::record);
        } catch (StoreException e) {
            throw new StoreException("the database is restored, but Heddle " + e.getMessage(), e);
        }
        return new Result(staged.rows(), outcomes, staged.foreignTables());
    }
}
