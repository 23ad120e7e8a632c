package dev.heddle.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/** The statements of one transaction. They must mean the same in SQLite and PostgreSQL. */
final class Sql {
    private final Connection connection;

    /** Reads the current row. */
    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sql(Connection connection) {
        this.connection = connection;
    }

    <T> List<T> query(String statement, RowReader<T> reader, Object... arguments) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            bind(prepared, Arrays.asList(arguments));
            try (ResultSet rows = prepared.executeQuery()) {
                List<T> results = new ArrayList<>();
                while (rows.next()) {
                    results.add(reader.read(rows));
                }
                return results;
            }
        }
    }

    void update(String statement, Object... arguments) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            bind(prepared, Arrays.asList(arguments));
            prepared.executeUpdate();
        }
    }

    /** Runs a statement once for each item. */
    <T> void batch(String statement, Collection<T> items, Function<T, List<Object>> arguments) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (T item : items) {
                bind(prepared, arguments.apply(item));
                prepared.addBatch();
            }
            prepared.executeBatch();
        }
    }

    private static void bind(PreparedStatement statement, List<Object> arguments) throws SQLException {
        for (int i = 0; i < arguments.size(); i++) {
            statement.setObject(i + 1, arguments.get(i));
        }
    }
}
