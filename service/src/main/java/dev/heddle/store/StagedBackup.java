package dev.heddle.store;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.heddle.format.Place;
import dev.heddle.format.backup.BackupHeader;
import dev.heddle.format.backup.BackupReader;
import dev.heddle.manager.subnet.Subnets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * A backup as a SQLite database in a scratch folder, at today's schema. It is migrated to the backup's schema, loaded and
 * migrated on, so all that can be wrong with a file shows before the real database is touched.
 */
final class StagedBackup implements AutoCloseable {
    private final Path folder;
    private final Database database;
    private final List<String> foreignTables = new ArrayList<>();
    private long rows;

    /** @param parent where the scratch folder is made */
    StagedBackup(Path parent) throws IOException {
        folder = Files.createTempDirectory(parent, ".heddle-restore");
        database = Database.sqlite(folder);
    }

    /** @throws FormatException if the backup cannot be used */
    void load(BackupReader backup) throws IOException {
        try {
            migrateTo(backup);
            try (Connection connection = database.source().getConnection()) {
                connection.setAutoCommit(false);
                loadTables(backup, connection);
                connection.commit();
            }
        } catch (SQLException | FlywayException e) {
            throw database.unusable(e);
        }
        database.migrate();
        // A subnet's name becomes that of a file.
        for (String subnet : subnets()) {
            if (!Subnets.isName(subnet)) {
                throw backup.error(Place.quote(subnet) + " cannot name a subnet");
            }
        }
    }

    private void migrateTo(BackupReader backup) {
        BackupHeader header = backup.header();
        List<Integer> known = Stream.of(
                        Migration.flyway(database.source()).load().info().all())
                .map(MigrationInfo::getVersion)
                .map(version -> version.getMajor().intValue())
                .toList();
        if (header.schema() > Collections.max(known)) {
            throw backup.error("this backup is of a later Heddle, " + Place.quote(header.release()) + ", with schema "
                    + header.schema() + " where this one knows " + Collections.max(known)
                    + ": restore it with that release");
        } else if (!known.contains(header.schema())) {
            throw backup.error("no Heddle has had the schema " + header.schema());
        }
        Migration.flyway(database.source())
                .target(Integer.toString(header.schema()))
                .load()
                .migrate();
    }

    private void loadTables(BackupReader backup, Connection connection) throws SQLException {
        Map<String, StoredTable> awaited = new TreeMap<>();
        for (StoredTable table : Lists.reverse(StoredTable.allIn(connection))) {
            // A migration may have put rows in, which the backup has too.
            table.clear(connection);
            awaited.put(table.name(), table);
        }
        Set<String> ours = Set.copyOf(awaited.keySet());
        for (var section = backup.nextTable(); section.isPresent(); section = backup.nextTable()) {
            String name = section.get().table();
            List<String> columns = section.get().columns();
            StoredTable table = awaited.remove(name);
            if (!ours.contains(name)) {
                foreignTables.add(name);
            } else if (table == null) {
                throw backup.error("the table " + name + " comes twice");
            } else if (columns.size() != table.columns().size() || !columns.containsAll(table.columns())) {
                throw backup.error(
                        "the table " + name + " must have the columns " + String.join(", ", table.columns()));
            } else {
                loadRows(backup, table.inOrder(columns), connection);
            }
        }
        if (!awaited.isEmpty()) {
            throw backup.error("the backup lacks the tables " + String.join(", ", awaited.keySet()));
        }
    }

    private void loadRows(BackupReader backup, StoredTable table, Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(table.insertion())) {
            for (var row = backup.nextRow(); row.isPresent(); row = backup.nextRow()) {
                Sql.bind(insert, row.get());
                rows += insert.executeUpdate();
            }
        } catch (SQLiteException e) {
            if (e.getResultCode().name().startsWith(SQLiteErrorCode.SQLITE_CONSTRAINT.name())) {
                throw backup.error("the table " + table.name() + " cannot hold this row: " + Database.cause(e));
            }
            throw e;
        }
    }

    Database database() {
        return database;
    }

    List<String> subnets() {
        return database.read(
                sql -> sql.query("SELECT subnet FROM subnet_head ORDER BY subnet", row -> row.getString(1)));
    }

    long rows() {
        return rows;
    }

    /** Those that somebody else kept beside Heddle's, and that are passed over. */
    List<String> foreignTables() {
        return foreignTables;
    }

    @Override
    public void close() throws IOException {
        database.close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
