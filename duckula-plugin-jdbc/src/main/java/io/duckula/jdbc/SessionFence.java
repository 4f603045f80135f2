package io.duckula.jdbc;

import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.Fence;
import io.duckula.plugin.PluginContext;
import io.duckula.plugin.RetriableException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Keeps out what was sent on other connections: those of the job's former owners, and this writer's own earlier one. Each
 * connection holds a named lock of the server, by which a later one finds and ends it. The server rolls a session back
 * before it frees its locks. One thread uses it.
 */
final class SessionFence {
    private static final Duration ENDING_LIMIT = Duration.ofSeconds(30);
    private static final Duration ENDING_POLL = Duration.ofMillis(20);
    private static final int MYSQL_UNKNOWN_THREAD = 1094;

    /** An owner has at most one connection that writes in each role. */
    enum Role {
        RECEIVER,
        LOADER,
        INSPECTOR
    }

    private final JdbcSettings settings;
    private final Fence fence;
    private final Role role;
    private long epoch;

    private SessionFence(JdbcSettings settings, Fence fence, Role role) {
        this.settings = settings;
        this.fence = fence;
        this.role = role;
    }

    /** Null if the middleware turns fencing off. */
    static @Nullable SessionFence of(JdbcSettings settings, PluginContext context, Role role) {
        return settings.fence() ? new SessionFence(settings, context.fence(), role) : null;
    }

    /** Whether the connection that was last fenced may still write. */
    boolean isCurrent() {
        return epoch == fence.epoch();
    }

    /** The connection must commit each statement by itself, so that it sees the others go. */
    void establish(Connection connection) {
        epoch = fence.establish(new Fence.Sessions() {
            @Override
            public String register(String owner) {
                String lock = lockName(owner, role);
                while (ask(connection, settings.dialect().tryLock(), lock) != 1) {
                    endHolder(connection, lock);
                }
                return owner;
            }

            @Override
            public void end(List<String> names) {
                for (Role each : Role.values()) {
                    names.forEach(owner -> endHolder(connection, lockName(owner, each)));
                }
            }
        });
    }

    private static String lockName(String owner, Role role) {
        return owner + ":" + role.name().toLowerCase(Locale.ROOT);
    }

    private void endHolder(Connection connection, String lock) {
        long holder = ask(connection, settings.dialect().lockHolder(), lock);
        if (holder == 0) {
            return;
        }
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.execute(settings.dialect().endSession(holder));
        } catch (SQLException e) {
            if (e.getErrorCode() != MYSQL_UNKNOWN_THREAD) {
                throw refused(e);
            }
        }
        long deadline = System.nanoTime() + ENDING_LIMIT.toNanos();
        while (ask(connection, settings.dialect().lockHolder(), lock) == holder) {
            LockSupport.parkNanos(ENDING_POLL.toNanos());
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw new RetriableException(
                        JdbcCodes.UNAVAILABLE,
                        settings + " has not yet ended the session " + holder + " of a former owner of the job.",
                        "The job waits until its transaction is rolled back.");
            }
        }
    }

    /** Gives 0 for NULL, and if there is no row. */
    private long ask(Connection connection, String query, String lock) {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            statement.setString(1, lock);
            try (ResultSet row = statement.executeQuery()) {
                return row.next() ? row.getLong(1) : 0;
            }
        } catch (SQLException e) {
            throw refused(e);
        }
    }

    private DuckulaException refused(SQLException cause) {
        DuckulaException failure = SqlFailures.of(settings, cause);
        return failure instanceof RetriableException
                ? failure
                : new FatalException(
                        JdbcCodes.FENCE,
                        "The writes of a former owner of the job cannot be kept out. " + failure.problem(),
                        "If that owner logged in as another user, grant this one CONNECTION_ADMIN in MySQL, or pg_signal_backend in"
                                + " PostgreSQL. Otherwise give the middleware `fence: false`.");
    }
}
