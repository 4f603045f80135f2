package io.duckula.jdbc;

import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * The server behind a connection.
 *
 * @param identity as {@link Location#server()} defines it; empty if the server does not tell
 * @param stored gives the name under which it would store a new schema or table
 * @param ignoresCase whether names that differ only in case are one table
 */
record Server(String identity, UnaryOperator<String> stored, boolean ignoresCase) {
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
