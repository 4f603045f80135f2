package io.duckula.task.schema;

import java.util.Set;

/**
 * What is known of a database.
 *
 * @param charset the default for new tables; empty if unknown
 * @param listed whether the catalog holds every table in it, so that any other name is known not to be a table
 * @param shadowed the tables that some session hides behind a temporary table whose statements it logs
 */
public record DatabaseState(String charset, boolean listed, Set<String> shadowed) {
    /** A database of which nothing is known, not even whether it exists. */
    public static final DatabaseState UNKNOWN = new DatabaseState("", false);

    public DatabaseState {
        shadowed = Set.copyOf(shadowed);
    }

    /** A database in which no table is shadowed. */
    public DatabaseState(String charset, boolean listed) {
        this(charset, listed, Set.of());
    }
}
