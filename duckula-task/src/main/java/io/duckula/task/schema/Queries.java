package io.duckula.task.schema;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;

/** Runs the catalog's queries on one connection, streaming their results. */
record Queries(Connection connection) {
    private static final int FETCH_ROWS = 2000;

    /** Takes the current row of a result. */
    interface RowHandler {
        void accept(ResultSet row) throws SQLException;
    }

    void forEachRow(String sql, RowHandler handler) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(FETCH_ROWS);
            try (ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next()) {
                    handler.accept(rows);
                }
            }
        }
    }

    void execute(String sql) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** A column's text, empty for NULL. */
    static String text(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    /** A column's text in lower case, empty for NULL. */
    static String lowerCase(ResultSet row, String column) throws SQLException {
        return text(row, column).toLowerCase(Locale.ROOT);
    }

    /** Whether the failure concerns one table, which is gone, changed or closed to this account, and not the connection. */
    static boolean concernsTable(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), "").startsWith("42");
    }
}
