package io.duckula.serializer.sql;

/** Registers the format {@code sql}: the statement that repeats each change. */
public final class SqlPlugin extends SqlFormat {
    public SqlPlugin() {
        super("sql", false);
    }
}
