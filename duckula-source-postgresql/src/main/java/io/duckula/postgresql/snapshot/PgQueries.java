package io.duckula.postgresql.snapshot;

import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.source.LazyConnection;
import io.duckula.common.source.read.SqlQueries;
import io.duckula.plugin.change.Change;
import io.duckula.postgresql.connection.PgSession;
import io.duckula.postgresql.connection.PgSql;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs the queries of plugins in the instance's time zone. */
public final class PgQueries implements SqlQueries {
    private final LazyConnection<PgSession> source;
    private LongUnaryOperator versionAt = lsn -> Change.NO_VERSION;

    /** Connects only when it is first asked. */
    public PgQueries(ConnectionSettings settings, ReadVersions versions) {
        source = PgSession.lazily(settings, session -> {
            versionAt = versions.of(session);
            // Only as an interval does an offset have its usual sign.
            session.execute("SET default_transaction_read_only = on; SET TIME ZONE "
                    + (settings.zone().normalized() instanceof ZoneOffset offset
                            ? "INTERVAL '" + offset.getTotalSeconds() + " seconds'"
                            : PgSql.literal(settings.zone().getId())));
        });
    }

    @Override
    public synchronized long version() {
        return source.call(session -> versionAt.applyAsLong(session.flushedLsn()));
    }

    @Override
    public synchronized List<List<@Nullable String>> query(
            String sql, List<? extends @Nullable Object> parameters, int maxRows) {
        return source.call(session -> session.call(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int index = 0; index < parameters.size(); index++) {
                    // A number goes without a type too, or an index on whole numbers could not serve it.
                    Object value = parameters.get(index);
                    statement.setObject(index + 1, value instanceof BigDecimal number ? number.toPlainString() : value);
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
        }));
    }

    private static List<@Nullable String> values(ResultSet row) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            String text = row.getString(column);
            values.add(
                    text != null && row.getMetaData().getColumnType(column) == Types.BINARY
                            ? Base64.getEncoder().encodeToString(row.getBytes(column))
                            : text);
        }
        return values;
    }

    @Override
    public void close() {
        source.close();
    }
}
