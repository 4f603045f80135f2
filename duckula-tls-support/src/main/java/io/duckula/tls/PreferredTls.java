package io.duckula.tls;

import java.sql.SQLException;
import javax.net.ssl.SSLException;

/** The mode {@code preferred} for MySQL, which MariaDB's driver lacks. */
public final class PreferredTls {
    private static final int ACCESS_DENIED = 1045;
    private static final int TLS_REQUIRED = 3159;

    /** One attempt to connect. */
    public interface Attempt<T> {
        T connect(boolean encrypted) throws SQLException;
    }

    private PreferredTls() {}

    /** Traffic that never leaves the machine is encrypted only if the server or the account demands it. */
    public static <T> T connect(boolean loopback, Attempt<T> attempt) throws SQLException {
        if (loopback) {
            try {
                return attempt.connect(false);
            } catch (SQLException e) {
                if (e.getErrorCode() != ACCESS_DENIED && e.getErrorCode() != TLS_REQUIRED) {
                    throw e;
                }
            }
        }
        try {
            return attempt.connect(true);
        } catch (SQLException e) {
            if (!isNotOffered(e)) {
                throw e;
            }
            return attempt.connect(false);
        }
    }

    /** Whether the server has no TLS that can be used. The driver tells this from an outage only by its text. */
    public static boolean isNotOffered(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        return message.contains("ssl not enabled in the server")
                || (failure.getCause() instanceof SSLException && message.contains("protocol"));
    }
}
