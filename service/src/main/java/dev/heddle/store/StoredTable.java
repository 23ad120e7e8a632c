package dev.heddle.store;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as the database itself describes it, so that a backup covers every table that a migration adds.
 *
 * @param booleans the columns that hold truth values, which SQLite keeps as 0 and 1
 */
record StoredTable(String name, List<String> columns, Set<String> booleans) {
    static final String MIGRATIONS = "flyway_schema_history";

    private static final int ROWS_AT_ONCE = 200;

    /** Takes rows, each with a value for every column. */
    @FunctionalInterface
    interface RowSink {
        void accept(List<@Nullable Object> row) throws SQLException, IOException;
    }

    /** All but Flyway's own, each after those that it refers to. */
    static List<StoredTable> allIn(Connection connection) throws SQLException {
        DatabaseMetaData catalogue = connection.getMetaData();
        String schema = connection.getSchema();
        SortedSet<String> names = new TreeSet<>();
        try (ResultSet tables = catalogue.getTables(null, schema, "%", new String[] {"TABLE"})) {
            while (tables.next()) {
                // The schema was taken for a pattern, in which an underscore fits any character.
                if (Objects.equals(schema, tables.getString("TABLE_SCHEM"))) {
                    names.add(tables.getString("TABLE_NAME"));
                }
            }
        }
        names.remove(MIGRATIONS);
        List<StoredTable> ordered = new ArrayList<>();
        while (!names.isEmpty()) {
            addAfterParents(connection, names.first(), names, ordered);
        }
        return ordered;
    }

    private static void addAfterParents(Connection connection, String name, Set<String> left, List<StoredTable> ordered)
            throws SQLException {
        if (!left.remove(name)) {
            return;
        }
        List<String> parents = new ArrayList<>();
        try (ResultSet keys = connection.getMetaData().getImportedKeys(null, connection.getSchema(), name)) {
            while (keys.next()) {
                parents.add(keys.getString("PKTABLE_NAME"));
            }
        }
        for (String parent : parents) {
            addAfterParents(connection, parent, left, ordered);
        }
        ordered.add(describe(connection, name));
    }

    private static StoredTable describe(Connection connection, String name) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + quoted(name) + " WHERE 1 = 0")) {
            ResultSetMetaData shape = none.getMetaData();
            List<String> columns = new ArrayList<>();
            Set<String> booleans = new HashSet<>();
            for (int column = 1; column <= shape.getColumnCount(); column++) {
                columns.add(shape.getColumnName(column));
                if (Ascii.toLowerCase(shape.getColumnTypeName(column)).startsWith("bool")) {
                    booleans.add(shape.getColumnName(column));
                }
            }
            return new StoredTable(name, List.copyOf(columns), Set.copyOf(booleans));
        }
    }

    /** The same table, for rows whose values come in another order. */
    StoredTable inOrder(List<String> sameColumns) {
        return new StoredTable(name, sameColumns, booleans);
    }

    boolean hasRows(Connection connection) throws SQLException {
        return !new Sql(connection)
                .query("SELECT 1 FROM " + quoted(name) + " LIMIT 1", row -> true)
                .isEmpty();
    }

    void clear(Connection connection) throws SQLException {
        new Sql(connection).update("DELETE FROM " + quoted(name));
    }

    /** A value of the wrong type, which SQLite allows, stays as it is: a copy must not make sense of a damaged row. */
    void read(Connection connection, RowSink sink) throws SQLException, IOException {
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(ROWS_AT_ONCE);
            try (ResultSet rows = statement.executeQuery("SELECT " + columnList() + " FROM " + quoted(name))) {
                while (rows.next()) {
                    List<@Nullable Object> row = new ArrayList<>();
                    for (String column : columns) {
                        row.add(valueAt(rows, row.size() + 1, booleans.contains(column)));
                    }
                    sink.accept(row);
                }
            }
        }
    }

    private static @Nullable Object valueAt(ResultSet row, int column, boolean isBoolean) throws SQLException {
        Object value = row.getObject(column);
        if (value instanceof Integer || value instanceof Long) {
            long number = ((Number) value).longValue();
            return isBoolean ? (Object) (number != 0) : (Object) number;
        }
        boolean plain = value == null || value instanceof Number || value instanceof Boolean || value instanceof byte[];
        return plain ? value : row.getString(column);
    }

    String insertion() {
        return "INSERT INTO " + quoted(name) + " (" + columnList() + ") VALUES ("
                + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")";
    }

    private String columnList() {
        return columns.stream().map(StoredTable::quoted).collect(Collectors.joining(", "));
    }

    private static String quoted(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }
}
