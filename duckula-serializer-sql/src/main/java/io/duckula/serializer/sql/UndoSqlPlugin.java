package io.duckula.serializer.sql;

/** Registers the format {@code undo-sql}: the statement that reverts each change. They must be run newest first. */
public final class UndoSqlPlugin extends SqlFormat {
    public UndoSqlPlugin() {
        super("undo-sql", true);
    }
}
