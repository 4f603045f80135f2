package io.duckula.client;

import org.jspecify.annotations.Nullable;

/** What a DDL statement did to one table. Immutable. */
public interface Ddl {
    /** What happened to the table. Later releases may add constants. */
    enum Kind {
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

    /** Returns what happened to the table. */
    Kind kind();

    /** Returns the whole statement. */
    String sql();

    /** Returns the table under its new name for {@link Kind#RENAME}; otherwise null. */
    @Nullable
    EventTable renamedTo();
}
