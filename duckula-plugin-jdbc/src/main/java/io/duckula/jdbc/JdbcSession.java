package io.duckula.jdbc;

import static java.util.Objects.requireNonNull;

import io.duckula.plugin.BadRowException;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.RetriableException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection that is opened again after an outage. Its methods throw {@link DuckulaException}, and then the transaction is
 * rolled back. One thread at a time uses it, and any may close it.
 */
final class JdbcSession implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JdbcSession.class);
    private static final int FETCH_SIZE = 1_000;

    /** Takes one row of a result. */
    interface RowReader {
        void read(ResultSet row) throws SQLException;
    }

    /** Uses the driver's connection itself. */
    interface Work {
        void run(Connection connection) throws SQLException;
    }

    private final JdbcSettings settings;
    private final @Nullable SessionFence fence;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;
    private @Nullable Server server;
    private String defaultSchema = "";
    private int disconnections;
    private long maxStatementBytes = Long.MAX_VALUE;

    /** A session that only reads. It returns once the server has answered. */
    JdbcSession(JdbcSettings settings) {
        this(settings, null);
    }

    /** {@code fence} is null for a session that needs none. */
    JdbcSession(JdbcSettings settings, @Nullable SessionFence fence) {
        this.fence = fence;
        this.settings = settings;
        commit();
    }

    JdbcSettings settings() {
        return settings;
    }

    Dialect dialect() {
        return settings.dialect();
    }

    /** The database or schema that the url leads to; empty if it names none. */
    String defaultSchema() {
        return defaultSchema;
    }

    /** How often a failure has dropped the connection. */
    int disconnections() {
        return disconnections;
    }

    /** The server that answered last. */
    Server server() {
        return requireNonNull(server);
    }

    /** Drops the connection if the job has taken over rows from another process since. Call it between transactions. */
    void renewFence() {
        if (fence != null && !fence.isCurrent()) {
            disconnect();
        }
    }

    /** Returns how many rows the first statement changed. */
    int execute(Sql sql) {
        try (PreparedStatement statement = prepare(sql)) {
            statement.execute();
            return statement.getUpdateCount();
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    /** Streams the result. */
    void query(Sql sql, RowReader reader) {
        try (PreparedStatement statement = prepare(sql)) {
            statement.setFetchSize(FETCH_SIZE);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    /** Whether a query has a row. */
    boolean exists(Sql sql) {
        AtomicBoolean found = new AtomicBoolean();
        query(sql, row -> found.set(true));
        return found.get();
    }

    void commit() {
        run(Connection::commit);
    }

    void run(Work work) {
        try {
            work.run(connection());
        } catch (SQLException e) {
            throw failed(e);
        }
    }

    void rollBack() {
        Connection current = connection;
        if (current == null) {
            return;
        }
        try {
            current.rollback();
            // A script that broke off may have left a setting changed.
            configure(current);
        } catch (SQLException e) {
            LOG.debug("Dropping a connection that cannot roll back", e);
            disconnect();
        }
    }

    private PreparedStatement prepare(Sql sql) throws SQLException {
        Connection current = connection();
        if (sql.bytes() > maxStatementBytes) {
            // The server would hang up, which looks like an outage.
            throw new SQLException("The row is larger than the server's max_allowed_packet", "22000");
        }
        PreparedStatement statement = current.prepareStatement(sql.text());
        for (int index = 0; index < sql.values().size(); index++) {
            Object value = sql.values().get(index);
            if (value instanceof String text) {
                statement.setString(index + 1, text);
            } else if (value instanceof byte[] bytes) {
                statement.setBytes(index + 1, bytes);
            } else {
                statement.setBigDecimal(index + 1, (BigDecimal) value);
            }
        }
        return statement;
    }

    private Connection connection() throws SQLException {
        Connection current = connection;
        if (current == null) {
            current = connect();
            connection = current;
            Server earlier = server;
            try {
                Server found = dialect().identify(current);
                if (fence != null) {
                    fence.establish(current);
                }
                current.setAutoCommit(false);
                configure(current);
                server = found;
            } catch (SQLException | RuntimeException e) {
                disconnect();
                throw e;
            }
            if (earlier != null && !earlier.identity().equals(server().identity())) {
                // It could be the job's own source, which the host finds out before it sends again.
                throw new RetriableException(
                        JdbcCodes.SERVER_CHANGED,
                        settings + " is another server than before.",
                        "Nothing needs doing: the job checks it, and then goes on.");
            }
        }
        if (closed) {
            throw new SQLException("The connection was closed", "08003");
        }
        return current;
    }

    private Connection connect() {
        try {
            return settings.connect();
        } catch (SQLException e) {
            throw SqlFailures.ofConnecting(settings, e);
        }
    }

    private void configure(Connection current) throws SQLException {
        try (java.sql.Statement statement = current.createStatement()) {
            statement.execute(dialect().sessionSettings(settings.firesTriggers()));
            try (ResultSet facts = statement.executeQuery(dialect().sessionFacts())) {
                facts.next();
                defaultSchema = Objects.requireNonNullElse(facts.getString(1), "");
                maxStatementBytes = facts.getLong(2);
            }
        }
        current.commit();
    }

    private DuckulaException failed(SQLException cause) {
        DuckulaException failure = SqlFailures.of(settings, cause);
        if (failure instanceof BadRowException) {
            rollBack();
        } else {
            // After a failover, the same name may lead to a server that takes writes.
            disconnect();
            disconnections++;
        }
        return failure;
    }

    /** Does not wait, because a driver may try to reach the server first. The server rolls back what is open. */
    private void disconnect() {
        Connection current = connection;
        connection = null;
        if (current != null) {
            daemon(() -> abort(current), "jdbc-disconnect").start();
        }
    }

    private static void abort(Connection current) {
        try {
            current.abort(Runnable::run);
        } catch (SQLException e) {
            LOG.debug("Could not close a connection", e);
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    static Thread daemon(Runnable work, String name) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
