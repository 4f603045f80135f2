package io.duckula.task.snapshot;

import io.duckula.common.source.catalog.TableName;
import io.duckula.common.source.read.MissingTableException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.task.connection.MysqlCodes;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.connection.SourceFailures;
import io.duckula.task.value.SqlNames;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Set;

/** Runs the statements of reads, and tells a statement that can never work from an outage. */
final class SqlStatements {
    /** The classes of SQLSTATE for faults of syntax, data, cardinality, parameters, support and read-only access. */
    private static final Set<String> LASTING_STATES = Set.of("42", "22", "21", "07", "0A", "25");

    /** Lasting faults under the general SQLSTATE: sort memory, misplaced aggregates, collations and bad values. */
    private static final Set<Integer> LASTING_CODES =
            Set.of(1038, 1052, 1111, 1193, 1267, 1270, 1271, 1300, 1525, 3685, 3688, 3854, 3988);

    private static final Set<Integer> NO_SUCH_TABLE = Set.of(1049, 1146);

    private SqlStatements() {}

    static void execute(MysqlSession session, String sql) {
        session.call(connection -> execute(connection, sql));
    }

    private static boolean execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.execute(sql);
        }
    }

    /** Takes the table's metadata lock, which keeps DDL out until the transaction ends. */
    static void openTable(MysqlSession session, TableName name) {
        call(session, "the table " + name, connection -> {
            try {
                return execute(connection, "SELECT 1 FROM " + SqlNames.quote(name) + " LIMIT 0");
            } catch (SQLException e) {
                if (NO_SUCH_TABLE.contains(e.getErrorCode())) {
                    throw new MissingTableException(name, e);
                }
                throw e;
            }
        });
    }

    /** Streams a result while the handler returns true; false if it did not. */
    static boolean stream(MysqlSession session, String subject, String sql, Handler handler) {
        return call(session, subject, connection -> {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.setFetchSize(1);
                try (ResultSet rows = statement.executeQuery(sql)) {
                    return drain(session, rows, handler);
                }
            }
        });
    }

    private static boolean drain(MysqlSession session, ResultSet rows, Handler handler) throws SQLException {
        try {
            while (rows.next()) {
                if (!handler.accept(rows)) {
                    return false;
                }
            }
            return true;
        } catch (RuntimeException failure) {
            // Closing the result would first read all that is left of it.
            session.close();
            throw failure;
        }
    }

    /** Runs work that may hold a user's SQL; {@code subject} names what it reads. */
    static <T> T call(MysqlSession session, String subject, MysqlSession.Work<T> work) {
        try {
            return session.call(work);
        } catch (RetriableException outage) {
            if (outage.getCause() instanceof SQLException cause && isLasting(cause)) {
                throw new FatalException(
                        MysqlCodes.QUERY,
                        "MySQL at " + session.address() + " refused to read " + subject + ": "
                                + SourceFailures.sentence(cause),
                        "If a rule or a filter of this job holds SQL, correct it.",
                        cause);
            }
            throw outage;
        }
    }

    private static boolean isLasting(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        return LASTING_STATES.stream().anyMatch(state::startsWith) || LASTING_CODES.contains(failure.getErrorCode());
    }

    /** Takes the current row of a result, and says whether to go on. */
    interface Handler {
        boolean accept(ResultSet row) throws SQLException;
    }
}
