package io.duckula.task.connection;

import io.duckula.common.net.Address;
import io.duckula.plugin.DuckulaException;
import io.duckula.plugin.FatalException;
import io.duckula.plugin.RetriableException;
import io.duckula.tls.TlsCodes;
import java.security.cert.CertificateException;
import java.util.Objects;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Decides, in one place, whether a failure of a MySQL source can pass, and what cures it. */
public final class SourceFailures {
    private static final int ACCESS_DENIED = 1045;
    private static final int TLS_REQUIRED = 3159;

    // MySQL hides that an account is unknown by giving it a random login plugin, which either side may lack.
    private static final int PLUGIN_NOT_LOADED = 1524;
    private static final int PLUGIN_NOT_SUPPORTED = 1251;

    private SourceFailures() {}

    /** The statement that lets an account follow the binlog and read the definitions and rows of captured tables. */
    public static String grantsFor(String user) {
        return "GRANT REPLICATION SLAVE, REPLICATION CLIENT, SELECT ON *.* TO " + account(user) + ";";
    }

    /** An account as SQL, for a cure. */
    public static String account(String user) {
        return "'" + user.replace("\\", "\\\\").replace("'", "''") + "'@'%'";
    }

    /** Classifies a failure; {@code code} is the server's error number, or 0 if it came from the connection. */
    public static DuckulaException of(Address address, String user, int code, Exception cause) {
        String said = sentence(cause);
        for (Throwable nested = cause; nested != null; nested = nested.getCause()) {
            if (nested instanceof DuckulaException classified) {
                return classified;
            }
            if (nested instanceof CertificateException || nested instanceof SSLPeerUnverifiedException) {
                return new FatalException(
                        TlsCodes.UNTRUSTED,
                        "The TLS certificate of MySQL at " + address + " is not trusted: " + sentence(nested),
                        "Set tls.ca to the authority that signed it; verify_identity also needs the host's name in it.",
                        cause);
            }
        }
        return switch (code) {
            case ACCESS_DENIED, 1130, 1698, 1820, 1862, 3118, 3955, 4151 ->
                new FatalException(
                        MysqlCodes.LOGIN,
                        "MySQL at " + address + " refused the login of '" + user + "': " + said,
                        "Check the user and the password, that the account may connect from this machine,"
                                + " and whether it demands TLS or a client certificate.",
                        cause);
            case PLUGIN_NOT_LOADED, PLUGIN_NOT_SUPPORTED ->
                new FatalException(
                        MysqlCodes.LOGIN,
                        "MySQL at " + address + " refused the login of '" + user + "': " + said,
                        "Check that the account exists. If it does, give it the server's default login plugin.",
                        cause);
            case TLS_REQUIRED ->
                new FatalException(
                        MysqlCodes.TLS_MODE,
                        "MySQL at " + address + " accepts only TLS connections.",
                        "Set the TLS mode to required.",
                        cause);
            case 1044, 1142, 1143, 1227 ->
                new FatalException(
                        MysqlCodes.PRIVILEGE,
                        "The account '" + user + "' lacks a privilege on MySQL at " + address + ": " + said,
                        "Run, with the account's own host: " + grantsFor(user),
                        cause);
            default ->
                new RetriableException(
                        MysqlCodes.UNREACHABLE,
                        "MySQL at " + address + " cannot be read: " + said,
                        "Check that the server is up, and that its host and port are right and reachable from here.",
                        cause);
        };
    }

    /** A library's message as one sentence, without the driver's connection number, which differs each time. */
    public static String sentence(Throwable failure) {
        String message = Objects.toString(
                        failure.getMessage(), failure.getClass().getSimpleName())
                .replaceFirst("^\\(conn=-?[0-9]+\\) ", "")
                .replaceAll("\\s+", " ")
                .strip();
        return message.endsWith(".") ? message : message + ".";
    }
}
