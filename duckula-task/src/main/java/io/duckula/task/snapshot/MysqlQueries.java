package io.duckula.task.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.duckula.common.source.LazyConnection;
import io.duckula.common.source.read.SqlQueries;
import io.duckula.task.connection.MysqlSession;
import io.duckula.task.value.TextLiterals;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the queries of plugins in the instance's time zone, once all that was logged is visible. */
public final class MysqlQueries implements SqlQueries {
    private final LazyConnection<ReadServer> source;

    /** Connects only when it is first asked. */
    public MysqlQueries(ReadServer.Connector connector) {
        this.source = new LazyConnection<>(connector::connect, MysqlQueries::configure, ReadServer::close);
    }

    private static void configure(ReadServer server) {
        MysqlSession session = server.session();
        SqlStatements.execute(session, "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY");
        ZoneId zone = session.settings().zone();
        // A server knows zones by name only if their tables were loaded.
        String name = TextLiterals.of(zone.getId());
        String offset = zone.getRules().getOffset(Instant.now()).getId().replace("Z", "+00:00");
        SqlStatements.execute(
                session,
                "SET SESSION autocommit = 1, time_zone = IF(CONVERT_TZ('2000-01-01', '+00:00', " + name + ") IS NULL, '"
                        + offset + "', " + name + ")");
    }

    @Override
    public synchronized long version() {
        return source.call(ReadServer::position).version();
    }

    @Override
    public synchronized List<List<@Nullable String>> query(
            String sql, List<? extends @Nullable Object> parameters, int maxRows) {
        if (maxRows < 1) {
            throw new IllegalArgumentException("maxRows is " + maxRows);
        }
        return source.call(server -> {
            MysqlSession session = server.session();
            boolean locking = !server.awaitVisible();
            if (locking) {
                // At this level every SELECT is a locking read, subqueries included, without its text being touched.
                SqlStatements.execute(session, "SET TRANSACTION ISOLATION LEVEL SERIALIZABLE");
                SqlStatements.execute(session, "START TRANSACTION");
            }
            List<List<@Nullable String>> rows = SqlStatements.call(
                    session, "a plugin's query", connection -> run(connection, sql, parameters, maxRows));
            if (locking) {
                SqlStatements.execute(session, "COMMIT");
            }
            return rows;
        });
    }

    private static List<List<@Nullable String>> run(
            Connection connection, String sql, List<? extends @Nullable Object> parameters, int maxRows)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            statement.setMaxRows(maxRows);
            try (ResultSet result = statement.executeQuery()) {
                List<List<@Nullable String>> rows = new ArrayList<>();
                while (result.next()) {
                    rows.add(values(result));
                }
                return rows;
            }
        }
    }

    private static List<@Nullable String> values(ResultSet row) throws SQLException {
        ResultSetMetaData columns = row.getMetaData();
        List<@Nullable String> values = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            byte[] sent = RowPacketCodec.valueOf(row, i);
            boolean binary = switch (columns.getColumnType(i)) {
                case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB, Types.BIT -> true;
                default -> false;
            };
            values.add(
                    sent == null ? null : binary ? Base64.getEncoder().encodeToString(sent) : new String(sent, UTF_8));
        }
        return values;
    }

    @Override
    public void close() {
        source.close();
    }
}
