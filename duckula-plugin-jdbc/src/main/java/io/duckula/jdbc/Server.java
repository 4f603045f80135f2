package io.duckula.jdbc;

import io.duckula.plugin.FatalException;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The server behind a connection.
 *
 * @param identity as {@link Location#server()} defines it; empty if the server does not tell
 * @param lineage differs after a failover, which may lose commits, and outlasts a restart or a move to another host
 * @param stored gives the name under which it would store a new schema or table
 * @param ignoresCase whether names that differ only in case are one table
 * @param unpaddedCollations those of MySQL that tell all texts apart
 */
record Server(
        String identity,
        String lineage,
        UnaryOperator<String> stored,
        boolean ignoresCase,
        Set<String> unpaddedCollations) {
    /** Throws {@link FatalException} if the server is older. */
    static void requireVersion(DatabaseMetaData product, int major, int minor) throws SQLException {
        if (product.getDatabaseMajorVersion() < major
                || (product.getDatabaseMajorVersion() == major && product.getDatabaseMinorVersion() < minor)) {
            throw new FatalException(
                    JdbcCodes.VERSION,
                    "The target is " + product.getDatabaseProductName() + " " + product.getDatabaseProductVersion()
                            + ", and duckula needs " + major + "." + minor + " or later.",
                    "Upgrade the server.");
        }
    }

    TargetName asStored(TargetName name) {
        return new TargetName(stored.apply(name.schema()), stored.apply(name.table()));
    }

    /** Equal for all names of one table. */
    TargetName canonical(TargetName name) {
        return ignoresCase
                ? new TargetName(
                        name.schema().toLowerCase(Locale.ROOT), name.table().toLowerCase(Locale.ROOT))
                : asStored(name);
    }
}
