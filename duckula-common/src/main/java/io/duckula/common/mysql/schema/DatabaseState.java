package io.duckula.common.mysql.schema;

/**
 * What is known of a database.
 *
 * @param charset the default for new tables; empty if unknown
 * @param listed whether the catalog holds every table in it, so that any other name is known not to be a table
 */
public record DatabaseState(String charset, boolean listed) {
    /** A database of which nothing is known, not even whether it exists. */
    public static final DatabaseState UNKNOWN = new DatabaseState("", false);
}
