package dev.heddle.store;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** The database that a restore replaces. Any method may throw a {@link StoreException}. */
sealed interface RestoreTarget extends AutoCloseable permits SqliteTarget, PostgresTarget {
    /**
     * Makes sure that no manager uses it.
     *
     * @return what a restore would destroy, as the end of a sentence; empty if nothing
     */
    String claim() throws SQLException;

    /** Where the backup is staged. */
    Path scratch();

    /** All or nothing. */
    void replaceWith(Database staged) throws SQLException, IOException;

    @Override
    void close() throws SQLException;

    static String contentOf(Connection connection) throws SQLException {
        for (StoredTable table : StoredTable.allIn(connection)) {
            if (table.hasRows(connection)) {
                return "holds data";
            }
        }
        return "";
    }
}
