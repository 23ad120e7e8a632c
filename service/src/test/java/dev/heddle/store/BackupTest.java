package dev.heddle.store;

import static dev.heddle.store.Copies.backUp;
import static dev.heddle.store.Copies.contentOf;
import static dev.heddle.store.Copies.restore;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.io.Resources;
import dev.heddle.format.FormatException;
import dev.heddle.format.backup.Backups;
import dev.heddle.manager.state.LocalRecord;
import dev.heddle.manager.state.SubnetStores;
import dev.heddle.rig.Prerequisites;
import dev.heddle.util.change.Resource;
import dev.heddle.util.change.StoreException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Backups of SQLite and PostgreSQL, restored into either. */
class BackupTest {
    private static final Pattern CREATED = Pattern.compile("CREATE TABLE (\\w+)");
    private static final Optional<Path> NO_RECORDS = Optional.empty();

    enum Kind {
        SQLITE,
        POSTGRESQL
    }

    private final String schema = "heddle_test_" + UUID.randomUUID().toString().replace("-", "");
    private String postgres;

    @TempDir
    Path folder;

    @AfterEach
    void dropSchema() throws SQLException {
        if (postgres != null) {
            execute("DROP SCHEMA " + schema + " CASCADE");
        }
    }

    @Test
    void everyColumnOfEveryTableGoesToPostgresAndBack() throws Exception {
        List<String> original = contentOf(filled(open(Kind.SQLITE)));
        for (String table : tablesOfTheMigrations()) {
            int heading = Iterables.indexOf(original, line -> line.startsWith("{\"table\":\"" + table + "\""));
            assertThat(original.get(heading + 1))
                    .as("a row of " + table)
                    .startsWith("[")
                    .doesNotContain("null");
        }

        restore(file(original), open(Kind.POSTGRESQL), NO_RECORDS, false);
        List<String> inPostgres = contentOf(open(Kind.POSTGRESQL));
        restore(file(inPostgres), Database.sqlite(folder.resolve("back")), NO_RECORDS, false);

        assertThat(inPostgres).isEqualTo(original);
        assertThat(contentOf(Database.sqlite(folder.resolve("back")))).isEqualTo(original);
    }

    @ParameterizedTest
    @EnumSource
    void aChangeDuringABackupNeitherWaitsNorShows(Kind kind) throws Exception {
        try (Database database = filled(open(kind))) {
            byte[] before = backUp(database);
            ByteArrayOutputStream file = new ByteArrayOutputStream() {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) {
                    database.write(sql -> sql.update("DELETE FROM port_lid"));
                    super.write(bytes, offset, length);
                }
            };

            DatabaseBackup.write(database, "test", Instant.EPOCH, false, file);

            assertThat(file.toByteArray()).isEqualTo(before).isNotEqualTo(backUp(database));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBackupOfAnEarlierSchemaIsMigratedOn(Kind kind) throws Exception {
        String released = Resources.toString(Resources.getResource("schema-8/backup.jsonl"), StandardCharsets.UTF_8);

        restore(Backups.gzip(released), open(kind), NO_RECORDS, false);

        try (Database database = open(kind)) {
            SubnetStores stores = database.subnet("default", LocalRecord.Store.inMemory());
            assertThat(stores.lids().load()).isNotEmpty();
            assertThat(stores.drains().load()).isNotEmpty();
            // A later migration derives this from the rows, which it must therefore find.
            assertThat(stores.head().read().revision(Resource.PARTITIONS)).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void dataIsReplacedOnlyOnRequestAndNeverUnderAManager(Kind kind) throws Exception {
        List<String> empty = contentOf(Database.sqlite(folder.resolve("empty")));
        try (Database running = filled(open(kind))) {
            assertThatThrownBy(() -> restore(file(empty), open(kind), NO_RECORDS, true))
                    .hasMessageContaining("is in use");
            running.write(sql -> sql.update("DELETE FROM port_lid"));
        }

        assertThatThrownBy(() -> restore(file(empty), open(kind), NO_RECORDS, false))
                .hasMessageContaining("holds data");

        restore(file(empty), open(kind), NO_RECORDS, true);
        assertThat(contentOf(open(kind))).isEqualTo(empty);
    }

    @Test
    void aFaultyBackupIsNamedAndChangesNothing() throws Exception {
        List<String> original = contentOf(filled(open(Kind.SQLITE)));
        String text = String.join("\n", original) + "\n";
        byte[] whole = Backups.gzip(text);
        Map<String, byte[]> faulty = Map.of(
                "of a later Heddle", Backups.gzip(text.replaceFirst("\"schema\":\\d+", "\"schema\":9999")),
                "cut short", Arrays.copyOf(whole, whole.length - 1),
                "lacks the tables drain", Backups.gzip(text.replace("\"table\":\"drain\"", "\"table\":\"other\"")),
                "must have the columns", Backups.gzip(text.replace("\"lid\"", "\"lid\\\"; --\"")),
                "cannot hold this row", Backups.gzip(text.replaceFirst("\\[\"default\"", "[null")),
                "cannot name a subnet", Backups.gzip(text.replace("\"default\"", "\"../default\"")));

        faulty.forEach((cause, file) -> assertThatThrownBy(
                        () -> restore(file, open(Kind.SQLITE), Optional.of(folder), true))
                .isInstanceOf(FormatException.class)
                .hasMessageContaining(cause));

        assertThat(folder.toFile().list()).containsOnly("heddle.db", "heddle.lock");
        assertThat(contentOf(open(Kind.SQLITE))).isEqualTo(original);
    }

    @Test
    void aRowThatOnlySqliteHoldsLeavesPostgresAsItWas() throws Exception {
        List<String> original = contentOf(filled(open(Kind.POSTGRESQL)));
        Database damaged = filled(open(Kind.SQLITE));
        damaged.write(sql -> sql.update("UPDATE service SET holders = 'many'"));
        List<String> backup = contentOf(damaged);

        assertThatThrownBy(() -> restore(file(backup), open(Kind.POSTGRESQL), NO_RECORDS, true))
                .isInstanceOf(StoreException.class)
                .hasMessageContaining("holders");
        assertThat(contentOf(open(Kind.POSTGRESQL))).isEqualTo(original);
    }

    @Test
    void aTableOfSomebodyElsesIsPassedOverAndLeftAlone() throws Exception {
        filled(open(Kind.POSTGRESQL)).close();
        execute("CREATE TABLE notes AS SELECT now() AS written");
        List<String> original = contentOf(open(Kind.POSTGRESQL));

        assertThat(restore(file(original), open(Kind.POSTGRESQL), NO_RECORDS, true)
                        .foreignTables())
                .containsExactly("notes");
        assertThat(contentOf(open(Kind.POSTGRESQL))).isEqualTo(original);
    }

    @Test
    void aCorruptFileIsReplacedAndKeepsItsPermissions() throws Exception {
        List<String> original = contentOf(filled(open(Kind.SQLITE)));
        Path file = Files.writeString(folder.resolve("heddle.db"), "rubbish ".repeat(1000));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));

        assertThatThrownBy(() -> restore(file(original), open(Kind.SQLITE), NO_RECORDS, false))
                .hasMessageContaining("is damaged");
        restore(file(original), open(Kind.SQLITE), NO_RECORDS, true);

        assertThat(contentOf(open(Kind.SQLITE))).isEqualTo(original);
        assertThat(Files.getPosixFilePermissions(file)).hasSize(2);
    }

    /** One row in each table. Columns of one name get one value, which satisfies the foreign keys. */
    private static Database filled(Database database) throws IOException {
        for (String table : tablesOfTheMigrations()) {
            database.write(sql -> {
                List<Object> values = new ArrayList<>();
                try (Connection connection = database.source().getConnection();
                        Statement statement = connection.createStatement()) {
                    ResultSetMetaData shape =
                            statement.executeQuery("SELECT * FROM " + table).getMetaData();
                    for (int column = 1; column <= shape.getColumnCount(); column++) {
                        values.add(valueFor(shape.getColumnName(column), shape.getColumnTypeName(column)));
                    }
                }
                String places = String.join(", ", Collections.nCopies(values.size(), "?"));
                sql.update("INSERT INTO " + table + " VALUES (" + places + ")", values.toArray());
            });
        }
        return database;
    }

    private static Object valueFor(String column, String type) {
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "text" -> column.equals("subnet") ? "default" : column + " 'é\"\n\\";
            case "bigint", "int8" -> Long.MAX_VALUE - column.length();
            case "integer", "int4" -> -column.length();
            case "boolean", "bool" -> true;
            default -> throw new AssertionError("no backup has been tried with a column of type " + type);
        };
    }

    /** From the scripts, and not from the code that a backup uses. */
    private static List<String> tablesOfTheMigrations() throws IOException {
        List<String> tables = new ArrayList<>();
        try (Stream<Path> scripts = Files.list(Path.of("src/main/resources/db/migration"))) {
            Comparator<Path> byVersion = Comparator.comparing(
                    script -> Integer.parseInt(script.getFileName().toString().replaceAll("^V|__.*", "")));
            for (Path script : scripts.sorted(byVersion).toList()) {
                CREATED.matcher(Files.readString(script)).results().forEach(table -> tables.add(table.group(1)));
            }
        }
        assertThat(tables).contains("port_lid", "job");
        return tables;
    }

    private static byte[] file(List<String> lines) {
        return Backups.gzip(String.join("\n", lines) + "\n");
    }

    private Database open(Kind kind) throws SQLException {
        if (kind == Kind.SQLITE) {
            return Database.sqlite(folder);
        }
        if (postgres == null) {
            String server = Prerequisites.postgresUrl();
            postgres = server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema;
            execute("CREATE SCHEMA " + schema);
        }
        return Database.postgres(postgres);
    }

    private void execute(String statement) throws SQLException {
        try (Connection connection = DriverManager.getConnection(postgres);
                Statement plain = connection.createStatement()) {
            plain.execute(statement);
        }
    }
}
