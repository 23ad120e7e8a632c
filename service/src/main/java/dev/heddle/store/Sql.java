package dev.heddle.store;

import com.google.common.base.Ascii;
import dev.heddle.util.change.DamagedRowException;
import dev.heddle.util.text.Counted;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The statements of one transaction. They must mean the same in SQLite and PostgreSQL. */
final class Sql {
    private static final Logger LOG = LoggerFactory.getLogger(Sql.class);
    private static final int MAX_QUOTED_LENGTH = 200;

    private final Connection connection;

    /** Reads the current row, and throws a {@link RuntimeException} if it makes no sense. */
    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    Sql(Connection connection) {
        this.connection = connection;
    }

    /** @throws DamagedRowException naming the first row that makes no sense */
    <T> List<T> query(String statement, RowReader<T> reader, Object... arguments) throws SQLException {
        return query(statement, reader, Arrays.asList(arguments), damaged -> {
            throw damaged;
        });
    }

    /** As {@link #query}, for rows that Heddle can do without: those that make no sense are left out. */
    <T> List<T> queryHints(String statement, RowReader<T> reader, Object... arguments) throws SQLException {
        List<DamagedRowException> dropped = new ArrayList<>();
        List<T> results = query(statement, reader, Arrays.asList(arguments), dropped::add);
        if (!dropped.isEmpty()) {
            LOG.warn(
                    "Passing over {}: {}",
                    Counted.of(dropped.size(), "row"),
                    dropped.get(0).getMessage());
        }
        return results;
    }

    private <T> List<T> query(
            String statement, RowReader<T> reader, List<Object> arguments, Consumer<DamagedRowException> onDamage)
            throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            bind(prepared, arguments);
            try (ResultSet rows = prepared.executeQuery()) {
                List<T> results = new ArrayList<>();
                while (rows.next()) {
                    try {
                        results.add(reader.read(rows));
                    } catch (RuntimeException e) {
                        onDamage.accept(damaged(rows, e));
                    }
                }
                return results;
            }
        }
    }

    private static DamagedRowException damaged(ResultSet row, RuntimeException cause) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        StringJoiner values = new StringJoiner(", ");
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            values.add(columns.getColumnName(column) + "=" + row.getString(column));
        }
        String quoted =
                Ascii.truncate(values.toString(), MAX_QUOTED_LENGTH, "...").replaceAll("\\p{Cc}+", " ");
        return new DamagedRowException(
                "the table " + columns.getTableName(1) + " has a damaged row (" + quoted + ")", cause);
    }

    /** Returns the number of rows that it changed. */
    int update(String statement, Object... arguments) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            bind(prepared, Arrays.asList(arguments));
            return prepared.executeUpdate();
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

    static void bind(PreparedStatement statement, List<? extends @Nullable Object> arguments) throws SQLException {
        for (int i = 0; i < arguments.size(); i++) {
            statement.setObject(i + 1, arguments.get(i));
        }
    }
}
