package io.duckula.client;

import org.jspecify.annotations.Nullable;

/**
 * What a DDL statement did to one table.
 *
 * @param kind what happened to the table
 * @param sql the whole statement
 * @param renamedTo the table's new name for {@link Kind#RENAME}; otherwise null
 */
public record Ddl(Kind kind, String sql, @Nullable EventTable renamedTo) {
    /** What happened to the table. */
    public enum Kind {
        /** It was created. */
        CREATE,
        /** Its definition changed. */
        ALTER,
        /** It got another name. */
        RENAME,
        /** All its rows were removed, without an event for each. */
        TRUNCATE,
        /** It was removed. */
        DROP
    }
}
