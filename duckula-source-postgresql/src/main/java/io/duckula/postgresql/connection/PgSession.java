package io.duckula.postgresql.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.duckula.common.net.Address;
import io.duckula.common.net.ConnectionSettings;
import io.duckula.common.source.LazyConnection;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.postgresql.PgCodes;
import io.duckula.tls.TlsMode;
import java.io.IOException;
import java.net.Socket;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.slf4j.LoggerFactory;

/** One connection to a source. Its methods throw what {@link PgFailures} decides. One thread uses it, and any may close it. */
public final class PgSession implements AutoCloseable {
    /** The name under which the server lists a session, unless it is a task's link. */
    public static final String APPLICATION = "duckula";

    public static final int DEFAULT_PORT = 5432;
    private static final int OLDEST_VERSION = 14;
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration QUERY_TIMEOUT = Duration.ofMinutes(2);

    /** Values are printed under these, so no default of the database or the role may reach them. */
    private static final String SETTINGS = """
            SELECT count(set_config(name, value, false)) FROM (VALUES ('TimeZone', 'UTC'), ('DateStyle', 'ISO, MDY'),
              ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('row_security', 'off'),
              ('default_transaction_isolation', 'read committed'), ('jit', 'off'), ('lock_timeout', '30s'), ('statement_timeout', '0'),
              ('transaction_timeout', '0'), ('idle_session_timeout', '0'), ('idle_in_transaction_session_timeout', '0')) wanted(name, value)
            WHERE current_setting(name, true) IS NOT NULL""";

    /** Work on the driver's connection. */
    public interface Work<T> {
        T apply(Connection connection) throws SQLException;
    }

    /** Reads the current row of a result. */
    public interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private final ConnectionSettings settings;
    private final Address address;
    private final Connection connection;
    private final Socket socket;
    private final Socket plainSocket;
    private volatile boolean busy;

    private PgSession(ConnectionSettings settings, Address address, @Nullable String replicationName)
            throws SQLException {
        this.settings = settings;
        this.address = address;
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "user", settings.user(),
                "ApplicationName", requireNonNullElse(replicationName, APPLICATION),
                "connectTimeout", Long.toString(CONNECT_TIMEOUT.toSeconds()),
                "socketTimeout", Long.toString(CONNECT_TIMEOUT.multipliedBy(3).toSeconds()),
                "assumeMinServerVersion", "10",
                "stringtype", "unspecified",
                "prepareThreshold", "0",
                "sslmode", sslMode(settings.tls().mode(), address),
                "socketFactory", PgSockets.class.getName(),
                "sslfactory", PgSockets.Encrypted.class.getName()));
        properties.putAll(Map.of(
                "gssEncMode",
                "disable",
                "tcpKeepAlive",
                "true",
                "password",
                settings.password().get()));
        if (replicationName != null) {
            properties.putAll(Map.of("replication", "database", "preferQueryMode", "simple"));
        }
        try (PgSockets.Login login = new PgSockets.Login(settings.tls())) {
            connection = requireNonNull(new Driver()
                    .connect(
                            "jdbc:postgresql://" + address + "/" + URLEncoder.encode(settings.database(), UTF_8),
                            properties));
            socket = login.socket();
            plainSocket = login.plainSocket();
        }
    }

    private static String sslMode(TlsMode mode, Address address) {
        return switch (mode) {
            case DISABLED -> "disable";
            case PREFERRED -> TlsMode.isLoopback(address.host()) ? "allow" : "prefer";
            case REQUIRED -> "require";
            case VERIFY_CA -> "verify-ca";
            case VERIFY_IDENTITY -> "verify-full";
        };
    }

    private static PgSession open(ConnectionSettings settings, Address address, @Nullable String replicationName) {
        PgSession session;
        try {
            session = new PgSession(settings, address, replicationName);
        } catch (SQLException e) {
            throw PgFailures.of(address, settings.user(), e);
        }
        try {
            if (session.majorVersion() < OLDEST_VERSION) {
                throw new FatalException(
                        PgCodes.SETTING,
                        session + " has the version " + session.majorVersion() + ".",
                        "Upgrade it to " + OLDEST_VERSION + " or later.");
            }
            session.execute(SETTINGS);
            session.waitForAnswers(QUERY_TIMEOUT);
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Connects to the first of the hosts that is a primary. If none is, a refusal outranks an outage. */
    public static PgSession open(ConnectionSettings settings) {
        DuckulaException failure = null;
        for (Address host : settings.hosts()) {
            PgSession session = null;
            try {
                session = open(settings, host.orPort(DEFAULT_PORT), null);
                if (session.holds("SELECT pg_is_in_recovery()")) {
                    throw new RetriableException(
                            PgCodes.UNAVAILABLE,
                            session + " is a standby.",
                            "List the primary among the hosts. A job waits until one is promoted.");
                }
                return session;
            } catch (DuckulaException e) {
                if (session != null) {
                    session.close();
                }
                failure = failure == null || failure instanceof RetriableException ? e : failure;
            }
        }
        throw requireNonNull(failure);
    }

    /** A connection to the same address that also takes the commands of replication. */
    public PgSession forReplication(String applicationName) {
        return open(settings, address, applicationName);
    }

    public ConnectionSettings settings() {
        return settings;
    }

    public Address address() {
        return address;
    }

    /** The driver must not be used afterwards. */
    Socket takeOver() {
        busy = true;
        return socket;
    }

    /** Such as 15. */
    public int majorVersion() {
        return call(open -> open.getMetaData().getDatabaseMajorVersion());
    }

    public PgIdentity identity() {
        return query(
                        "SELECT system_identifier, oid, left(pg_walfile_name(pg_current_wal_flush_lsn() + 1), 8)"
                                + " FROM pg_control_system(), pg_database WHERE datname = current_database()",
                        row -> new PgIdentity(
                                row.getString(1), row.getLong(2), Integer.parseUnsignedInt(row.getString(3), 16)))
                .get(0);
    }

    /** The end of the log that a crash cannot take back. */
    public long flushedLsn() {
        return Long.parseLong(text("SELECT pg_current_wal_flush_lsn() - '0/0'"));
    }

    public void waitForAnswers(Duration longest) {
        call(open -> {
            open.setNetworkTimeout(Runnable::run, (int) longest.toMillis());
            return open;
        });
    }

    public <T> T call(Work<T> work) {
        busy = true;
        try {
            return work.apply(connection);
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            busy = false;
        }
    }

    DuckulaException failure(SQLException cause) {
        return PgFailures.of(address, settings.user(), cause);
    }

    public void execute(String sql) {
        call(open -> {
            try (Statement statement = open.createStatement()) {
                statement.setEscapeProcessing(false);
                return statement.execute(sql);
            }
        });
    }

    /** The rows of a small result. Each parameter is given as text without a type. */
    public <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
        return call(open -> {
            try (PreparedStatement statement = open.prepareStatement(sql)) {
                for (int index = 0; index < parameters.length; index++) {
                    statement.setString(index + 1, parameters[index].toString());
                }
                try (ResultSet rows = statement.executeQuery()) {
                    List<T> all = new ArrayList<>();
                    while (rows.next()) {
                        all.add(mapper.map(rows));
                    }
                    return all;
                }
            }
        });
    }

    /** The first column of a small result, with empty text for NULL. */
    public List<String> column(String sql, Object... parameters) {
        return query(sql, row -> Objects.toString(row.getString(1), ""), parameters);
    }

    /** The first value of a result; empty if there is none. */
    public String text(String sql, Object... parameters) {
        return column(sql, parameters).stream().findFirst().orElse("");
    }

    /** Whether the first value of a result is true. */
    public boolean holds(String sql, Object... parameters) {
        return text(sql, parameters).equals("t");
    }

    /** A column of the type {@code text[]}. */
    public static List<String> strings(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    /** Ends whatever waits on it. */
    @Override
    public void close() {
        try {
            if (!busy) {
                // A goodbye keeps a complaint out of the server's log.
                connection.close();
            }
            plainSocket.close();
            connection.abort(Runnable::run);
        } catch (IOException | SQLException e) {
            LoggerFactory.getLogger(PgSession.class).debug("Closing the connection to {} failed", address, e);
        }
    }

    @Override
    public String toString() {
        return "PostgreSQL at " + address;
    }

    /** A connection that opens a session when it is first used, and again after a failure. */
    public static LazyConnection<PgSession> lazily(ConnectionSettings settings, Consumer<PgSession> setUp) {
        return new LazyConnection<>(() -> open(settings), setUp, PgSession::close);
    }
}
